import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan.text.reading import read
from spacy_skillspan.text.sentences import sentence_starts
from spacy_skillspan.text.tokens import split_tokens
from spacy_skillspan.training.distillation.transfer_set import split_sentences


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("C#, C++ and Node.js on .NET.", "C# , C++ and Node.js on .NET ."),
        ("ASP.NET, C#/.NET, C/C++, F#", "ASP.NET , C# / .NET , C/C++ , F#"),
        ("CI/CD, TCP/IP, m/f/d, Java/Go/Rust", "CI/CD , TCP/IP , m/f/d , Java/Go/Rust"),
        ("SQL;Excel,Word|R.", "SQL ; Excel , Word | R ."),
        ("AWS(Lambda) •Python -Go", "AWS ( Lambda ) • Python - Go"),
        ("SAP.You use Vue.js.Apply", "SAP . You use Vue.js . Apply"),
        (r"**Java** problem\-solving C\+\+", r"** Java ** problem\-solving C\+\+"),
        ("e.g. a Ph.D. or 3.5 years (max 2) etc.", "e.g. a Ph.D. or 3.5 years ( max 2 ) etc."),
        ("a.b@example.org, https://example.org/a.", "a.b@example.org , https://example.org/a ."),
        ("R&D master's £28,000 5+", "R&D master's £ 28,000 5+"),
    ],
)
def test_tokens(text, tokens):
    assert split_tokens(text)[0] == tokens.split()


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Needs:\n•Python\n-Docker\n* Linux\n1. SQL", "Needs :|Python|Docker|Linux|SQL"),
        ("What you need\r\n\tBookkeeping\r\n\tGerman", "What you need|Bookkeeping|German"),
        ("python\nsql\npower bi", "python|sql|power bi"),
        (
            "## Skills we look for in a new colleague\ngit",
            "Skills we look for in a new colleague|git",
        ),
        ("Skills • Excel • Word", "Skills|Excel|Word"),
        ("Plan rotas    Order stock", "Plan rotas|Order stock"),
        ("Use SAP.You may (or not.) Go!", "Use SAP .|You may ( or not . )|Go !"),
        ("Tools, e.g. Git, etc. Apply now", "Tools , e.g. Git , etc.|Apply now"),
        ("Knowledge of\nPython", "Knowledge of Python"),
        (
            "You have a solid background in applied machine\nlearning and know your way round "
            "Microsoft\nExcel too.",
            "You have a solid background in applied machine learning and know your way round "
            "Microsoft Excel too .",
        ),
        ("Excel\u200b \uf0b7 Word® 🚀\x00", "Excel|Word"),
    ],
)
def test_sentences_as_the_model_reads_them(text, sentences):
    assert "|".join(" ".join(words) for words in split_sentences(text)) == sentences


def test_every_expected_phrase_is_whole_tokens_of_one_sentence(nlp, root):
    for case in srsly.read_jsonl(root / "tests/data/raw-text.jsonl"):
        doc = nlp(case["text"])
        for phrase in case["exact"]:
            start = doc.text.index(phrase)
            span = doc.char_span(start, start + len(phrase))
            assert span is not None, phrase
            assert not any(token.is_sent_start for token in span[1:]), phrase


@given(
    st.text(st.sampled_from("aB1 .,/\\+#*-•\n\r\t\x00\u200b🚀()@") | st.characters(codec="utf-8"))
)
def test_tokens_give_back_the_text_and_sentences_hold_every_word(text):
    words, spaces = split_tokens(text)
    assert "".join(word + " " * space for word, space in zip(words, spaces, strict=True)) == text
    assert all(words)
    reading = read(words, sentence_starts(words, spaces))
    assert sum(reading.lengths) == len(reading.words) and all(reading.lengths)
    assert {i for i, word in enumerate(words) if word.isascii() and word.isalnum()} <= {
        *reading.tokens
    }
