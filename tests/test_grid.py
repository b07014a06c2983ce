"""Which frames are drawn for the site and the slides."""

import re
from math import prod

import nbformat
from lessons import LESSONS, ROOT

from knnlab.cli import lessons
from knnlab.explorers import knn_rule
from publishing import frames
from publishing.course import wish
from publishing.grid import grid, thinned


def named_in(text, explorer):
    """The (control, value) pairs that a text writes as "d=20", by a control's name or symbol."""
    plain = text.replace("{,}", "").replace("\\sigma", "σ").replace("\\lambda", "λ")
    for control in explorer.controls:
        words = re.findall(r"\w+", control.label)
        for symbol in {control.name, words[0], words[-1]}:
            for values in re.findall(
                rf"\b{symbol} ?(?:=|from) ?((?:\d[\d.]*(?:, | to )?)+)", plain
            ):
                numbers = (float(number) for number in re.findall(r"\d+(?:\.\d+)?", values))
                yield from ((control.name, n) for n in numbers if n in control.values)


def test_the_grid_holds_each_setting_that_the_prose_or_a_lecture_plan_names(monkeypatch):
    monkeypatch.setattr("publishing.grid._bytes_a_frame", lambda *_: 1)  # no room is left anyway
    plans, checked, missing = (ROOT / "docs/teaching.md").read_text(encoding="utf-8"), 0, []
    for lesson in lessons():
        cells = LESSONS[lesson.name].cells
        for cell in frames.explorer_cells(lesson):
            named = wish(cell, "named_values", {})
            kept = grid(frames.explorer_of(cell), named, most_frames=1).frames
            before, _, after = cells[cells.index(cell) - 1 :][:3]
            moves = re.findall(rf"`{type(kept.scene).__name__}`:([^|`]*)", plans)
            for name, value in named_in(
                " ".join([before.source, after.source, *moves]), kept.scene
            ):
                if value not in kept.stops[name]:
                    missing.append((type(kept.scene).__name__, name, value))
                checked += 1
    assert not missing, missing
    assert checked > 50


def test_an_explorer_whose_cell_needs_another_stays_a_picture(monkeypatch, tmp_path, capsys):
    notebook = nbformat.read(lessons()[0], 4)
    cell = notebook.cells[1]
    cell.source = cell.source.splitlines()[-1]  # without its import
    nbformat.write(notebook, lesson := tmp_path / "00-mine.ipynb")
    monkeypatch.setattr(frames, "lessons", lambda: [lesson])
    frames.draw(tmp_path / "frames")
    assert "does not run alone" in capsys.readouterr().out
    assert frames.player_html(lesson, cell, tmp_path / "frames", "frames") is None


def test_a_grid_fills_its_room_and_no_more():
    stops, samples = thinned(knn_rule.Vote(), {"x1": [0.77]}, most_frames=2000)
    assert 1600 < samples * prod(map(len, stops.values())) <= 2000
    assert {0.14, 0.35, 0.45, 0.77, 0.86} <= set(stops["x1"])
