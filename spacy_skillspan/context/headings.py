"""What a heading says about the lines under it. The word lists are model-written."""

import html
import re
from functools import lru_cache
from typing import NamedTuple

from ..records import Need, Section
from ..text.tokens import PLACEHOLDER


class Heading(NamedTuple):
    section: Section | None  # None for a heading like "Overview", which only ends the part above
    need: Need | None = None  # None for a topic like "Education", which may be required or not
    is_firm: bool = False  # if False, the words of the lines under it easily overrule its section
    is_field: bool = False  # it applies only to the value after it, as in "Location: Leeds"


OPEN = Heading(None)
_DUTIES = Heading("duties", is_firm=True)
_ROLE = Heading("duties")
_REQUIRED = Heading("requirements", "required", is_firm=True)
_PREFERRED = Heading("requirements", "preferred", is_firm=True)
_NOT_NEEDED = Heading("requirements", "not_needed", is_firm=True)
_TOPIC = Heading("requirements", is_firm=True)
_BENEFITS = Heading("benefits", is_firm=True)
_PAY = Heading("benefits", is_field=True)
_EMPLOYER = Heading("employer", is_firm=True)
_NOTICE = Heading("notice", is_firm=True)
_FACT = Heading("notice", is_field=True)

# A heading made of known words takes the meaning of the first row that has one of them.
_KEYWORDS = (
    (_DUTIES, "responsibilities responsibility duties tasks accountabilities deliverables"),
    (_PREFERRED, "preferred desired desirable desirables preferable preferences pluses plusses "
     "optional advantageous beneficial"),
    (_NOTICE, "apply applying eeo eoe eeoc disclaimer disclosure equal "
     "privacy accommodation accommodations residency"),
    (_BENEFITS, "benefits benefit perks rewards incentives"),
    (_PAY, "salary salaries pay compensation remuneration wage wages rate"),
    (_FACT, "location locations schedule hours shift shifts type types title duration date "
     "deadline reports contact note notes status classification id code travel setting"),
    (_REQUIRED, "requirements requirement qualifications qualification quals criteria "
     "prerequisites competencies competences"),
    (_DUTIES, "functions function activities"),
    (_TOPIC, "skills skill skillset experience experiences education educational knowledge "
     "abilities certification certifications certificates license licenses licence licences "
     "licensure credentials attributes qualities traits characteristics expertise demands ksas "
     "background languages"),
    (_REQUIRED, "required essential essentials mandatory"),
    (_FACT, "application applications"),
    (_EMPLOYER, "company organization organisation employer mission vision values culture"),
    (OPEN, "summary overview description information details introduction environment conditions "
     "opportunity highlights"),
    (_ROLE, "role position job purpose objective objectives scope"),
)  # fmt: skip
_RANK = {w: n for n, (_, words) in reversed(list(enumerate(_KEYWORDS))) for w in words.split()}
_FILLERS = frozenset(
    """a additional and annual are area areas as base basic brief but candidate candidates computer
    core daily day employee employment examples expected following follows for full general highly
    hourly ideal in include included includes including is key level limited list main major may
    minimum more not of offered or other our overall package personal physical post primary
    principal process professional qual range registrations related relevant roles s set soft some
    special specific starting statement strongly successful supervisory supplemental technical the
    these this to total training typical us will work working your needed necessary be""".split()
)
_INSISTING = frozenset("required essential minimum mandatory basic physical".split())

_YOU = r"(?:you|i)(?: ll| will| would| d| are| re)?"
_WISHED = (
    r"(?:also|and|any|are|be|but|considered|d|experience|following|for|from|had|has|have|help|how"
    r"|if|is|it|ll|make|makes|not|of|or|other|preferred|qualifications|required|s|skills|that|the"
    r"|these|things|to|ways|what|will|with|would|you|your)"
)
_IDIOMS = (
    (_NOT_NEEDED, r"not (?:required|needed|necessary)|what you (?:don t|do not|won t) need"),
    (_PREFERRED._replace(is_field=True), r"bonus"),  # a field, as it may be pay: "Bonus: 10%"
    (_PREFERRED,
     rf"(?:{_WISHED} ){{0,4}}(?:(?:nice|good|great) to haves?|(?:bonus|extra|brownie|plus) "
     r"(?:points?|credit|skills|qualifications|experience)|bonus if|(?:an? )?(?:big |added )?"
     r"(?:plus|advantage|asset)|an? (?:big |added )?bonus|assets|nice extras|even better|ideally"
     r"|stand out(?: from the crowd)?|sets? you apart|(?:great|nice|awesome) if"
     rf"|(?:helpful|useful|valued|preferred|desirable|nice) but not \w+)(?: {_WISHED}){{0,5}}"
     r"|we(?: d| would) love (?:it )?(?:if you(?: have| had)?|to see)"),
    (_BENEFITS,
     r"(?:what )?(?:we|we ll|we will|we can|do we|can we) (?:offer|provide|give)(?: \w+){0,3}"
     rf"|(?:our|the) offer|what s (?:in it for (?:you|me)|on offer)|what (?:will )?{_YOU} "
     r"(?:get|gain|receive|love|enjoy|learn)(?! to)(?: \w+){0,4}|what you can expect from us"
     r"|in return(?: \w+){0,3}|(?:career|growth) (?:prospects|opportunities)"),
    (_REQUIRED,
     r"(?:\w+ )?must haves?(?: \w+){0,3}|about you|who (?:you are|are you)"
     r"|person spec(?:ification)?"
     r"|(?:your|candidate|ideal) profile"
     r"|(?:what |who |the \w+ )?(?:we (?:are|re)|are we) (?:looking "
     r"for|seeking)|(?:what|who) we (?:need|want|expect|require|look for|seek)(?: \w+){0,3}"
     rf"|(?:what |(?:\w+ ){{0,2}}skills )?(?:do |will )?{_YOU} (?:should |must )?"
     r"(?:need|bring|have)(?: to \w+(?: \w+){0,2}| with you)?|you are|what it takes(?: \w+){0,3}"
     r"|(?:the |our |your )?(?:ideal|successful|right) (?:candidate|applicant|person)"),
    (_DUTIES,
     rf"(?:what|things) (?:will |would )?{_YOU} (?:be )?(?:get to )?(?:do|doing|work on|working on)"
     r"(?: \w+){0,4}|(?:in this (?:role|position|job) )?you (?:will|ll)|(?:your |the )?day to day"
     r"|a (?:typical )?day in the life(?: \w+){0,4}|(?:a |your )?typical day|your (?:role|impact"
     r"|mission)|how you (?:will|ll) (?:contribute|help|make an impact)|the (?:role|job) involves"),
    (_ROLE, r"about (?:the|this) (?:role|position|job)|(?:role|position) (?:description|summary)"),
    (OPEN, r"about (?:the|this) opportunity|why(?: \w+){1,6}"
     r"|(?:job|role) profile|what (?:to|you can) expect|technology stack|(?:our )?tech stack"),
    (_EMPLOYER, r"about(?! \d| half)(?: \w+){1,5}|who (?:we are|are we)"
     r"|what we (?:do|believe)|company profile"
     r"|our (?:story|team|client|history)|(?:meet )?the team|life at(?: \w+){1,3}"),
    (_NOTICE, r"next steps|(?:the )?(?:application|interview|hiring|selection|recruitment) process"
     r"|how to apply|(?:where|who may) (?:to )?apply|notice"
     r"|diversity (?:equity )?(?:and )?inclusion"),
    (_FACT, r"please note|department|start date|closing date"),
)  # fmt: skip
_IDIOM = re.compile("|".join(f"({pattern})" for _, pattern in _IDIOMS))
# Keywords that give the meaning of a sentence that ends in a colon and introduces a list.
_LEAD_INS = (
    (_PREFERRED, r"(?:preferred|desirable|desired)(?! candidate$)"
     r"|preference (?:\w+ ){0,3}(?:to|for)"
     r"|(?:an? (?:\w+ )?|as )(?:plus|bonus|advantage|asset)|advantageous|(?:nice|good) to haves?"
     r"|bonus points|extra credit|^ideally|stand out|be (?:\w+ )?(?:good|great|nice|beneficial|"
     r"helpful|useful)|^helpful|even better"),
    (_DUTIES, r"responsibilities|duties|tasks|responsible for|accountabilities|functions"),
    (_BENEFITS, r"benefits|perks|(?:we|\w+ also) offers?$|we offer|^\w+ offers$|you (?:will |ll )?"
     r"(?:get|receive|enjoy)(?! to)"),
    (_REQUIRED, r"qualifications|requirements|(?:must|should|will|ll|to) (?:also )?(?:have|possess|"
     r"bring|need)(?! the (?:opportunity|chance))|required|(?:ideal|successful) candidates?"),
    (_TOPIC, r"skills|experience|knowledge|looking for|qualities|attributes|competencies"),
    (_ROLE, r"you (?:will|ll)"),
)  # fmt: skip
_LEAD_IN = [(heading, re.compile(rf"\b(?:{pattern})\b")) for heading, pattern in _LEAD_INS]
_REQUIRED_TOO = re.compile(r"(?:required|essential|minimum) (?:and |or )?(?:prefer|desir)")
_WORD = re.compile(r"[^\W_]+")
_PLACEHOLDER = re.compile(PLACEHOLDER)
_ASIDE = re.compile(r"(?<=\w) ?\([^()]*\)\W*$")
MOST_WORDS = 12
_MOST_FIRM_LEAD_IN_WORDS = 6


def _words(phrase: str) -> list[str]:
    return _WORD.findall(html.unescape(_PLACEHOLDER.sub("name", phrase)).lower())


@lru_cache(maxsize=4096)
def known_heading(phrase: str) -> Heading | None:
    """The meaning of a phrase that reads as a heading by its words alone."""
    words = _words(phrase)
    if not words or len(words) > MOST_WORDS:
        return None
    if idiom := _IDIOM.fullmatch(" ".join(words)):
        return _IDIOMS[(idiom.lastindex or 1) - 1][0]
    ranks = [_RANK[word] for word in words if word in _RANK]
    if not ranks or any(word not in _RANK and word not in _FILLERS for word in words):
        return known_heading(_ASIDE.sub("", phrase)) if _ASIDE.search(phrase) else None
    heading = _KEYWORDS[min(ranks)][0]
    if heading in (_PREFERRED, _TOPIC) and not _INSISTING.isdisjoint(words):
        # "Required and preferred skills" holds both, and its lines must say which are preferred.
        return heading if heading is _PREFERRED and "not" in words else _REQUIRED
    if heading is _PREFERRED and any(_KEYWORDS[rank][0].is_field for rank in ranks):
        return _FACT  # "Preferred location"
    if heading is _DUTIES and {"requirements", "qualifications", "skills"}.intersection(words):
        return OPEN
    return heading


def marked_heading(phrase: str) -> Heading | None:
    """The meaning of a phrase that its layout marks as a heading, or as leading into a list."""
    words = _words(phrase)
    joined = " ".join(words)
    for heading, pattern in _LEAD_IN:
        if keyword := pattern.search(joined):
            if heading is _PREFERRED:
                return _REQUIRED if _REQUIRED_TOO.search(joined) else heading
            # A keyword that only modifies the next word is weak, as in "Benefits administration".
            is_head = set(joined[keyword.end() :].split()[:1]) <= _FILLERS
            is_firm = is_head and (heading is _DUTIES or len(words) <= _MOST_FIRM_LEAD_IN_WORDS)
            return heading._replace(is_firm=is_firm and heading.is_firm and heading is not _TOPIC)
    return None
