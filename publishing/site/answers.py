"""Forms that judge an answer on the page. Every verdict in them comes from the exercise's check."""

import json
from html import escape
from itertools import product

from knnlab.exercises import EXERCISES, Number, Verdict, check
from publishing.course import Exercise, wish
from publishing.prose import inline_html

TYPING = (
    "Write a decimal with a point, and a large number with no commas. "
    "You may use + - * / ^, brackets, sqrt, exp, ln, e and pi."
)


def answer_form(exercise: Exercise) -> str | None:
    """None if the answer is a function or an example, which only Python can judge."""
    judge = EXERCISES[exercise.number]
    if exercise.options:
        fields, verdicts = _letters(exercise)
    elif isinstance(judge, Number):
        fields, verdicts = _numbers(judge)
    elif wish(exercise.cell, "menus", None):
        fields, verdicts = _menus(exercise)
    else:
        return None
    return (
        f'<form class="answer" aria-label="{exercise.name}" autocomplete="off">{fields}'
        f'<button class="action">Check</button><div role="status">{"".join(verdicts)}</div></form>'
    )


def _hidden(verdict: Verdict, **when: object) -> str:
    return f'<div hidden data-when="{escape(json.dumps(when))}">{verdict._repr_html_()}</div>'


def _letters(exercise: Exercise) -> tuple[str, list[str]]:
    fields = "".join(
        f'<label class="option"><input type="radio" name="letter" value="{letter}" required>'
        f"<span><b>({letter})</b> {inline_html(option)}</span></label>"
        for letter, option in exercise.options.items()
    )
    return fields, [_hidden(check(exercise.number, o), chosen=[o]) for o in exercise.options]


def _numbers(judge: Number) -> tuple[str, list[str]]:
    cases = list(judge.cases())
    size = len(cases[0].entries)
    label = "Your answer" if size == 1 else f"Your {size} numbers, with commas between"
    field = (
        f'<label>{label} <input name="typed" data-size="{size}" required autocapitalize="off">'
        '</label><output name="reading"></output>'
    )
    verdicts = [
        _hidden(verdict, near=list(zip(entries, values.tolist(), margins.tolist())))
        for entries, values, margins, verdict in cases
    ]
    unread = Verdict("unchecked", f"That could not be read as {judge.form}. {TYPING}")
    return field, [*verdicts, _hidden(unread)]


def _menus(exercise: Exercise) -> tuple[str, list[str]]:
    """A counterexample that is a number or two is picked from those that its cell offers."""
    menus = wish(exercise.cell, "menus", None)
    fields = "".join(
        f'<label><code>{name}</code> <select name="{name}" required><option></option>'
        + "".join(f"<option>{value}</option>" for value in values)
        + "</select></label>"
        for name, values in menus.items()
    )
    return fields, [
        _hidden(check(exercise.number, **dict(zip(menus, values))), chosen=[*map(str, values)])
        for values in product(*menus.values())
    ]
