"""A comparison as paragraphs and tables, in plain text or in HTML."""

from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from knnlab.datasets.account import WIDTH, short, some
from knnlab.practice.cautions import has_copies
from knnlab.practice.fitting import METHODS

if TYPE_CHECKING:
    from knnlab.practice.report import Comparison

SHOWN_PARAMETERS = ("k", "bandwidth", "lam", "min_leaf", "max_features", "alpha")
MOST_TABULATED, MOST_SHUFFLED, MOST_NAMED = 12, 150, 5
CELL = "text-align:left;white-space:nowrap;padding:.25em 1.2em .25em .4em"

Block = str | list[list[Any]]  # a paragraph, or a table's rows with its headings first


def as_text(result: "Comparison") -> str:
    def lines(block: Block) -> str:
        if isinstance(block, str):
            return fill(block, WIDTH, break_on_hyphens=False)
        widths = [max(len(str(cell)) for cell in column) for column in zip(*block)]
        padded = ([str(cell).ljust(width) for cell, width in zip(row, widths)] for row in block)
        return "\n".join("   ".join(row).rstrip() for row in padded)

    return "\n\n".join(map(lines, _blocks(result)))


def as_html(result: "Comparison") -> str:
    """On a phone its paragraphs wrap and its tables scroll. A $ in a name starts no formula."""

    def cells(row: list[Any], tag: str) -> str:
        inner = (f'<{tag} style="{CELL}">{escape(str(cell))}</{tag}>' for cell in row)
        return f"<tr>{''.join(inner)}</tr>"

    def markup(block: Block) -> str:
        if isinstance(block, str):
            return f'<p style="margin:.6em 0">{escape(block)}</p>'
        body = "\n".join(cells(row, "td") for row in block[1:])
        table = f"<thead>{cells(block[0], 'th')}</thead><tbody>\n{body}</tbody>"
        return f'<div style="overflow-x:auto"><table style="margin:0">{table}</table></div>'

    inner = "\n".join(map(markup, _blocks(result)))
    return f'<div class="tex2jax_ignore mathjax_ignore" style="min-width:0">{inner}</div>'


def _blocks(result: "Comparison") -> list[Block]:
    return [
        f"Predicting {short(result.target)} from {some(map(short, result.features), 12)}.",
        f"{'Classification' if result.is_classification else 'Regression'}, judged by "
        f"{result.measure}. {len(result.scaler.training):,} rows to learn from, and "
        f"{len(result.y):,} held out{result.split.told}.",
        _errors(result),
        _verdict(result),
        *(_classes(result) if result.is_classification else []),
        *_importance(result),
        *(f"Note: {note}" for note in result.notes),
    ]


def _errors(result: "Comparison") -> Block:
    best = min(result.predictions, key=lambda method: float(result.losses(method).mean()))
    is_split = has_copies(result.is_new) and int(result.is_new.sum()) > 1

    def row(method: str) -> list[Any]:
        is_same = np.array_equal(result.predictions[method], result.predictions[best])
        behind = "" if method == best else "same answers" if is_same else result.gap(method, best)
        on_new = [result.error(method, new_only=True)] if is_split else []
        return [short(method), result.error(method), behind, *on_new, _choice(result, method)]

    headings = ["method", "error", "behind the best", *["on new inputs"] * is_split, "chosen"]
    return [headings, *map(row, result.predictions)]


def _choice(result: "Comparison", method: str) -> str:
    if method not in result.models:
        return "the most common class" if result.is_classification else "the mean"
    if method not in METHODS:
        return "as given"
    model = result.models[method]
    chosen = vars(model[-1] if hasattr(model, "steps") else model)
    if method == "logistic" and "alpha" not in chosen:  # scikit-learn before 1.10
        chosen = {"alpha": 1 / chosen["C"]}
    return ", ".join(f"{name} = {chosen[name]}" for name in chosen if name in SHOWN_PARAMETERS)


def _verdict(result: "Comparison") -> str:
    best, reason = result.best, result.why_not_to_rank

    def is_behind(method: str) -> bool:
        gap = result.gap(method, best)
        return bool(gap.mean > 2 * gap.se)

    sentences = [f"The table is {reason}."] if reason else []
    if not is_behind("baseline"):
        sentences.append("No method is clearly better than the baseline.")
    elif not reason:
        close = [short(name) for name in result.models if name != best and not is_behind(name)]
        sentences.append(f"Least error: {short(best)}.")
        sentences.append(
            f"Too close to tell from it: {some(close, 9)}." if close else "Its lead is clear."
        )
    return " ".join(sentences)


def _classes(result: "Comparison") -> list[Block]:
    counts, recalls = result.confusion(result.best), result.recall(result.best)
    names = heads = [short(label, 60) for label in counts.index]
    if len("".join(names)) > 40 or len(set(names)) < len(names):
        heads = [f"({n})" for n in range(1, len(names) + 1)]
        names = [f"{number} {name}" for number, name in zip(heads, names)]
    is_whole = len(names) <= MOST_TABULATED
    rows = [
        [
            name,
            *(row if is_whole else []),
            f"{share:.0%} of {row.sum():,}" if row.any() else "none held out",
        ]
        for name, row, share in zip(names, counts.to_numpy(), recalls)
    ]
    title = (
        f"Confusion table: what {short(result.best)} took each class for, and its recall."
        if is_whole
        else f"Each class's recall, by {short(result.best)}."
    )
    return [title, [["true class", *heads * is_whole, "recall"], *rows]]


def _importance(result: "Comparison") -> list[Block]:
    if not 1 < len(result.features) <= MOST_SHUFFLED:
        return []
    rises = result.importance(result.best).items()
    clear = [[short(name), rise] for name, rise in rises if rise.mean > 2 * rise.se]
    if not clear:
        return [f"No one feature clearly matters to {short(result.best)}."]
    how_many = f", {MOST_NAMED} of {len(clear)}" * (len(clear) > MOST_NAMED)
    return [
        f"The features that clearly matter to {short(result.best)}{how_many}:",
        [["feature", "rise in error if shuffled"], *clear[:MOST_NAMED]],
    ]
