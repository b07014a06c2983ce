"""The book's text: the lessons' Markdown, among calls to the functions of style.typ."""

import json
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from publishing import prose
from publishing.book.bibliography import works
from publishing.book.formulas import for_pandoc
from publishing.book.pictures import Picture, Pictures
from publishing.course import Exercise, Lesson, explorer_name, shown
from publishing.prose import CODE_BLOCK, MENTION, VERBATIM, anchor

ONE_LINE = 60  # letters


def manuscript(lessons: list[Lesson], pictures: Pictures) -> str:
    exercises = {
        lesson.number: [part for part in lesson.parts() if isinstance(part, Exercise)]
        for lesson in lessons
    }
    pieces = [
        _typst('#import "style.typ": *'),
        *(piece for lesson in lessons for piece in _chapter(lesson, pictures)),
        *_at_the_back("Hints", lessons, exercises),
        *_at_the_back("Solutions", lessons, exercises),
        _typst('#chapter(none, "Bibliography", "bibliography")'),
    ]
    for work, citing in works(lessons).items():
        where = ", ".join(f"[{lesson.number}]({lesson.path.name})" for lesson in citing)
        pieces.append(_call("work", body=f"{work}. Lesson{'s' * (len(citing) > 1)} {where}."))
    return _linked(for_pandoc("\n\n".join(pieces)))


def _typst(code: str) -> str:
    return f"````{{=typst}}\n{code}\n````"


def _call(function: str, *arguments: str | float, body: str | None = None) -> str:
    call = f"#{function}({', '.join(json.dumps(a, ensure_ascii=False) for a in arguments)})"
    return _typst(call) if body is None else f"{_typst(call + '[')}\n\n{body}\n\n{_typst(']')}"


def _linked(text: str) -> str:
    targets = set(re.findall(r'#(?:statement|exercise|target)\(.*"([\w-]+)"\)', text))

    def link(found: re.Match[str]) -> str:
        if (name := found["name"]) and anchor(name) in targets:
            return f"[{name.replace(' ', '&nbsp;')}](#{anchor(name)})"
        return found[0]

    # A statement's own title and a heading are passed over, with the code and the formulas.
    passed_over = rf"{VERBATIM}|^\*\*{MENTION.pattern}|^#+ [^\n]*"
    text = re.sub(rf"{passed_over}|(?P<name>{MENTION.pattern})", link, text, flags=re.S | re.M)
    text = text.replace(" ∎", "&nbsp;∎")
    return re.sub(r"\]\((\d\d)-[\w-]+\.ipynb\)", r"](#lesson-\1)", text)


def _chapter(lesson: Lesson, pictures: Pictures) -> Iterator[str]:
    yield _call("chapter", lesson.number, lesson.title, f"lesson-{lesson.number}")
    for part in lesson.parts():
        if isinstance(part, Exercise):
            # The cell names the arguments of the answer, if it has any.
            needs_cell = not re.search(r'check\("[^"]*", [][., ]+\)', part.cell.source)
            cell = f"\n\n```python\n{part.cell.source}\n```" * needs_cell
            question = part.stem + "".join(
                "\n\n" + _call("option", letter, body=text) for letter, text in part.options.items()
            )
            yield _call("exercise", part.name, part.kind, anchor(part.name), body=question + cell)
        elif part.cell_type == "markdown":
            yield from _prose(part.source)
        else:
            yield from _code(part, pictures.get((lesson.number, part.id), []))


def _prose(text: str) -> Iterator[str]:
    if fold := prose.FOLD.fullmatch(text):
        yield _call(
            "aside", body="\n\n".join([_call("leading", body=f"**{fold[1]}**"), *_prose(fold[2])])
        )
        return
    for block in prose.blocks(text):
        if statement := prose.STATEMENT.match(block):
            yield _call("statement", anchor(statement[1]), body=re.sub(r"(?m)^> ?", "", block))
        elif problem := re.match(r"### (Problem [\d.]+)", block):
            yield f"{block}\n\n{_call('target', anchor(problem[1]))}"
        elif question := re.match(r"\*\*Before you [^*]*\*\*", block):
            yield _call("leading", body=f"**Before you look:**{block[question.end() :]}")
        elif block.startswith("**Notice**") and len(block) < ONE_LINE:  # a list follows
            yield _call("leading", body=block)
        elif not block.startswith("# "):
            yield block


def _code(cell: NotebookNode, pictures: list[Picture]) -> Iterator[str]:
    if not explorer_name(cell):
        code = f"```python\n{cell.source}\n```"
        yield _call("leading", body=code) if cell.outputs else code
    for output in cell.outputs:
        kind, content = shown(output, "image/png", "text/markdown")
        if kind == "text/markdown":
            yield from (found[0] for found in CODE_BLOCK.finditer(content))
        elif kind == "text/plain":
            yield _call("printed", content.rstrip())
    for file, _, inches, *words in pictures:
        yield _call("picture", file, inches, *words)


def _at_the_back(
    title: str, lessons: list[Lesson], exercises: dict[str, list[Exercise]]
) -> Iterator[str]:
    yield _typst(f'#chapter(none, "{title}", "{title.lower()}")')
    for lesson in lessons:
        yield _call("group", f"{lesson.number} · {lesson.title}")
        for exercise in exercises[lesson.number]:
            hints = "\n".join(f"{n}. {hint}" for n, hint in enumerate(exercise.hints, 1))
            body = hints if title == "Hints" else exercise.solution
            yield _call("answer", title.lower(), exercise.name, anchor(exercise.name), body=body)
