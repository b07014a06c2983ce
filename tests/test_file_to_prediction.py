"""From a file that LibreOffice saved, in English and in German, to a prediction.

`tests/data/flats` holds one made-up table of 60 flats. `clean.csv` has its bare values. The others
are a formatted sheet of them, with a title, totals and a source, as LibreOffice Calc 7.4 saved it
under the locales en-US and de-DE.
"""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from knnlab import compare
from knnlab.datasets import load_csv

FLATS = Path(__file__).parent / "data/flats"
AS_TEXT = {"dtype": str, "keep_default_na": False}
BODY = {"skiprows": 2, "nrows": 60}
READ_BY_PANDAS = {
    "english.csv": [
        {},
        AS_TEXT,
        {"thousands": ",", "parse_dates": ["Let on"], "date_format": "%m/%d/%y"},
    ],
    "german.csv": [{"sep": ";"} | more for more in (AS_TEXT, {"decimal": ",", "thousands": "."})],
    "german-commas.csv": [AS_TEXT],
    "english.xlsx": [{}],
    "german.xlsx": [{}],
}


@pytest.fixture(scope="module")
def clean():
    X, y = load_csv(FLATS / "clean.csv", "rent")
    return X, y, compare(X, y)


@pytest.fixture(scope="module")
def german():
    return compare(*load_csv(FLATS / "german.csv", "rent", one_hot="floor"))


@pytest.mark.parametrize("name", READ_BY_PANDAS)
def test_a_saved_sheet_gives_the_clean_tables_predictions(name, clean):
    X, y = load_csv(FLATS / name, "Rent")
    read, scale = (pd.read_excel, 100) if name.endswith("xlsx") else (pd.read_csv, 1)
    # A workbook holds 0.05 where it shows 5%.
    pd.testing.assert_frame_equal(X.assign(fee=scale * X["fee"]), clean[0])
    assert y.equals(clean[1])
    result = compare(X, y)
    assert "id" not in result.features
    for options in READ_BY_PANDAS[name]:
        rows = read(FLATS / name, **BODY, **options)
        np.testing.assert_allclose(result.scaler.read(rows), X.drop(columns="id"))
        assert result.predict(rows, "k-NN") == pytest.approx(clean[2].predict(clean[0], "k-NN"))


FLAT = {"Area": "62,5", "Deposit": "1.800", "Fee": "5 %", "Let on": "04.03.24"}
FLAT |= {"Part": " NORTH", "Floor": "2", "Garage": "None"}


@pytest.mark.parametrize(
    "changes",
    [
        {"Area": 62.5, "Deposit": 1800, "Fee": 5, "Floor": 2.0},
        {"Fee": "5", "Let on": "2024-03-04"},
        {"Let on": date(2024, 3, 4), "Garage": np.nan},
        {"Let on": pd.Timestamp("2024-03-04"), "Remark": "ignored"},
    ],
)
def test_a_typed_row_is_read_as_the_file_was(german, changes):
    read = pd.Series(german.scaler.read(FLAT)[0], german.scaler.columns)
    assert read[["area", "deposit", "fee", "let on"]].tolist() == [62.5, 1800, 5, 19786]
    assert read[["part = North", "floor = 2", "garage = None"]].tolist() == [1, 1, 1]
    row = FLAT | changes
    for rows in (row, [row], pd.Series(row), {name: [cell] for name, cell in row.items()}):
        assert german.scaler.read(rows).tolist() == [read.tolist()]


@pytest.mark.parametrize("blank", ["", "NA", None, np.nan, pd.NA])
def test_a_gap_in_a_new_row_is_filled(german, blank):
    median = np.nanmedian(german.scaler.training[:, german.scaler.columns.index("area")])
    with_gap, filled = ({"Area": area, "Part": blank} for area in (blank, median))
    assert german.predict(FLAT | with_gap, "linear") == german.predict(FLAT | filled, "linear")


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"Deposit": 1.8}, "whole numbers such as.*dtype=str"),
        ({"Area": "62.5"}, "'62.5' in 'Area'.*such as"),
        ({"Area": "62 %"}, "not written as"),
        ({"Area": np.inf}, "inf"),
        ({"Let on": "03/24/2024"}, "the table's dates"),
        ({"Part": "West"}, "no part called 'West'. It had 'East', 'North', 'South'"),
    ],
)
def test_a_new_row_that_the_file_would_not_hold_is_refused(german, changes, message):
    with pytest.raises(ValueError, match=message):
        german.predict(FLAT | changes, "k-NN")


def test_what_the_file_left_open_is_not_guessed(tmp_path):
    (path := tmp_path / "whole.csv").write_text(
        "a;b\n" + "".join(f"{n * n};{n % 9}.5\n" for n in range(40)).replace(".5", "7")
    )
    result = compare(*load_csv(path, "b"))
    assert result.scaler.read({"a": "1,5"}).item() == 1.5
    with pytest.raises(ValueError, match="two ways"):
        result.predict({"a": "1.200"}, "k-NN")
    with pytest.raises(ValueError, match="no column 'a'"):
        result.predict({"c": 1}, "k-NN")


def test_a_blank_that_pandas_may_have_made_of_a_category_is_not_guessed(tmp_path):
    rows = (f"{['None', 'Brick', 'NA'][n % 3]},{n}.5\n" for n in range(40))
    (path := tmp_path / "walls.csv").write_text("wall,b\n" + "".join(rows))
    X, y = load_csv(path, "b")
    scaler = compare(X, y).scaler
    with pytest.raises(ValueError, match="keep_default_na=False"):
        scaler.read(pd.read_csv(path))
    np.testing.assert_array_equal(scaler.read(pd.read_csv(path, keep_default_na=False)), X)
