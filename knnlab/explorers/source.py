"""Show the package's own code in a lesson."""

from collections.abc import Callable
from inspect import getsource
from itertools import groupby
from textwrap import dedent
from typing import Any

from IPython.display import Markdown, display


def show_source(*functions: Callable[..., Any]) -> None:
    """Display these functions or methods as they are written, under the names of their files."""
    parts = [
        f"# {module.replace('.', '/')}.py\n\n" + "\n".join(dedent(getsource(f)) for f in group)
        for module, group in groupby(functions, key=lambda f: f.__module__)
    ]
    display(Markdown("```python\n" + "\n".join(parts) + "```"))
