"""Run lessons from top to bottom and save their outputs: refresh_outputs.py LESSON.ipynb ..."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from knnlab.copies.editions import record
from knnlab.saving import keep_pictures_only


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook, record_timing=False, coalesce_streams=True, store_widget_state=False
    ).execute()
    keep_pictures_only(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        # On a slow machine, a line of progress leaves an empty output behind.
        cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    record(path.name, notebook)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
        print(f"refreshed {name}")
