"""Finding the corpus files and checking them.

spaCy's project runner, weasel, is not enough: it keeps a bad download and exits with 0.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

from ..errors import SkillSpanError
from ..io.replacing import replacing_file


@dataclass
class Asset:
    dest: Path
    url: str
    checksum: str  # MD5, as project.yml has it


def locate(asset: Asset, folder: Path | None) -> Path:
    """The file at `dest`, else in `folder`, else downloaded to `dest`."""
    if asset.dest.exists() or folder:
        path = asset.dest if asset.dest.exists() or not folder else folder / asset.dest.name
        if not path.is_file():
            raise SkillSpanError(f"{path} is missing. Correct SKILLSPAN_DATA, or unset it.")
        _check(path.read_bytes(), asset, str(path))
        return path
    try:
        with urlopen(asset.url, timeout=60) as response:
            content = response.read()
    except OSError as error:
        raise SkillSpanError(
            f"Cannot download {asset.url} ({error}). Put the corpus files in "
            f"{asset.dest.parent}/, or set SKILLSPAN_DATA to the folder that holds them."
        ) from error
    _check(content, asset, asset.url)
    with replacing_file(asset.dest) as draft:
        draft.write_bytes(content)
    return asset.dest


def _check(content: bytes, asset: Asset, origin: str) -> None:
    # Git on Windows checks text files out with CRLF.
    found = hashlib.md5(content.replace(b"\r\n", b"\n"), usedforsecurity=False).hexdigest()
    if found != asset.checksum:
        raise SkillSpanError(
            f"{origin} has the checksum {found}, not {asset.checksum}, so it is damaged or from "
            f"another release. Replace it with {asset.url}"
        )
