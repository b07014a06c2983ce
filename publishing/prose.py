"""Take a lesson's Markdown apart, and turn it into HTML."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

STATEMENTS = "Definition|Fact|Lemma|Proposition|Theorem|Corollary"
STATEMENT = re.compile(rf"> \*\*((?:{STATEMENTS}) \d+\.\d+)")
MENTION = re.compile(rf"\b(?:{STATEMENTS}|[Ee]xercise|[Pp]roblem|Part)\s\d+\.\d+[a-z]?\b")
FOLD = re.compile(r"(?s)<details><summary>(.*?)</summary>\s*(.*?)\s*</details>")
CODE_BLOCK = re.compile(r"(?s)```\w*\n(.*?)\n?```")
VERBATIM = r"````.*?````|```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$"  # code and mathematics


def anchor(name: str) -> str:
    """theorem-2-8, for Theorem 2.8."""
    return re.sub(r"\W", "-", name.lower())


def folds(text: str) -> list[tuple[str, str]]:
    """The title and the text of each <details>."""
    return FOLD.findall(text)


def _split(text: str, at: str) -> list[str]:
    """Split where the pattern matches, but never inside code or mathematics."""
    masked = re.sub(VERBATIM, lambda found: "$" * len(found[0]), text, flags=re.S)
    cuts = [0, *(end for found in re.finditer(at, masked) for end in found.span()), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2]))
    return [piece for piece in pieces if piece]


def blocks(text: str) -> list[str]:
    """The paragraphs, lists, tables and quotations. A display stays with its sentence."""
    found: list[str] = []
    for block in _split(text, r"\n{2,}"):
        if found and (block.startswith("$$") or (found[-1].endswith("$$") and block[0].islower())):
            found[-1] += f"\n\n{block}"
        else:
            found.append(block)
    return found


def sentences(block: str) -> list[str]:
    """A list or a table counts as one."""
    if re.match(r"[-|>] |\d\. |```", block):
        return [block]
    return _split(block, r"(?:(?<=[.?!])|(?<=[.?!]\)))(?<!\.d\.)\s(?![a-z∎])|(?<=\.d\.) (?=[A-Z])")


def code_html(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter())


def _math(_: Any, tokens: Any, i: int, *__: Any) -> str:
    tex = escape(tokens[i].content)
    if tokens[i].type == "math_block":
        return rf'<div class="math">\[{tex}\]</div>'
    return rf'<span class="math">\({tex}\)</span>'


_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin)
_MARKDOWN.add_render_rule("math_inline", _math)
_MARKDOWN.add_render_rule("math_block", _math)
_MARKDOWN.add_render_rule("fence", lambda _, tokens, i, *__: code_html(tokens[i].content))


def html(text: str) -> str:
    return _MARKDOWN.render(text)


def inline_html(text: str) -> str:
    return _MARKDOWN.renderInline(text)
