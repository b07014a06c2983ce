"""What every committed lesson must be like. nbval checks that its outputs are current."""

import re

import pytest
from lessons import LESSONS, ROOT

from knnlab.cli import lessons
from knnlab.saving import EXPLORER_MARK, WIDGET_VIEW
from publishing.frames import explorer_cells, explorer_of

STATEMENT = r"(?:Definition|Fact|Lemma|Proposition|Theorem|Corollary) \d+\.\d+"


def prose(lesson):
    return "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("name", LESSONS)
def test_saved_outputs_are_pictures_with_alt_text_and_no_widgets(name):
    code = [cell for cell in LESSONS[name].cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in LESSONS[name].metadata
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert not [o for o in outputs if o.get("data") == {}]
    assert not [o for o in outputs if WIDGET_VIEW in o.get("data", {})]
    pictures = [o.data for o in outputs if "image/png" in o.get("data", {})]
    assert pictures
    assert all(re.search(r'alt="[^"]{20,}', picture["text/html"]) for picture in pictures)


@pytest.mark.parametrize("name", LESSONS)
def test_links_lead_somewhere_and_each_lesson_links_to_the_next(name):
    links = re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))\)", prose(LESSONS[name]))
    assert all((ROOT / "notebooks" / link).exists() for link in links)
    for following in [other for other in LESSONS if other > name][:1]:
        assert following in LESSONS[name].cells[-1].source


@pytest.mark.parametrize("lesson", lessons(), ids=LESSONS)
def test_an_explorers_cell_runs_alone(lesson):
    for cell in explorer_cells(lesson):
        assert type(explorer_of(cell)).__name__ == cell.outputs[0].metadata[EXPLORER_MARK]


def test_the_manuals_links_and_citations_lead_somewhere():
    stated = set(re.findall(rf"> \*\*({STATEMENT})", "\n".join(map(prose, LESSONS.values()))))
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", text)
        assert [link for link in links if not (page.parent / link).exists()] == [], page.name
        assert set(re.findall(STATEMENT, text)) <= stated, page.name


def test_the_manuals_formulas_survive_githubs_markdown():
    """It takes a backslash before punctuation for an escape, even between dollars."""
    text = "\n".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    formulas = re.findall(r"\$[^$\n]+\$", text)
    assert len(formulas) > 100
    assert [formula for formula in formulas if re.search(r"\\[^a-zA-Z ]", formula)] == []


@pytest.mark.parametrize("name", list(LESSONS)[1:])
def test_each_lesson_shows_source_that_is_in_the_file_it_names(name):
    outputs = [output for cell in LESSONS[name].cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("data", {}).get("text/markdown", "") for output in outputs)
    parts = re.findall(r"# (knnlab/\S+\.py)\n(.*?)(?=# knnlab/|```)", shown, re.S)
    assert parts
    for path, code in parts:
        source = (ROOT / path).read_text(encoding="utf-8")
        assert all(line.strip() in source for line in code.splitlines())


@pytest.mark.parametrize("name", LESSONS)
def test_a_statements_formula_is_on_one_line(name):
    """JupyterLab would take the > that begins each further line for part of the formula."""
    displays = re.findall(r"(?s)\$\$.*?\$\$", prose(LESSONS[name]))
    assert [display for display in displays if "\n>" in display] == []


def test_the_course_map_lists_every_lesson():
    first, *others = LESSONS
    assert [name for name in others if f"]({name})" not in prose(LESSONS[first])] == []


def test_every_cited_statement_is_stated_once():
    course = "\n".join(map(prose, LESSONS.values()))
    stated = re.findall(rf"> \*\*({STATEMENT})", course)
    assert len({statement.split()[1] for statement in stated}) == len(stated)
    assert set(re.findall(STATEMENT + r"(?!\d| in Shalev)", course)) == set(stated)


def test_every_result_is_marked_as_proved_or_quoted():
    course = "\n".join(map(prose, LESSONS.values()))
    results = re.findall(r"> \*\*(?:Lemma|Proposition|Theorem|Corollary).*", course)
    assert results
    assert [line for line in results if not re.search(r"\(\*(proved here|quoted)", line)] == []


def test_at_most_three_numbered_results_are_quoted_and_further_reading_names_each():
    quoted = []
    for lesson in LESSONS.values():
        text, reading = prose(lesson).split("## Further reading")
        here = re.findall(rf"> \*\*({STATEMENT})[^(]*\([^)]*\*quoted\*", text)
        assert [name for name in here if name not in reading] == []
        quoted += here
    assert 0 < len(quoted) <= 3
