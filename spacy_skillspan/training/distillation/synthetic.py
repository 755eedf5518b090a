"""Made-up text for the teacher to label, in the shapes that the unlabelled postings lack."""

import random
import re
from collections.abc import Iterable, Sequence

from ...corpus.postings import Sentence
from ...tagging.bio import GROUPS, tags_to_spans
from ...text.tokens import split_tokens

Words = list[str]

_HEADINGS = (
    "Requirements:|Requirements|Responsibilities:|Must have|Nice to have:|Skills|Our stack:"
    "|What you bring|Key duties|About you|Essential|Desirable:|Technologies|Qualifications"
).split("|")
_FRAMES = {
    "knowledge": (
        "Experience with {}|Solid understanding of {}.|Familiarity with {} would be an advantage."
        "|You have worked with {} before.|Proficient in {}|We build our products with {}."
        "|{} experience preferred|2+ years of {}|Tools such as {}|Background in {} is essential."
        "|Comfortable using {} every day.|{}"
    ).split("|"),
    "skill": (
        "You will {}.|Ability to {}|The role is to {}.|Day to day you {}.|Must be able to {}."
        "|We need someone who can {}."
    ).split("|"),
}
_VENDOR = re.compile(r"^(Microsoft|Apache|Oracle|Adobe|Google|Atlassian|IBM|Amazon|Autodesk) ")


def short_names(names: Iterable[str]) -> list[str]:
    """Catalogue names as postings write them: "Apache Kafka" is also just "Kafka"."""
    shortened = []
    for name in names:
        name = name.removesuffix(" software")
        for form in {name, _VENDOR.sub("", name), *re.findall(r" ([A-Z]{3,6})$", name)}:
            if len(form.split()) <= 2:
                shortened.append(form)
    return sorted(shortened)


class Synthesizer:
    """Draws phrases from the gold training sentences and from a list of technology names."""

    def __init__(self, gold: Iterable[Sentence], names: Sequence[str], rng: random.Random) -> None:
        self.rng, self.names = rng, names
        self.phrases: dict[str, list[str]] = {group: [] for group in GROUPS}
        self.actions: list[str] = []
        for sentence in gold:
            for group in GROUPS:
                for start, end in tags_to_spans(sentence.tags[group]):
                    phrase = " ".join(sentence.words[start:end]).rstrip(",;:?!")
                    self.phrases[group].append(phrase)
                    if group == "skill" and sentence.words[start - 1 : start] in (["to"], ["will"]):
                        self.actions.append(phrase)

    def _knowledge(self) -> str:
        is_name = self.names and self.rng.random() < 0.5
        return self.rng.choice(self.names if is_name else self.phrases["knowledge"])

    def vary(self, sentence: Sentence) -> Words:
        """A gold sentence with some of its knowledge replaced."""
        words = list(sentence.words)
        for start, end in reversed(tags_to_spans(sentence.tags["knowledge"])):
            if self.rng.random() < 0.4:
                words[start:end] = self._knowledge().split()
        return words

    def section(self) -> list[Words]:
        """A heading over short lines and lists."""
        lines = [self.rng.choice(_HEADINGS)] if self.rng.random() < 0.6 else []
        lines += [self._line() for _ in range(self.rng.randint(1, 6))]
        return [split_tokens(line)[0] for line in lines]

    def _line(self) -> str:
        draw = self.rng.random()
        if draw < 0.2:
            return self._knowledge()
        if draw < 0.3:
            return self.rng.choice(self.phrases["skill"]).capitalize()
        count = self.rng.randint(1, 4)
        if draw < 0.42 and self.actions:
            group, items = "skill", self.rng.choices(self.actions, k=count)
        else:
            group, items = "knowledge", [self._knowledge() for _ in range(count)]
        separator = self.rng.choice([", "] * 6 + ["; ", " / "])
        last = self.rng.choice([separator, " and ", " or ", ", and "])
        listed = separator.join(items[:-1]) + last + items[-1] if count > 1 else items[0]
        return self.rng.choice(_FRAMES[group]).format(listed)
