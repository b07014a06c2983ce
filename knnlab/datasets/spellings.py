"""What one cell says, if it is a number, a date or a time. What it does not say is NaN."""

import re
from datetime import datetime, timedelta
from functools import cache
from math import isfinite, nan

CURRENCY = r"[A-Z]{0,2}[$£¥€₩₪₫₱₹₺₽]|AUD|CAD|CHF|CNY|EUR|GBP|INR|JPY|USD|Rs\.?"
EPOCH = datetime(1970, 1, 1)

_MONTH_NAMES = (
    "jan feb mar|mär|mrz apr may|mai jun jul aug sep oct|okt nov dec|dez".split()  # noqa: SIM905
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split("|")}
_CLOCK = (
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|[a-z]{2,3}t)?(?:(?P<sign>[-+])(?P<zone_hour>\d\d?):?(?P<zone_minute>\d\d)?)?"
)
_PARTS = {
    "Y": r"(?P<year>[12]\d{3})",
    "y": r"(?P<year>[12]\d{3}|\d\d)",
    "m": r"(?P<month>\d\d?)",
    "M": rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "_": r"(?:[-/]|[.,]? |\.)",
    "-": r"[-/]",
}
_CLEAR_ORDERS = ("Y_m_d", "Y_M_d", "d_M_y", "M_d_y", "Y-m", "m_Y", "M_Y", "M-y")
_COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:t0{6})?"
ORDERS = {"day first": "d_m_y", "month first": "m_d_y"}


@cache
def _number_pattern(marks: str) -> re.Pattern[str]:
    decimal, gap = re.escape(marks[0]), f"[{re.escape(marks[1:])} '’]"
    grouped = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+" + r"|[1-9]\d?(?:,\d\d)+,\d{3}" * (marks[1] == ",")
    return re.compile(
        rf"(?P<bracket>\()?(?P<sign>[-+−–])?(?:(?P<before>{CURRENCY}) ?(?P<late_sign>[-−])?)?"
        rf"(?={decimal}?\d)(?P<whole>{grouped}|\d*)(?:{decimal}(?P<fraction>\d*)[-–]?)?"
        r"(?P<power>[eE][-+]?\d+)? ?(?P<after>(?:[^\W\d_]|[%°$£¥€₩₪₫₱₹₺₽])[^\d()]{0,11})?"
        r"(?(bracket)\))"
    )


def number(text: str, marks: str) -> tuple[float, str]:
    """The number and its unit. `marks` is the decimal mark, and then the one between thousands."""
    if text[-1:] in ")-":  # accountants write $(5) for −$5, and $- for $0
        text = re.sub(rf"^({CURRENCY}) ?-$", r"\g<1>0", re.sub(rf"^({CURRENCY}) ?\(", r"(\1", text))
    if not (match := _number_pattern(marks).fullmatch(text)):
        return nan, ""
    bracket, sign, before, late_sign, whole, fraction, power, after = match.groups("")
    digits = whole if whole.isdigit() else re.sub(r"\D", "", whole)
    size = float(f"{digits}.{fraction}{power}")
    unit = before + (after.removesuffix("s") if len(after) > 3 else after)  # 1 year, 2 years
    is_negative = bracket or late_sign or sign not in "+"
    return (-size if is_negative else size) if isfinite(size) else nan, unit


@cache
def _date_patterns(order: str) -> list[re.Pattern[str]]:
    dates = ["".join(map(_PARTS.__getitem__, parts)) for parts in (ORDERS[order], *_CLEAR_ORDERS)]
    weekday = r"(?:(?:mo|tu|we|th|fr|sa|su|di|mi|do|so)[a-z]*\.?,? )?"
    return [re.compile(f"{weekday}{date}(?:(?:t|,? ){_CLOCK})?") for date in (*dates, _COMPACT)]


def _date_parts(text: str, order: str) -> dict[str, str] | None:
    matches = (pattern.fullmatch(text.lower()) for pattern in _date_patterns(order))
    return next((match.groupdict("") for match in matches if match), None)


def day(text: str, order: str, first_year: int) -> float:
    """Days since 1970. A year of two digits falls in the century that `first_year` begins."""
    if not (parts := _date_parts(text, order)):
        return nan
    year, month = int(parts["year"]), _MONTHS.get(parts["month"]) or int(parts["month"])
    year = year if year > 99 else first_year + (year - first_year) % 100
    try:
        return (datetime(year, month, int(parts.get("day", 1))) - EPOCH).days + _hours(parts) / 24
    except ValueError:
        return nan


def first_year(texts: list[str]) -> int:
    """Where the century of two-digit years begins: amid the longest run of years not used."""
    written = {parts["year"] for text in texts if (parts := _date_parts(text, "day first"))}
    years = sorted(int(year) for year in written if len(year) == 2) or [0]
    gap, last = max(
        (later - year, year) for year, later in zip(years, [*years[1:], years[0] + 100])
    )
    return (2000 if last < 50 else 1900) + last + (gap + 1) // 2 - 100


def hour(text: str, most: int) -> float:
    """Hours since midnight, or in general the count of the first unit: 18:30 is 18.5."""
    match = re.fullmatch(_CLOCK, text.lower())
    return _hours(match.groupdict("")) if match and int(match["hour"]) < most else nan


def _hours(parts: dict[str, str]) -> float:
    hour, minute, second, zone_hour, zone_minute = (
        float(parts[name] or 0) for name in ("hour", "minute", "second", "zone_hour", "zone_minute")
    )
    hour = hour % 12 + 12 * (parts["half"] == "pm") if parts["half"] else hour
    zone = (zone_hour + zone_minute / 60) * (-1 if parts["sign"] == "-" else 1)
    return hour + minute / 60 + second / 3600 - zone


def as_date(days: float) -> str:
    return f"{EPOCH + timedelta(days):%Y-%m-%d}"
