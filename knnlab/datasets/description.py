"""A column's entries in the account of a file."""

from knnlab.arrays import Column
from knnlab.datasets import spellings
from knnlab.datasets.account import Account, listed, short, some
from knnlab.datasets.columns import TextColumn
from knnlab.datasets.readings import Reading


def describe(
    values: Column, column: TextColumn, reading: Reading, is_target: bool, account: Account
) -> None:
    name = short(column.name)
    if reading.kind == "category":
        levels = sorted(values.dropna().unique())
        heading, detail = "categories", some((short(level, 20) for level in levels), 3)
        if column.cells[values.dropna().index].nunique() > len(levels):
            detail += ", spelt in several ways"
    elif reading.kind == "date":
        span = f"{spellings.as_date(values.min())} to {spellings.as_date(values.max())}"
        heading, detail = "dates", f"{span}, as days since 1970"
    else:
        value = f"{reading.value(reading.example, reading.styles[0]):.12g}"
        is_plain = set(reading.example) <= set("0123456789-+.eE") and not reading.looks_decimal
        heading, detail = "numbers", "" if is_plain else f"{reading.example!r} is {value}"
        if _ends_in_a_code(values):
            account.add(
                "check", f"{values.min():.0f} in {name} (if it means missing, use na_values)"
            )
    if is_target:
        heading, detail = "target", detail or "numbers"
    account.add(heading, f"{name} ({detail})" if detail else name)
    if gaps := values.isna().sum():
        account.add("missing", f"{gaps:,} of {name}{why_missing(values, column, ' ({})')}")


def why_missing(values: Column, column: TextColumn, form: str) -> str:
    """The marks that were taken for gaps, if they are not just blanks."""
    marks = [text for text in column.cells[values.index[values.isna()]].unique() if text]
    return form.format(listed(marks)) if marks else ""


def _ends_in_a_code(values: Column) -> bool:
    """Whether the least value is like −999: whole, and far below all the others."""
    least = values.min()
    others = values[values > least]
    if not (least < 0 and least % 1 == 0 and others.nunique() > 2):
        return False
    return bool(least in (-999, -9999) or (others.min() >= 0 and (values == least).sum() > 2))
