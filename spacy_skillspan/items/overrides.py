"""A user's own corrections to items and links, from a small table."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from ..errors import SkillSpanError
from ..io.files import find_files
from ..io.readers.columns import BadRow, cell_text, name_key
from ..io.readers.postings import ReadOptions, log_left_out, rows_of
from ..io.readers.workbooks import _note_later_sheets
from ..records import Item, Kind
from .names import Spelling, bundled_spellings, keys_of, unmarked
from .phrases import phrase_name

ACTIONS = ("add", "merge", "rename", "block", "link", "unlink")
_NEED_A_TARGET = ("merge", "rename", "link")
_ADDED_KINDS = [kind for kind in get_args(Kind) if kind != "concept"]
_MOST_RULES = 100_000


class Rule(NamedTuple):
    action: str
    wording: str
    target: str = ""
    kind: str = ""


class Overrides:
    """`spellings` join the vocabulary, `apply` changes items, and the linker asks `link_for`."""

    def __init__(self, rules: Iterable[Sequence[str]] = ()) -> None:
        self.rules = [Rule(*rule) for rule in rules]
        self.spellings: list[Spelling] = []
        self._links: dict[str, str | None] = {}
        self._changes: dict[str, tuple[str, Kind | None] | None] = {}
        self._known = {keys_of(s.text): s for s in bundled_spellings()} if self.rules else {}
        # Additions first, so that the other rules can name them from any row.
        for rule in sorted(self.rules, key=lambda rule: rule.action != "add"):
            self._take(rule)

    def _take(self, rule: Rule) -> None:
        known, target = (
            self._known.get(keys_of(rule.wording)),
            self._known.get(keys_of(rule.target)),
        )
        key = _key(known.name if known else rule.wording)
        if rule.action == "add":
            text, mark = unmarked(rule.wording)
            name = target.name if target else rule.target or text
            kind = next(
                (k for k in _ADDED_KINDS if k == rule.kind), target.kind if target else "tool"
            )
            for spelling in (Spelling(name, name, kind), Spelling(text, name, kind, mark)):
                if spelling.text == text or keys_of(name) not in self._known:
                    self.spellings.append(spelling)
                    self._known[keys_of(spelling.text)] = spelling
        elif rule.action == "merge":
            self._changes[key] = (
                (target.name, target.kind) if target else (phrase_name(rule.target), None)
            )
        elif rule.action == "rename":
            self._changes[key] = (rule.target, None)
        elif rule.action == "block":
            self._changes[key] = None
        else:
            self._links[key] = rule.target if rule.action == "link" else None

    def apply(self, items: Iterable[Item]) -> list[Item]:
        """The items as merged, renamed and blocked, each once."""
        changed = filter(None, map(self._changed, items)) if self._changes else items
        return list({item["name"]: item for item in changed}.values())

    def _changed(self, item: Item) -> Item | None:
        seen = set()
        while (key := _key(item["name"])) in self._changes and key not in seen:
            seen.add(key)
            if (change := self._changes[key]) is None:
                return None
            name, kind = change
            item = Item(name=name, kind=kind or item["kind"], uri=None if kind else item["uri"])
        return item

    @property
    def link_targets(self) -> list[str]:
        return [target for target in self._links.values() if target]

    def link_for(self, name: str) -> tuple[bool, str | None]:
        """Whether the user decided an item's link, and then the concept's URI or label, or None."""
        key = _key(name) if self._links else ""
        return key in self._links, self._links.get(key)


def _key(name: str) -> str:
    return phrase_name(name).lower()


def read_overrides(path: str | Path) -> Overrides:
    (file,) = find_files([path], format=None, encoding="utf-8", notify=print)
    _note_later_sheets(file, log_left_out)
    rules = []
    for number, row in enumerate(rows_of(file, None, ReadOptions(["wording"])), start=1):
        place = f"{file.name}, row {number}"
        if isinstance(row, BadRow):
            raise SkillSpanError(f"{place}: {row.problem}")
        if number > _MOST_RULES:
            raise SkillSpanError(f"{file.name} is over the limit of {_MOST_RULES:,} rows.")
        cells = {name_key(name): " ".join((cell_text(v) or "").split()) for name, v in row.items()}
        if not {"action", "wording"} <= set(cells):
            raise SkillSpanError(f"{file.name} needs the header: {','.join(Rule._fields)}")
        rule = Rule(*(cells.get(name, "") for name in Rule._fields))
        rules.append(
            _checked(rule._replace(action=rule.action.lower(), kind=rule.kind.lower()), place)
        )
    return Overrides(rules)


def _checked(rule: Rule, place: str) -> Rule:
    if rule.action not in ACTIONS:
        raise SkillSpanError(f"{place}: {rule.action!r} is no action. Use {', '.join(ACTIONS)}.")
    if not keys_of(rule.wording):
        raise SkillSpanError(f"{place} has no wording. Give the words that it is about.")
    if rule.action in _NEED_A_TARGET and not rule.target:
        raise SkillSpanError(f"{place}: {rule.action} needs a `target`. Fill in that column.")
    if rule.kind and rule.kind not in _ADDED_KINDS:
        raise SkillSpanError(f"{place}: {rule.kind!r} is no kind. Use {', '.join(_ADDED_KINDS)}.")
    return rule
