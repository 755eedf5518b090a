"""The values of a JSON file, one at a time, so that a large file is never in memory whole."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from ...errors import SkillSpanError
from ..files import LONGEST_ROW, InputFile

TOO_DEEP = "is nested deeper than the limit of about 1,000 levels"

_DECODER = json.JSONDecoder(strict=False)  # takes NaN, raw line breaks and half an emoji
_SPACE = re.compile(r"\s*")
_CHUNK, _LARGEST_WHOLE_OBJECT = 2**20, 2**22
_DEEPEST_SPLIT = 20
_LONGEST_WORD = 32  # a number, "-Infinity" or an escape, which the buffer's end may have cut
# What an object holds outside its lists of objects is kept in memory, as pandas' columns are.
_MOST_KEPT_CHARACTERS, _MOST_KEPT_MEMBERS = 10**9, 10**6


class Piece(dict[str, Any]):
    """One item of a list inside a large object, wrapped in the keys that lead to it."""


def json_values(file: InputFile) -> Iterator[Any]:
    """The items of a top-level list, or else the top-level values.

    A large object gives a `Piece` for each object in its lists, and then what is left of it.
    """
    with file.open() as text:
        cursor = _Cursor(file, text)
        while start := cursor.peek():
            if start == "[":
                yield from (cursor.value() for _ in cursor.entries("]"))
            else:
                yield (yield from cursor.split(()))


class _TooLarge(Exception):
    pass


class _Cursor:
    """Steps through the outer lists and objects, and leaves each value to Python's decoder."""

    def __init__(self, file: InputFile, text: IO[str]) -> None:
        self._file, self._text = file, text
        self._buffer, self._at, self._is_last = "", 0, False
        self._lines = self._passed = self._kept = 0

    def _read_more(self) -> None:
        self._lines += self._buffer.count("\n", 0, self._at)
        self._passed += self._at
        more = self._text.read(max(_CHUNK, len(self._buffer) - self._at))
        self._buffer, self._at, self._is_last = self._buffer[self._at :] + more, 0, not more

    def peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or self._is_last:
                return self._buffer[self._at : self._at + 1]
            self._read_more()

    def _expect(self, marks: str) -> str:
        if not (mark := self.peek()) or mark not in marks:
            raise self._invalid(f"Expecting {' or '.join(map(repr, marks))}", self._at)
        self._at += 1
        return mark

    def entries(self, closer: str) -> Iterator[None]:
        """Stops at each entry of a list or an object, for the caller to read it."""
        self._at += 1
        if self.peek() == closer:
            self._at += 1
            return
        yield
        while self._expect(f",{closer}") == ",":
            yield

    def value(self) -> Any:
        try:
            return self._value(LONGEST_ROW)
        except _TooLarge:
            raise self._file.too_long(f"the value at line {self._line(self._at):,}") from None

    def _value(self, largest: int) -> Any:
        self.peek()
        while True:
            safe_end = len(self._buffer) - _LONGEST_WORD
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
                if end < safe_end or self._is_last:
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                if self._is_last or error.pos < safe_end and "Unterminated" not in error.msg:
                    raise self._invalid(error.msg, error.pos) from error
            except ValueError as error:
                raise self._invalid("A number has too many digits", self._at) from error
            except RecursionError:
                raise self._too_deep() from None
            if len(self._buffer) - self._at > largest:
                raise _TooLarge
            self._read_more()

    def split(self, path: tuple[str, ...]) -> Any:
        """Yields the pieces of a large value, and returns the rest of it."""
        self._kept = self._kept if path else 0
        if (start := self.peek()) not in ("{", "["):
            return self._keep()
        try:
            return self._keep(_LARGEST_WHOLE_OBJECT)
        except _TooLarge:
            if len(path) > _DEEPEST_SPLIT:
                return self._keep()
        rest: Any = {} if start == "{" else []
        for _ in self.entries("}" if start == "{" else "]"):
            if len(rest) > _MOST_KEPT_MEMBERS:
                raise self._too_much()
            if start == "{":
                key = str(self.value())
                self._expect(":")
                rest[key] = yield from self.split((*path, key))
            elif self.peek() == "{":
                item: Any = [self.value()]
                for key in reversed(path):
                    item = {key: item}
                yield Piece(item)
            else:
                rest.append(self._keep())
        return rest

    def _keep(self, largest: int | None = None) -> Any:
        start = self._passed + self._at
        value = self._value(largest) if largest else self.value()
        self._kept += self._passed + self._at - start
        if self._kept > _MOST_KEPT_CHARACTERS:
            raise self._too_much()
        return value

    def _line(self, position: int) -> int:
        return self._lines + self._buffer.count("\n", 0, position) + 1

    def _invalid(self, reason: str, position: int) -> SkillSpanError:
        return SkillSpanError(
            f"{self._file.name} is not valid JSON ({reason.removesuffix(' at')} at line "
            f"{self._line(position):,}). Correct it, or if it has one posting per line, give "
            "--input-format jsonl to skip the bad ones."
        )

    def _too_deep(self) -> SkillSpanError:
        place = f"{self._file.name}, line {self._line(self._at):,}"
        return SkillSpanError(f"{place}: the JSON {TOO_DEEP}. Remove that field.")

    def _too_much(self) -> SkillSpanError:
        return SkillSpanError(
            f"{self._file.name} is one JSON object that is over the limit of "
            f"{_MOST_KEPT_MEMBERS:,} rows or {_MOST_KEPT_CHARACTERS:,} characters. Save it as JSON "
            'lines: in pandas, with to_json(orient="records", lines=True).'
        )
