import pytest

from spacy_skillspan import SkillSpanError

SENTENCES = [
    [("I", "O", "O"), ("bake", "B-Skill", "O"), ("3", "I-Skill", "O"), ("#", "O", "O")],
    [("#Do", "O", "O"), (",", "O", "O"), ('"', "O", "O"), ("C#", "O", "B-Knowledge")],
]
SPANS = [(["bake 3"], ["C#"])]
# The text before the first sentence, before each sentence, and of each row.
DIALECTS = {
    "plain": ("", "\n", "{word}\t{skill}\t{knowledge}"),
    "numbered": ("", "\n", "{number}\t{word}\t{skill}\t{knowledge}"),
    "numbered, with spaces": ("", "\n", "{number}  {word} {tag}"),
    "numbered, with no blank lines": ("", "", "{number}\t{word}\t{tag}"),
    "numbered sentences": ("", "", "s{sentence}\t{word}\t{tag}"),
    "both numbers": ("", "", "{sentence}\t{number}\t{word}\t{tag}"),
    "offsets after the token": ("", "\n", "{word}\t{number}\t{number}\t{tag}"),
    "parts of speech": ("", "\n", "{word} NN {skill} {knowledge}"),
    "chunks": ("-DOCSTART- -X- -X- O\n", "\n", "{word} NN B-NP {tag}"),
    "label studio": ("-DOCSTART- -X- O\n", "\n", "{word} -X- _ {tag}"),
    "a score after the tag": ("", "\n", "{word}\t{tag}\t0.9"),
    "tags first": ("", "\n", "{tag}\t{word}"),
    "comments": ("# made by a tool\n", "\n# text = Plan B\n", "{word} {tag}"),
    "comments with tabs": ("", "\n# id 17\tdomain=en\n", "{word}\t{tag}"),
    "a heading": (
        "id\tToken\tknowledge\tskill\n",
        "\n",
        "{number}\t{word}\t{knowledge[0]}\t{skill[0]}",
    ),
    "a spreadsheet": ("", "\t\t\n", "{quoted}\t{tag}\t"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_layout_gives_the_same_tokens_sentences_and_spans(read, tmp_path, dialect):
    content, between, line = DIALECTS[dialect]
    for sentence, rows in enumerate(SENTENCES):
        content += between
        for number, (word, skill, knowledge) in enumerate(rows, start=1):
            tag = knowledge if skill == "O" else skill
            quoted = {",": '","', '"': '""""'}.get(word, word)
            cells = {"word": word, "quoted": quoted, "skill": skill, "knowledge": knowledge}
            content += line.format(sentence=sentence, number=number, tag=tag, **cells) + "\n"
    (tmp_path / "a.conll").write_text(content)
    assert read(tmp_path / "a.conll") == SPANS
    found = [[token.text for token in sentence] for sentence in read.docs[0].sents]
    assert found == [[word for word, *_ in rows] for rows in SENTENCES]


@pytest.mark.parametrize(
    ("name", "text", "spans"),
    [
        ("comment-lines", "You know SQL ", ([], ["SQL"])),
        ("part-of-speech-column", "You know SQL ", ([], ["SQL"])),
        ("token-number-column", "Bake bread Python ", (["Bake bread"], ["Python"])),
    ],
)
def test_files_of_other_programs(read, odd, name, text, spans):
    assert read(odd / f"{name}.conll") == [spans] and read.docs[0].text == text


def test_tokens_that_are_all_numbers_stay_tokens(read, tmp_path):
    (tmp_path / "a.conll").write_text(
        "# newdoc\n365 B-Knowledge\n# newdoc id = 2\n9001 B-Knowledge\n"
    )
    assert read(tmp_path / "a.conll") == [([], ["365"]), ([], ["9001"])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a O O\nb 0 O\nc O O\n", "a.conll:2: '0' is no tag"),
        ("a\tO\n#Do\tOO\nb\tO\n", "a.conll:2: 'OO' is no tag"),
        ("a NN O\nNew York NNP B-Skill\n", "a.conll:2: expected"),
        ("a O B O\n", "3 columns of tags"),
    ],
)
def test_a_slip_is_refused_and_hides_no_column(read, tmp_path, content, cause):
    (tmp_path / "a.conll").write_text(content)
    with pytest.raises(SkillSpanError, match=cause):
        read(tmp_path / "a.conll")
