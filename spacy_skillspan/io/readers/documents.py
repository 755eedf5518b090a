"""The text of files that are not tables: plain text, pages, PDF and Word."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

from ...errors import SkillSpanError
from ...records import MAX_CHARACTERS
from ...text.markup import LONGEST_MARKUP, PagePosting, page_postings, to_text
from ...text.repair import fix_mojibake
from ..archives import open_zip
from ..files import InputFile, LeftOut, Notify

MOST_PAGES = 500
LARGEST_PDF, LARGEST_PDF_CONTENT = 200_000_000, 20_000_000
LARGEST_WORD_XML, MOST_WORD_TAGS = 10_000_000, 150_000
_PDF_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_PDF_IMAGE_OR_FONT = re.compile(rb"/Length1|/Subtype\s*/(?!Form)|/EmbeddedFile")
_CHARSET_BYTES = 4096
# pdfium marks a hyphen at a line's end in these ways, and drops the line break.
_PDF_MARKS = str.maketrans({"\x02": "-\n", "\ufffe": "-\n", "\r": None})


def text_of(file: InputFile) -> str:
    """At most one character more than the limit."""
    with file.open() as content:
        text = content.read(LONGEST_MARKUP + 1)
    if "\0" in text[1:4] and "\0" in text[5:8]:
        raise SkillSpanError(f"{file.name} looks like UTF-16. Give --encoding utf-16-le.")
    return text


def page_of(file: InputFile) -> str:
    """In the charset that the page declares, unless the user has named another than UTF-8."""
    import ftfy.bad_codecs  # noqa: F401  (registers Windows-1252 as browsers read it)
    from w3lib.encoding import html_body_declared_encoding

    with file.open_bytes() as content:
        declared = html_body_declared_encoding(content.read(_CHARSET_BYTES))
    if declared and file.encoding == "utf-8":
        file = replace(file, encoding="sloppy-cp1252" if declared == "cp1252" else declared)
    return text_of(file).removeprefix("ï»¿")


def postings_of_page(page: str) -> list[PagePosting]:
    if len(page) > LONGEST_MARKUP:
        raise SkillSpanError(f"The page is over the limit of {LONGEST_MARKUP:,} characters.")
    return page_postings(page)


def pdf_text(file: InputFile, notify: Notify) -> str:
    from pypdfium2 import PdfiumError

    try:
        pages = list(_pdf_pages(file))
    except PdfiumError as error:
        raise SkillSpanError(
            f"The PDF is damaged or has a password ({error}) Save it again without one."
        ) from error
    blank = [str(number) for number, (_, is_scan) in enumerate(pages, start=1) if is_scan]
    if not any(text.strip() for text, is_scan in pages if not is_scan) and (
        blank or not any(text.strip() for text, _ in pages)
    ):
        raise SkillSpanError(
            "The PDF has no text, so it is probably a scan. Run OCR on it, as with ocrmypdf."
        )
    if blank:
        notify(LeftOut(f"not read: page {', '.join(blank)}, which is a picture with no text"))
    return fix_mojibake("\n".join(text for text, _ in pages).strip())


def _pdf_bytes(file: InputFile) -> bytes:
    """pdfium sets no limit on what a page unpacks to, and needs many times that in memory."""
    with file.open_bytes() as content:
        data: bytes = content.read(LARGEST_PDF + 1)
    room = LARGEST_PDF_CONTENT if len(data) <= LARGEST_PDF else 0
    for stream in _PDF_STREAM.finditer(data):
        about = data[max(0, stream.start() - 1000) : stream.start()].rpartition(b"obj")[2]
        if room > 0 and not _PDF_IMAGE_OR_FONT.search(about):
            packed = data[stream.end() : data.find(b"endstream", stream.end())]
            with suppress(zlib.error):  # it is not packed, or is encrypted
                room -= len(zlib.decompressobj().decompress(packed, room))
    if room <= 0:
        raise SkillSpanError(
            f"The PDF is over the limit of {LARGEST_PDF // 10**6} MB, or of "
            f"{LARGEST_PDF_CONTENT // 10**6} MB of unpacked drawing commands. Split it."
        )
    return data


def _pdf_pages(file: InputFile) -> Iterator[tuple[str, bool]]:
    """Each page's text, and whether it is a picture instead."""
    from pypdfium2 import PdfDocument
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    size = 0
    with closing(PdfDocument(_pdf_bytes(file))) as document:
        if len(document) > MOST_PAGES:
            raise SkillSpanError(f"The PDF is over the limit of {MOST_PAGES} pages. Split it.")
        for page in document:
            with closing(page):
                text = page.get_textpage().get_text_range().translate(_PDF_MARKS).strip()
                # A scanner may stamp its name or a page number on the picture.
                is_blank = len(text.split(maxsplit=5)) <= 5
                yield text, is_blank and any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
            if (size := size + len(text)) > MAX_CHARACTERS:
                return


def word_text(file: InputFile) -> str:
    """With its tables, text boxes and notes, but not the pages' headers and footers."""
    import mammoth

    with open_zip(file.path, file.name) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        is_large = sum(part.file_size for part in parts) > LARGEST_WORD_XML
        is_large = is_large or sum(archive.read(p).count(b"<") for p in parts) > MOST_WORD_TAGS
    if is_large:
        raise SkillSpanError(
            f"The Word file is over the limit of {LARGEST_WORD_XML // 10**6} MB of XML, or of "
            f"{MOST_WORD_TAGS:,} tags. Split it."
        )
    with file.path.open("rb") as content:
        try:
            converted = mammoth.convert_to_html(
                content, convert_image=lambda image: [], include_embedded_style_map=False
            )
        except Exception as error:  # mammoth passes on whatever the damage happens to cause
            raise SkillSpanError(
                f"The Word file is damaged ({str(error)[:200]}). Save it again as .docx."
            ) from error
    if not (text := to_text(converted.value)):
        raise SkillSpanError("The Word file has no text. If it holds a scan, run OCR on that.")
    return text
