"""Cut a CSV file or a workbook into rows of text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from knnlab.datasets.readings import plain, tidy

MAX_MEGABYTES = 100
SEPARATORS = "\t;|, "  # of two that fit equally well, the first is the less likely to be chance
LINES_SEARCHED = 200  # for the separator and the header

Row = tuple[str, ...]


class Sheet(NamedTuple):
    """The rows that are not empty, by the number of their first line."""

    rows: dict[int, Row]
    separator: str  # a workbook has none
    is_quoted: bool = False  # whether the last row's first cell is


def read_sheet(path: Path, target: str, encoding: str, skiprows: int, skipfooter: int) -> Sheet:
    if not path.is_file():
        raise ValueError(f"There is no file {path.resolve()}. Check its name and folder.")
    _require_small(path, path.stat().st_size)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f'{path.suffix} files cannot be read. Save it as .xlsx or as "CSV UTF-8".')
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        rows = {n: row for n, row in enumerate(_workbook_rows(path), 1) if any(row)}
        last = max(rows, default=0) - skipfooter
        return Sheet({n: row for n, row in rows.items() if skiprows < n <= last}, "")

    lines = _text(path, encoding).removesuffix("\n").split("\n")
    lines = lines[skiprows : max(0, len(lines) - skipfooter)]
    separator = max(SEPARATORS, key=lambda mark: _fit(lines, mark, target))
    rows = {}
    for start, end, row in _records(lines, separator):
        if end > start + 1 and _swallows_rows(lines[start:end], separator, len(row)):
            raise _stray_quote(skiprows + start + 1)
        if any(row):
            rows[skiprows + start + 1] = row
    return Sheet(rows, separator, bool(rows) and lines[max(rows) - skiprows - 1].startswith('"'))


def _require_small(path: Path, size: int) -> None:
    if size > 1e6 * MAX_MEGABYTES:
        raise ValueError(
            f"{path.name} holds {size / 1e6:,.0f} MB, and the limit is {MAX_MEGABYTES} MB. "
            "Save a random sample of its rows, and load that."
        )


def _text(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(
            f'{path.name} is not {encoding.upper()} text. Save it as "CSV UTF-8", or pass its '
            'encoding, such as encoding="cp1252" or encoding="utf-16".'
        ) from None
    except LookupError:
        raise ValueError(f'There is no encoding {encoding!r}. Try "cp1252" or "utf-16".') from None


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, int, Row]]:
    """Each row, after the slice of lines that it takes up."""
    ended = (line.strip(" ") + "\n" for line in lines)
    reader, start = csv.reader(ended, delimiter=separator, skipinitialspace=True), 0
    try:
        for row in reader:
            yield start, reader.line_num, tuple(map(tidy, row))
            start = reader.line_num
    except csv.Error:  # a cell of over 131,072 characters
        raise _stray_quote(start + 1) from None


def _fit(lines: list[str], separator: str, target: str) -> tuple[bool, int]:
    """Whether it makes the target a heading, and how many rows it cuts to one width."""
    alone = (next(_records([line[:100_000]], separator))[2] for line in lines[:LINES_SEARCHED])
    rows = [row for row in alone if len(row) > 1]
    is_heading = separator != " " and any(target in map(plain, row) for row in rows)
    return is_heading, max(Counter(map(len, rows)).values(), default=0)


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a cell of several lines is badly closed, or its lines are rows by themselves."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    rows = [cells for line in lines if len(cells := line.split(separator)) == width]
    is_number = re.compile(r"\W*\d[\d\W]*").fullmatch
    return len(rows) > 1 and any(sum(map(bool, map(is_number, c))) > 1 for c in zip(*rows))


def _stray_quote(line: int) -> ValueError:
    return ValueError(
        f'A quote (") that opens on line {line} swallows the lines after it. Remove it, or close '
        "it at the end of its cell."
    )


def _workbook_rows(path: Path) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            _require_small(path, sum(part.file_size for part in archive.infolist()))
        with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
            sheet = workbook.worksheets[0]
            sheet.reset_dimensions()  # those that the file states can be far too large
            for row in sheet.values:
                yield tuple(map(_cell_text, row))
    except (BadZipFile, KeyError, SyntaxError):
        raise ValueError(
            f"{path.name} is no .xlsx workbook, or is damaged or locked by a password. "
            'Save it again, as .xlsx or as "CSV UTF-8".'
        ) from None


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:.15g}")  # 1.2340 cannot mean 1,234
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else tidy(value)
