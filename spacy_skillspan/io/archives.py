"""Zip files, which include workbooks and Word documents, opened within limits."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..errors import SkillSpanError

LARGEST_UNPACKED = 4 * 10**9
MOST_MEMBERS = 100_000
# Text packs about tenfold. Only a file that repeats a few bytes gets near this ratio.
HIGHEST_RATIO, RATIO_APPLIES_FROM = 100, 50 * 10**6
# zipfile raises the last two for an unknown method of compression, and for a password.
ZIP_ERRORS = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, RuntimeError)


def check_size(archive: ZipFile, name: str, largest: int = LARGEST_UNPACKED) -> None:
    """The stated sizes can be trusted, because zipfile never reads past them."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    packed = Path(archive.filename or "").stat().st_size
    if len(members) > MOST_MEMBERS:
        raise SkillSpanError(f"{name} is over the limit of {MOST_MEMBERS:,} files. Split it.")
    if unpacked > largest:
        raise SkillSpanError(
            f"{name} unpacks to {unpacked / 1e6:,.0f} MB, over the limit of "
            f"{largest / 1e6:,.0f} MB. Split it."
        )
    if unpacked > max(RATIO_APPLIES_FROM, HIGHEST_RATIO * packed):
        raise SkillSpanError(
            f"{name} unpacks to {unpacked // packed:,} times its size, over the limit of "
            f"{HIGHEST_RATIO} times. Check where it came from, and export it again."
        )


@contextmanager
def open_zip(path: Path, name: str, largest: int = LARGEST_UNPACKED) -> Iterator[ZipFile]:
    """Damage that shows while members are read inside the block is a SkillSpanError too.

    name: what messages call the file.
    largest: the most bytes that all members may unpack to.
    """
    try:
        with ZipFile(path) as archive:
            check_size(archive, name, largest)
            yield archive
    except ZIP_ERRORS as error:
        raise SkillSpanError(
            f"Cannot unpack {name} ({error}). It is damaged or has a password. Export it again."
        ) from error


def unpack(path: Path, folder: Path, largest: int = LARGEST_UNPACKED) -> Path:
    """Unpack a zip into `folder`, and return that folder. No member can land outside it."""
    with open_zip(path, str(path), largest) as archive:
        archive.extractall(folder)
    return folder
