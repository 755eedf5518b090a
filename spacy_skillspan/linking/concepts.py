"""One entry of a taxonomy."""

from dataclasses import dataclass, field

from ..records import ESCO_PREFIX

_CATCH_ALL_ALIASES = 100


@dataclass
class Concept:
    uri: str
    label: str
    aliases: list[str] = field(default_factory=list)
    group: str = ""  # "skill", "knowledge", or "" if the source does not say
    parent: str = ""  # its category's label, or the id or label of another concept
    reuse: str = ""  # ESCO's reuse level, from "transversal" to "occupation-specific"
    parent_uri: str = ""  # its category's id, where the source gives one
    added_aliases: list[str] = field(default_factory=list)  # a user's additions to an ESCO concept

    @property
    def is_esco(self) -> bool:
        return self.uri.startswith(ESCO_PREFIX)

    @property
    def is_catch_all(self) -> bool:
        """Whether it has too many aliases for them to be synonyms.

        ESCO lists a hundred languages as aliases of "computer programming".
        """
        return len(self.aliases) >= _CATCH_ALL_ALIASES

    @property
    def names(self) -> list[str]:
        """The label first. An index has a vector for each, so this order is part of its format."""
        return list(dict.fromkeys([self.label, *self.aliases]))

    @property
    def trusted_names(self) -> list[str]:
        """The names that a user gave, a match with which decides a link.

        ESCO's own names are left out: it covers every trade, so a match may be in another sense.
        """
        return self.added_aliases if self.is_esco else self.names
