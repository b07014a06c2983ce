"""Find the rows of a table that are no cases: notes, repeated headers and totals."""

import re

import numpy as np

from knnlab.arrays import Column, Table
from knnlab.datasets.header import is_quantity
from knnlab.datasets.readings import plain

SUMS = r"(?:sub)?totals?|totale|totaal|sum|\w*summe|(?:ins)?gesamt|\w*ergebnis"
SUMMARY = re.compile(
    rf"(?:(?:\w+ )?(?:{SUMS}|average|mean|median|mittelwert|durchschnitt)|min|max|count|sd)"
    r"(?: ?\(.*\))?:?"
)
REMARK = re.compile(r"[*#]+ |\w[\w ]*:( |$)")
CREDIT = re.compile(r"(?:sources?|notes?|quellen?|stand|hinweis)\b")
FOOTER_ROWS = 20


def notes(cells: Table, missing: set[str]) -> Column:
    """Rows of mere words: with no number, and no category that another row has."""
    suspects = cells
    for name in cells:
        suspects = suspects[~suspects[name].map(is_quantity).astype(bool)]
    has_numbers = 2 * len(suspects) < len(cells)
    words = suspects.map(plain).map(lambda text: "" if text in missing else text)
    is_filled = words != ""
    recurs = words.apply(lambda column: column.map(_counts(cells[column.name])) > 1) & is_filled
    is_note = is_filled.any(axis=1) & ~recurs.any(axis=1)
    is_note &= has_numbers | (is_filled.sum(axis=1) == 1)
    is_header = (words == cells.columns).sum(axis=1) >= max(2, cells.shape[1] - 1)
    for line, row in words[is_note & ~is_header].iterrows():
        if len(row) > 1 and set(row) == set(cells.columns):
            raise ValueError(f"Line {line} repeats the header in another order. Split the file.")
    lone = cells.iloc[:, 0][(cells.iloc[:, 1:] == "").all(axis=1) & (cells.shape[1] > 2)]
    is_prose = lone.map(re.compile(r"[^\W\d]{4}").search).astype(bool)  # as in "2024 survey"
    return suspects.index[is_note | is_header].union(lone.index[is_prose])


def _counts(column: Column) -> Column:
    return column.value_counts().groupby(plain).sum()


def footer(cells: Table) -> Column:
    """The last rows, if each begins with a label such as "Total" or "Source:" that no case has."""
    labels: list[str] = []
    for _, row in cells.iloc[2:].iloc[: -FOOTER_ROWS - 1 : -1].iterrows():
        words = row[row.map(lambda text: bool(text) and not is_quantity(text))]
        if words.empty:
            break
        column = cells[words.index[0]]
        if (column == words.iloc[0]).sum() > 1 and not is_quantity(column.iloc[0]):
            break  # a category
        first, is_sparse = plain(row.iloc[0]), 2 * (row != "").sum() <= len(row)
        is_remark = REMARK.match(first) and (is_sparse or CREDIT.match(first))
        if not (is_remark or SUMMARY.fullmatch(plain(words.iloc[0]))):
            break
        labels.append(plain(words.iloc[0]))
    while labels[-1:] in (["max"], ["min"]) and not {"max", "min"} <= set(labels):
        labels.pop()  # those are people's names too
    return cells.index[len(cells) - len(labels) :]


def sums(cells: Table, numbers: Table) -> Column:
    """Rows whose numbers add up others: any labelled so, and the last even if it is not."""
    labels = cells.where(numbers.reindex(columns=cells.columns).isna(), "")
    says_so = re.compile(rf"\b(?:{SUMS})\b", re.IGNORECASE).search
    found = []
    for name in labels:
        column = labels[name]
        is_labelled = column.isin([text for text in column.unique() if says_so(text)])
        if is_labelled.any():
            running = numbers.mask(is_labelled, 0, axis=0).fillna(0).cumsum()
            own, so_far = numbers[is_labelled], running[is_labelled]
            since_the_last = so_far - so_far.shift(fill_value=0)
            is_sum = _near(own, since_the_last) | _near(own, running.iloc[-1])
            adds_up = is_sum.any(axis=1) & (2 * is_sum.sum(axis=1) >= own.count(axis=1))
            found += own.index[adds_up.groupby(column[is_labelled]).transform("all")].tolist()

    rest = numbers.drop(index=found)
    if len(rest) > 3 and _ends_in_totals(rest):
        found.append(rest.index[-1])
    return cells.index[cells.index.isin(found)]


def _ends_in_totals(numbers: Table) -> bool:
    last = numbers.iloc[-1].dropna()
    parts = numbers.iloc[:-1][last.index]
    is_sum = _near(last, parts.sum()) & ((parts.abs() > 0).sum() >= 3)
    return bool(is_sum.any() and (is_sum | _near(last, parts.mean())).mean() > 0.5)


def _near(given: Table, computed: Table) -> Table:
    """Equal, but for the rounding of the figures shown."""
    return (np.abs(given - computed) <= 1e-3 * np.abs(given)) & (given != 0)
