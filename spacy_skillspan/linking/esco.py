"""ESCO's CSV downloads: finding their files, and each skill's group in the hierarchy."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import SkillSpanError
from ..io.archives import open_zip
from ..io.files import InputFile, visible_files
from .concepts import Concept
from .tables import read_cells

SKILLS, HIERARCHY, RELATIONS = "skills", "skillsHierarchy", "broaderRelationsSkillPillar"
# Up to v1.1 the relations are a download of their own, and have no language in their name.
_FILE_NAME = re.compile(rf"({SKILLS}|{HIERARCHY})_en\.csv|({RELATIONS})(?:_en)?\.csv")


def _part_of(name: str) -> str | None:
    match = _FILE_NAME.fullmatch(Path(name).name)
    return match[1] or match[2] if match else None


def esco_files(source: Path, scratch: Path) -> dict[str, InputFile]:
    """The parts of ESCO that a zip, a folder or a single file holds. Any other table has none."""
    is_zip = source.suffix.lower() == ".zip" and source.is_file()
    if is_zip:
        folder = tempfile.mkdtemp(dir=scratch)
        with open_zip(source, str(source)) as archive:
            names = filter(_part_of, archive.namelist())
            paths = [Path(archive.extract(name, folder)) for name in names]
    else:
        paths = visible_files(source) if source.is_dir() else [source] * source.exists()
    found = {
        part: InputFile(path, str(source) if path == source else f"{source}: {path.name}", "csv")
        for path in reversed(paths)
        if (part := _part_of(path.name))
    }
    if not found and (is_zip or source.is_dir()):
        raise SkillSpanError(
            f"{source} has no skills_en.csv. Download ESCO in English, as CSV. For any other "
            "taxonomy, name the file that holds its table."
        )
    return found


def set_categories(concepts: Iterable[Concept], files: dict[str, InputFile]) -> None:
    """Give each skill its nearest group at level 2 of the hierarchy."""
    if HIERARCHY not in files:
        raise SkillSpanError(
            f"{files[RELATIONS].name} needs {HIERARCHY}_en.csv, which names the groups. "
            "Give ESCO's whole classification download as well."
        )
    groups = dict(_pairs(files[HIERARCHY], "level2uri", "level2preferredterm"))
    # For some level 3 groups, only the hierarchy file gives the level 2 parent.
    level_two = dict(_pairs(files[HIERARCHY], "level3uri", "level2uri")) | {u: u for u in groups}
    broader = defaultdict(list)
    for uri, parent in _pairs(files[RELATIONS], "concepturi", "broaderuri"):
        broader[uri].append(parent)
    for concept in concepts:
        queue = [concept.uri]
        for uri in queue:
            if level_two.get(uri) in groups:
                concept.parent_uri = level_two[uri]
                concept.parent = " ".join(groups[concept.parent_uri].split())
                break
            queue += [parent for parent in broader[uri] if parent not in queue]


def _pairs(file: InputFile, first: str, second: str) -> Iterator[tuple[str, str]]:
    for _, cells in read_cells(file, [first]):
        if first not in cells or second not in cells:
            raise SkillSpanError(f"{file.name} lacks ESCO's usual columns. Download it again.")
        if cells[first]:
            yield cells[first], cells[second]
