"""Show the package's own code in a lesson."""

from collections.abc import Callable
from inspect import getsource
from itertools import groupby
from textwrap import dedent
from typing import Any

from IPython.display import Markdown, display

# On a narrow screen, JupyterLab would otherwise break the lines in the middle of words.
SCROLLING = """<div style="overflow-x:auto"><div style="width:max-content;min-width:100%">

```python
{}```

</div></div>"""


def show_source(*functions: Callable[..., Any]) -> None:
    """Display these functions or methods as they are written, under the names of their files."""
    parts = [
        f"# {module.replace('.', '/')}.py\n\n" + "\n".join(dedent(getsource(f)) for f in group)
        for module, group in groupby(functions, key=lambda f: f.__module__)
    ]
    display(Markdown(SCROLLING.format("\n".join(parts))))
