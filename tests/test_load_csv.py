"""A file as people save it gives what the clean one gives, or a message whose advice works."""

import ast
import re
import tracemalloc
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnlab.datasets import PENGUINS_CSV, csv_file, load_csv, sheet, spellings
from knnlab.datasets.readings import Reading

CLEAN = "size,mass,kind\n1.5,1200,None\n-2.25,30,owl\n3,4.5,née\n"
X = pd.DataFrame({"size": [1.5, -2.25, 3], "mass": [1200, 30, 4.5]})
SEMICOLONS = CLEAN.replace(",", ";")
GERMAN = SEMICOLONS.replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)
RENTS = [650, 890, 1200, 980]


@pytest.fixture
def load(tmp_path):
    def load(content, target="kind", name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_csv(path, target, **options)

    return load


def column(cells, separator=","):
    """A file whose feature "a" has these cells, and whose target counts in sevens."""
    rows = (f'"{cell}"{separator}{7 * n % 11}' for n, cell in enumerate(cells))
    return f"a{separator}kind\n" + "\n".join(rows)


def assert_clean(loaded):
    assert loaded[0].equals(X)
    assert loaded[1].tolist() == ["None", "owl", "née"]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in [",", ";", "\t", "|", " ", " , "]),
        *(CLEAN.replace("\n", end) for end in ["\r\n", "\r", "\n\n", "\n,,\n", ",\n"]),
        "\ufeff" + CLEAN,
        CLEAN.replace(HEADER, ' Size, "MASS",Kind '),
        CLEAN.replace("size", '"size\n"'),
        CLEAN.replace("-", "−").strip(),
        GERMAN,
        GERMAN.replace("1200", "1.200"),
        GERMAN.replace("1200", "1\u202f200,00"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1'200"),
        CLEAN.replace("1200", "1.2E+03"),
        "Birds, by kind\n\n" + SEMICOLONS,
        "sep=;\n" + GERMAN,
        "kind,,\n" + CLEAN,
        "Sorted by,kind,\n# made in 2024\n" + CLEAN,
        f"{HEADER}\ncm,g,\n{BODY}",
        CLEAN.replace("owl\n", f"owl\n{HEADER}\n"),
        CLEAN.replace("owl\n", "owl\nSmall ones,,\n"),
        CLEAN + "2.25,1234.5,Total\n",
        CLEAN + "0.75,1234.5,TOTAL:\nSource: a survey, 2023\n",
        CLEAN + "0.8,411.5,Class average\n",
        CLEAN + "2024 survey\n",
        CLEAN + "2.25,1234.5,Yhteensä\n",
        CLEAN.replace("owl\n", "owl\n-0.75,1230,Total of these\n"),
        f"{HEADER}\n2.25,1234.5,Total\n{BODY}",
        CLEAN + "7,8,\n7,8,NA\n",
        CLEAN.replace("kind", "kind,planned"),
        CLEAN.replace("\n", ",,\n").replace("owl,,", "owl,,check this"),
        ",size,mass,kind\n0,1.5,1200,None\n1,-2.25,30,owl\n2,3,4.5,née\n",
        '"size" "mass" "kind"\n"1" 1.5 1200 "None"\n"2" -2.25 30 "owl"\n"3" 3 4.5 "née"\n',
        "size,mass,kind\nAda,1.5,1200,None\nBo,-2.25,30,owl\nCy,3,4.5,née\n",
        'note,size,mass,kind\n"big,\nvery",1.5,1200,None\n6" long,-2.25,30,owl\nok,3,4.5,née\n',
    ],
)
def test_ways_of_saving_give_the_clean_result(load, content):
    assert_clean(load(content, " KIND"))


@pytest.mark.parametrize(
    "cells, values",
    [
        (["$650", "890", "$1,200.50", "-$3", "($4.00)"], [650, 890, 1200.5, -3, -4]),
        (["650 €", "1.200,50 €", "-3,- €"], [650, 1200.5, -3]),
        (["EUR 5", "EUR 12,34,567"], [5, 1234567]),
        (["10%", "2.5 %", "0"], [10, 2.5, 0]),
        (["$(5.00)", "$ -", "$7.00"], [-5, 0, 7]),
        (["51kg", "52", "53", "54 kg"], [51, 52, 53, 54]),
        (["1.1834", "1.2051", "1.1999"], [1.1834, 1.2051, 1.1999]),
        (["01.1970", "02.1970"], [0, 31]),
        (["19700102T000000", "1970/01/03 1:00:00 PM GMT+1", "4 Jan 1970 0:00 EST"], [1, 2.5, 3]),
        (["18:30", "39:15"], [18.5, 39.25]),
        (["1 year", "36 years"], [1, 36]),
        (["0.125", "1.250", "2.375"], [0.125, 1.25, 2.375]),
        (["1.125", "1.250", "2.375"], [1.125, 1.25, 2.375]),
        (["14:30", "9:15 pm", "00:00:36"], [14.5, 21.25, 0.01]),
        (["1", "2", "3", "unknown", "-", "#DIV/0!", "5", "8"], [1, 2, 3, *[np.nan] * 3, 5, 8]),
    ],
)
def test_a_quantity_is_the_number_that_is_written(load, cells, values):
    assert load(column(cells))[0]["a"].tolist() == pytest.approx(values, nan_ok=True)


@settings(max_examples=200, derandomize=True, database=None)
@given(st.integers(-(10**12), 10**12), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_any_amount_is_read_back(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(".,", marks))
    assert spellings.number(text, ",." if marks[0] == "," else ".,") == (cents / 100, "")


@settings(max_examples=200, derandomize=True, database=None)
@given(st.lists(st.from_regex(r"-?[0-9]{1,4}([.,][0-9]{1,4})?(e-?[0-9]{1,3})?", fullmatch=True)))
def test_a_whole_column_is_read_as_its_cells_are(texts):
    one_by_one = [[Reading().value(text, style) for text in texts] for style in Reading().styles]
    np.testing.assert_array_equal(Reading().values(texts), one_by_one)


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y%m%d",
        "%d.%m.%Y",
        "%d.%m.%y",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d-%b-%y",
        "%d %B %Y",
        "%b %d, %Y",
        "%A, %B %d, %Y",
        "%Y-%m-%dT02:00:00+02:00",
        "%m/%d/%Y 12:00 AM",
        "%d. %b %Y 00:00",
    ],
)
@pytest.mark.parametrize("first", [date(1931, 5, 20), date(1994, 11, 2)])
def test_a_date_is_days_since_1970(load, spelling, first):
    days = [first + timedelta(431 * n) for n in range(24)]
    read = load(column([f"{day:{spelling}}" for day in days]))[0]["a"]
    assert read.tolist() == [(day - date(1970, 1, 1)).days for day in days]


def test_one_column_settles_how_the_others_are_written(load):
    text = "from;to;area;rent\n01/02/2024;13/02/2024;35,5;650\n03/04/2024;05/04/2024;48;1.200\n"
    features, rent = load(text, "rent")
    assert (features["to"] - features["from"]).tolist() == [12, 2]
    assert rent.tolist() == [650, 1200]


def advice(message):
    """Each option that the message spells out."""
    found = re.findall(r"(\w+)=(\[[^\]]*\]|\"[^\"]*\"|\w+)", message)
    return [(name, ast.literal_eval(value)) for name, value in found if value != "[...]"]


@pytest.mark.parametrize(
    "content, cause, outcomes",
    [
        (column(["650", "1.200"], ";"), "Line 3 has '1.200'", [[650, 1200], [650, 1.2]]),
        (column(["650", "1.200"]), "Line 3 has '1.200'", [[650, 1200], [650, 1.2]]),
        (column(["2,125", "1,200"], "\t"), "Line 2 has '2,125'", [[2125, 1200], [2.125, 1.2]]),
        ("a;b;kind\n650;1.5;x\n1.200;2;y\n", "Line 3", [[650, 1200], [650, 1.2]]),
        (column(["01.02.1970", "02.01.1970"]), "day from the month", [[31, 1], [1, 31]]),
        ("a,kind\n1,x\n2,y,a remark\n", "Line 3 has 3 cells", [[1, 2]]),
        ("a,kind\n1,1.5\n2,2.5\n3,l.5\n", "Line 4 has 'l.5'", [[1, 2], [1, 2, 3]]),
        ("a,kind\n1 kg,1\n2 kg,2\n4 kg,NA\n8 kg,9\n2 g,\n", "Line 6 has '2 g'", [[1, 2, 8]]),
        ("a,kind\n1,é\n2,x\n".encode("cp1252"), "not UTF-8", [[1, 2]]),
    ],
)
def test_ambiguity_names_its_cause_and_following_the_advice_works(load, content, cause, outcomes):
    with pytest.raises(ValueError, match=cause) as refusal:
        load(content)
    for (option, value), outcome in zip(advice(str(refusal.value)), outcomes, strict=False):
        assert load(content, **{option: value})[0]["a"].tolist() == outcome
    assert len(advice(str(refusal.value))) >= len(outcomes)


def test_a_file_with_no_header_loses_no_row(load):
    for content, target in [(BODY, "None"), (BODY, "kind"), ("35,650\n48,890\n", "650")]:
        with pytest.raises(ValueError, match=r"no header.*names="):
            load(content, target)
    with pytest.raises(ValueError, match="no header"):
        load("red,yes\nblue,no\nred,yes\n", "yes")
    assert_clean(load(BODY, names=["size", "mass", "kind"]))
    for header in ["2020,2021", "0,1", "place,2021"]:
        assert load(f"{header}\n35.5,650\n48,890\n", header[-4:].split(",")[-1])[1].size == 2


@pytest.mark.parametrize(
    "content, options",
    [
        (GERMAN.replace("1200", "1.200"), {"decimal": ",", "thousands": "."}),
        (CLEAN.replace("1200", "1_200"), {"thousands": "_"}),
        ('Birds "of a kind\n' + CLEAN, {"skiprows": 1}),
        (CLEAN + "\n1,2,sic\n", {"skipfooter": 2}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN + "7,,owl\n", {"drop_missing": True}),
        (CLEAN + "7,-999.0,owl\n8,1,\n", {"na_values": [-999], "drop_missing": True}),
        (CLEAN + "7,<5,owl\n", {"na_values": "<5", "drop_missing": True}),
        (",size,mass,kind\n0,1.5,1200,None\n1,-2.25,30,owl\n2,3,4.5,née\n", {"drop": "column 1"}),
    ],
)
def test_options(load, content, options):
    assert_clean(load(content, **options))


@pytest.mark.parametrize(
    "content, options, message",
    [
        (CLEAN, {"target": "colour"}, "no column 'colour'.*'size', 'mass', 'kind'"),
        ("Birds\n" + GERMAN, {"target": "colour"}, "'size', 'mass', 'kind'"),
        (CLEAN, {"drop": "age"}, "no feature 'age'"),
        (CLEAN, {"drop": ["size", "mass"]}, "no column besides"),
        (CLEAN, {"decimal": ",", "thousands": ","}, "two different marks"),
        (CLEAN, {"names": ["size", "kind"]}, "2 names, but the rows have 3"),
        (CLEAN, {"encoding": "klingon"}, "no encoding"),
        (CLEAN.replace(".", ","), {}, "decimal commas"),
        ("id,a,kind\n1,35,x,ok\n2,12,y,ok\n", {}, "heading is missing"),
        ("a,kind\n35,5,650\n12,5,890\n", {}, "decimal commas"),
        (CLEAN.replace("None", '"None'), {}, "quote.*line 2"),
        (CLEAN.replace("None", '"None').replace("née", 'née"'), {}, "quote.*line 2"),
        (column(["1.5", "2,5", "3.25", "4,75"]), {}, "not written as the other numbers"),
        (column(["13/01/2024", "01/14/2024", "15/01/2024"]), {}, "Line 3.*the other dates"),
        (column(["30.01.2024", "30.02.2024", "30.03.2024"]), {}, "Line 3 has '30.02.2024'"),
        (column(["$5", "$6", "€7", "$8"]), {}, "Line 4 has '€7'"),
        (CLEAN + "mass,size,kind\n1,2,owl\n", {}, "Line 5 repeats the header in another order"),
        ("a,kind,Kind\n1,2,3\n", {}, "two columns 'kind'"),
        ("a,kind\n1,\n2,NA\n", {}, "No rows are left"),
        ("a,kind\n", {}, "no rows"),
        ("", {}, "empty"),
        (CLEAN, {"name": "table.xlsx"}, "no .xlsx workbook"),
        (CLEAN, {"name": "table.ods"}, "Save it as .xlsx"),
    ],
)
def test_faults_are_named(load, content, options, message):
    with pytest.raises(ValueError, match=message):
        load(content, **options)


def test_a_missing_or_huge_file_is_refused(load, monkeypatch):
    with pytest.raises(ValueError, match="no file"):
        load_csv("nowhere.csv", "kind")
    monkeypatch.setattr(sheet, "MAX_MEGABYTES", 0)
    with pytest.raises(ValueError, match="random sample"):
        load(CLEAN)


@pytest.mark.parametrize("label", ["Total", "Total Recall", "average", "Note: late"])
def test_a_case_that_only_sounds_like_a_total_is_kept(load, label):
    rows = [f"{name},{n * n},{rent}" for n, (name, rent) in enumerate(zip(["x", label] * 2, RENTS))]
    assert load("brand,age,rent\n" + "\n".join(rows), "rent")[1].tolist() == RENTS
    assert len(load(CLEAN + "2.25,1234.5,Total\n", skipfooter=0)[1]) == 4


@pytest.mark.parametrize("name", ["Max", "Alien: Covenant", "Total Recall", "#4"])
def test_the_last_case_may_have_any_name(load, name):
    assert len(load(f"name,age,rent\nAda,1,650\nBo,2,890\nCy,4,1200\n{name},9,980", "rent")[1]) == 4


def test_categories_ignore_case_unless_taken_as_written(load):
    cells = ["Aa", "AA ", "Aa", "b", "", "b"]
    features = load(column(cells))[0]
    assert list(features) == ["a = Aa", "a = b"]
    assert features["a = Aa"].tolist() == pytest.approx([1, 1, 1, 0, np.nan, 0], nan_ok=True)
    assert list(load(column(cells), one_hot="a")[0]) == ["a = AA", "a = Aa", "a = b"]
    assert list(load(column(["0", "1", "2", "3+"] * 3))[0])[-1] == "a = 3+"
    assert load("a,kind\n1,Owl\n2,owl\n4,owl\n")[1].tolist() == ["owl"] * 3
    assert load("a,kind\n1,01\n2,1\n3,3+\n", text_target=True)[1].tolist() == ["01", "1", "3+"]
    assert load("a,kind\n1,NA\n2,EU\n", na_values=[""])[1].tolist() == ["NA", "EU"]


def test_the_account_tells_what_was_read_and_what_was_left_out(load, capsys):
    rows = [
        f"n{n};{'QZ ' * (n % 4 == 0)}{9000 + 37 * n};{n + 10}.03.2024;"
        f"1.{n:03},5 €;{'ab'[n % 2]};{n % 7}"
        for n in range(20)
    ]
    rows[3] = rows[3].replace("1.003,5 €", "?")
    features, _ = load("Flats\nname;code;let;rent;part;kind\n" + "\n".join(rows) + "\nTotal;;;;;57")
    assert list(features) == ["let", "rent", "part = a", "part = b"]
    assert " ".join(capsys.readouterr().out.split()) == (
        "table.csv: 20 rows. target kind (numbers) numbers rent ('1.000,5 €' is 1000.5) "
        "dates let (2024-03-10 to 2024-03-29, as days since 1970) categories part (a, b) "
        "missing 1 of rent ('?') left out line 1 (above the header); line 23 (totals or notes); "
        "name (text, with 20 values); code (numbers mixed with text, with 20 values)"
    )


def test_a_number_that_may_mean_missing_is_pointed_out(load, capsys):
    load(column([3, 5, -200, 8, -200, -200]))
    assert "-200 in a" in capsys.readouterr().out
    load(column([3, -5, -200, 8, 1, -200]))
    assert "check" not in capsys.readouterr().out


def test_the_penguins_need_no_options_and_take_the_documented_ones(capsys):
    features, y = load_csv(PENGUINS_CSV, "body_mass_g")
    assert features.shape == (342, 12) and y.dtype == "int64" and (features.dtypes == "f8").all()
    assert features["sex = male"].isna().sum() == 9
    features, y = load_csv(PENGUINS_CSV, "species", drop="island", one_hot="sex", drop_missing=True)
    assert "11 rows with missing values" in " ".join(capsys.readouterr().out.split())
    assert features.shape == (333, 7) and len(y) == 333
    features, y = load_csv(PENGUINS_CSV, "species", index_col="island")
    assert features.index[0] == y.index[0] == "Torgersen" and "island = Dream" not in features


def test_a_wide_category_takes_four_bytes_a_cell_and_is_never_copied(load, monkeypatch):
    monkeypatch.setattr(csv_file, "LARGE_TABLE", 10**6)
    text = column([f"c{n % 100}" for n in range(30_000)])
    tracemalloc.start()
    features, _ = load(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert features.shape == (30_000, 100) and peak < 2 * 4 * features.size
