"""How a lesson is worded for each medium, and cut into slides and lectures."""

import re
from pathlib import Path

import pytest
from lessons import LESSONS
from nbformat.v4 import new_markdown_cell

from publishing import course, prose, slides
from publishing.slides import lectures
from publishing.slides.cutting import cut

DECKS = slides.decks()
EVERY_SLIDE = [slide for name, deck in DECKS.items() if name[0].isdigit() for slide in deck]


def deck_of(text, **metadata):
    cells = [new_markdown_cell("# 13 · Mine"), new_markdown_cell(text, metadata=metadata)]
    return cut(course.Lesson(Path("13-mine.ipynb"), cells))[1:]


@pytest.mark.parametrize("medium, words", [("site", "A C D"), ("book", "A E")])
def test_a_passage_is_kept_for_its_own_medium(medium, words):
    text = "A<!-- notebook --> B<!-- end --><!-- screen --> C<!-- end -->"
    text += "<!-- site: D --><!-- book: E -->"
    assert course.worded(text, medium) == words


def test_no_mark_is_left_in_the_published_words():
    cells = [c for medium in ("site", "book") for n in course.read(medium) for c in n.cells]
    assert [cell.source for cell in cells if "<!--" in cell.source] == []


def test_a_sentence_keeps_its_formulas_and_abbreviations():
    text = "Let $a. B$ be i.i.d. $U$. They are i.i.d. So\n\n$$x.$$\n\n"
    text += "where `a. B` is 0.5. (Why?) Done. ∎"
    (block,) = prose.blocks(text)
    assert prose.sentences(block) == [
        "Let $a. B$ be i.i.d. $U$.",
        "They are i.i.d.",
        "So\n\n$$x.$$\n\nwhere `a. B` is 0.5.",
        "(Why?)",
        "Done. ∎",
    ]


def test_a_statement_and_its_proof_get_slides_and_the_prose_goes_to_the_notes():
    statement, proof = deck_of("First.\n\n> **Lemma 13.1.** A.\n\nIn words.\n\n*Proof.* Clear. ∎")
    assert (statement.text, statement.notes) == (["> **Lemma 13.1.** A."], ["First.", "In words."])
    assert (proof.heading, proof.text) == ("Lemma 13.1 · Proof", ["Clear. ∎"])


def test_an_exercise_whose_check_is_not_in_the_package_stays_prose():
    assert deck_of("### Exercise 13.1 · predict\n\nWhich?\n\n- **(a)** This.") == []


def test_a_cells_metadata_picks_sentences_or_shows_or_hides_it_whole():
    text = "One. Two.\n\nThree."
    assert [s.text for s in deck_of(text, knnlab={"on_slides": [["Two", "Th"]]})] == [
        ["Two.", "Three."]
    ]
    assert [s.text for s in deck_of(text, slideshow={"slide_type": "slide"})] == [
        ["One. Two.", "Three."]
    ]
    assert deck_of("> **Lemma 13.1.** A.", slideshow={"slide_type": "notes"}) == []
    with pytest.raises(ValueError, match="begins 'T', but there are 2"):
        deck_of(text, knnlab={"on_slides": [["T"]]})


@pytest.mark.parametrize("lesson", course.read("site"), ids=LESSONS)
def test_a_deck_loses_none_of_its_lessons_prose_and_asks_each_explorers_question(lesson):
    deck = cut(lesson)
    kept = " ".join(text for slide in deck for text in (*slide.text, *slide.notes)).lower()
    for cell in lesson.parts():
        if (
            isinstance(cell, course.Exercise)
            or cell.cell_type == "code"
            or "slideshow" in cell.metadata
        ):
            continue
        text = re.sub(
            r"(?m)^#.*|\*Proof[^*]*\*|\*\*Before you[^*]*\*\*|<[/a-z].*>", "", cell.source
        )
        assert [word for word in text.lower().split() if word not in kept] == []
    explorers = [slide for slide in deck if slide.kind == "explorer"]
    assert len(explorers) == sum(bool(course.explorer_name(cell)) for cell in lesson.cells)
    assert all("?" in slide.text[0] or "Name a winner" in slide.text[0] for slide in explorers)


@pytest.mark.parametrize("plan", lectures.read_plans(), ids=lambda plan: plan.file)
def test_a_lectures_deck_follows_its_plan(plan):
    minutes = [int(end) for row in plan.rows for end in row.minutes.split("-")]
    assert minutes[0] == 0 and minutes[1:-1:2] == minutes[2::2] and minutes[-1] == 90
    deck = DECKS[plan.file]
    moves = [name for row in plan.rows for name in re.findall(r"`(\w+)`", row.move)]
    assert [slide.name for slide in deck if slide.kind == "explorer"] == moves
    assert [slide.text[0] for slide in deck if slide.kind == "ask"] == [r.ask for r in plan.rows]
    assert len(deck) < 80
    stated = [slide.text[0] for slide in deck if slide.kind == "statement"]
    assert set(prose.MENTION.findall(" ".join(stated))) <= {slide.name for slide in deck}


def test_a_plan_gets_a_proof_only_if_it_asks_and_is_told_of_a_slide_that_is_not_there():
    def kinds(wanted):
        plan = lectures.Plan("Mine", "", [lectures.Row("0-90", "A topic", wanted, "", "Why?")], [])
        return [slide.kind for slide in lectures.deck(plan, EVERY_SLIDE)][2:]

    assert kinds("Theorem 2.8") == ["statement"]
    assert kinds("Theorem 2.8 with proof") == ["statement", "steps"]
    with pytest.raises(ValueError, match=r"Theorem 5\.10 with proof"):
        kinds("Theorem 5.10 with proof")
