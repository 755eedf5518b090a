"""Count the word forms by which the wordings of a phrase get one readable name.

The file has five columns: a word, and then its `Forms`. An empty cell repeats the head form, or
the word. Three further kinds of row have only the first two columns:

    organise=         organize    a British spelling, and the American one
    multi-task        multitask   two parts that are mostly written as one word
    operating system              a noun that looks like a verb and its object
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan import read_postings
from spacy_skillspan.cli.running import run_script, say
from spacy_skillspan.io.replacing import replacing_file
from spacy_skillspan.items.words import FORMS_FILE, plain_words
from spacy_skillspan.linking.taxonomy import read_taxonomy

FEWEST_USES, COMMON_USES = 4, 200
FEWEST_COMPOUND_USES = 5
LOWEST_VERB_SHARE = 0.025
BEFORE_A_VERB = {"to", "will", "must", "can", "may"}
AFTER_A_HEAD = {*"and or of in on to for with at as by from that is are".split(), *",;:()/•", ""}
BRITISH = [
    (r"(?<=\w\w[iy])z(?=e|ing|ation)", "s"),
    (r"(?<=\w{3})or(?=$|s$|al|ed$|ing$|ab|hood|ite)", "our"),
    (r"(?<=\w\w[tb])er(?=s?$)", "re"),
    (r"(?<=[aeiou]\w[aeiou])l(?=ed$|ing$|[eo]rs?$)|(?<=unse)l(?=ed$|ing$|ors?$)", "ll"),
    (r"(?<=\w\wen)s(?=e[sd]?$|ing$)", "c"),
    (r"(?<=\w\wlog)(?=s?$)", "ue"),
    (r"(?<=program)(?=s?$)", "me"),
    (r"(?<=p)e(?=di[ac])|(?<=^h)e(?=m[ao])|(?<=^an)e(?=sth)|(?<=gyn)e", "ae"),
    (r"(?<=judg)(?=ment)", "e"),
    (r"(?<=fulfil)l(?=$|ment)|(?<=enrol)l(?=$|ment)", ""),
]
NOT_PLURALS = re.compile(r"(?:ss|us|is|ics)$")


class Counts:
    def __init__(self, lines: Iterable[str]) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        self.hyphenated: Counter[tuple[str, str]] = Counter()
        self.written: dict[str, Counter[str]] = defaultdict(Counter)
        for line in lines:
            words = list(plain_words(line))
            keys = [word.key for word in words]
            self.words.update(key for key in keys if key.isalpha() and key.isascii())
            self.pairs.update(pairwise([*keys, ""]))
            for before, word in pairwise(words):
                if line[before.end : word.start] == "-":
                    self.hyphenated[before.key, word.key] += 1
                if before.written.islower() and word.written.isalpha():
                    self.written[word.key][word.written] += 1
        self.as_verb: Counter[str] = Counter()
        self.as_head: Counter[str] = Counter()
        for (first, second), count in self.pairs.items():
            self.as_verb[second] += count * (first in BEFORE_A_VERB)
            self.as_head[first] += count * (second in AFTER_A_HEAD)

    def cased(self, key: str) -> str:
        """In capitals only if it is almost never in lower case, as with HIPAA and English."""
        written = self.written[key]
        is_name = written and written[key] <= 0.05 * written.total()
        return written.most_common(1)[0][0] if is_name else key


def plural_of(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(?:s|x|ch|sh)$", word) else "s")


def gerunds_of(word: str) -> list[str]:
    if re.search(r"[^e]e$", word):
        return [word[:-1] + "ing"]
    return [word + word[-1] + "ing", word + "ing"]


def spelling_rows(counts: Counts) -> dict[str, str]:
    spellings = {}
    for word, count in counts.words.items():
        british = word
        for pattern, replacement in BRITISH:
            british = re.sub(pattern, replacement, british)
        # "Advertize" occurs too, but is rarer than the spelling that both countries use.
        is_attested = counts.words[british] or re.search("[iy]z", word)
        if british != word and is_attested and FEWEST_USES <= count > counts.words[british] / 3:
            spellings[british] = word
    return spellings


def form_rows(counts: Counts, known: set[str]) -> Iterator[list[str]]:
    family = {word: [word] for word in known}
    for word in sorted(known):
        plural = plural_of(word)
        is_singular = len(word) > 2 and len(family[word]) == 1 and not NOT_PLURALS.search(plural)
        # "SaaS" and "does" are no plurals of "SAA" and "DOE".
        one, many = counts.cased(word), counts.cased(plural)
        is_singular &= not counts.written[plural] or (many[-1] == "s" and many[1:2] == one[1:2])
        if is_singular and (counts.words[plural] or counts.words[word] >= COMMON_USES):
            family[word] = family[plural] = [word, plural]
    verbs: dict[str, list[str]] = {}
    for word in sorted(known, key=lambda word: (counts.as_verb[word], word)):
        gerund = next((form for form in gerunds_of(word) if form in known), None)
        forms = [word, plural_of(word), gerund or ""]
        if (
            gerund
            and len(word) > 2
            and counts.as_verb[word]
            >= max(FEWEST_USES, LOWEST_VERB_SHARE * sum(counts.words[form] for form in forms))
        ):
            verbs |= dict.fromkeys(forms, forms)
    for word, members in family.items():
        head = max(members, key=counts.as_head.__getitem__)
        modifier = max(members, key=lambda form: counts.words[form] - counts.as_head[form])
        alone = max(verbs.get(word, members), key=counts.as_head.__getitem__)
        head, modifier, alone = map(counts.cased, (head, modifier, alone))
        verb = verbs[word][0] if word in verbs else ""
        cells = [
            head * (head != word),
            modifier * (modifier != head),
            verb,
            alone * (alone != head),
        ]
        yield [word, *cells]
    root = {
        w: verbs[w][0] if w in verbs else max(m, key=counts.as_head.__getitem__)
        for w, m in family.items()
    }
    by_root: Counter[tuple[str, str]] = Counter()
    for (first, second), count in counts.pairs.items():
        if first in verbs and second in root and counts.as_head[second] > counts.words[second] / 3:
            by_root[first, root[second]] += count
    for (first, second), count in by_root.items():
        base, plural, gerund = verbs[first]
        as_verb = by_root[base, second] + by_root[plural, second] * (first != plural)
        if first != base and count >= FEWEST_COMPOUND_USES and as_verb < 0.05 * count:
            yield [f"{first} {second}", "", "", "", ""]


def main(
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="See docs/training.md.")],
) -> None:
    texts = [posting.text or "" for posting in read_postings(data / "postings")]
    lines = {line for text in texts for line in re.split(r"\n|(?<=[.;•]) ", text)}
    tasks = read_postings(data / "onet/task-statements.tsv.gz", text_columns=["Task"])
    # A task and an ESCO skill start with a verb, which the added "to" marks.
    lines |= {f"to {task.text[0].lower()}{task.text[1:]}" for task in tasks if task.text}
    esco = read_taxonomy(
        [*data.glob("esco/*.zip")], label_column=None, encoding="utf-8", notify=say
    )
    lines |= {"to " * (concept.group == "skill") + concept.label for concept in esco}
    # These bring the British spellings.
    lines |= {
        " ".join(row["tokens"]) for row in srsly.read_gzip_jsonl(data / "green/train.jsonl.gz")
    }
    counts = Counts(sorted(lines))
    spellings = spelling_rows(counts)
    known = {word for word, n in counts.words.items() if n >= FEWEST_USES} - set(spellings)
    rows = list(form_rows(counts, known))
    rows += [[f"{british}=", american, "", "", ""] for british, american in spellings.items()]
    rows += [
        [f"{first}-{second}", first + second, "", "", ""]
        for (first, second), count in counts.hyphenated.items()
        if first + second in known and counts.words[first + second] > count / 2
    ]
    with replacing_file(FORMS_FILE) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(sorted(rows))
    msg.good(f"Wrote {len(rows):,} rows to {FORMS_FILE}")


if __name__ == "__main__":
    run_script(main)
