"""An explorer: a scene that can be shown in a notebook, or saved."""

from pathlib import Path

from knnlab.explorers.engine.live import LiveExplorer
from knnlab.explorers.engine.scene import Scene

FORMATS = (".pdf", ".svg", ".png")


class Explorer(Scene):
    """Subclass this, list the `controls`, and write `setup` and `draw`.

    `setup` makes the panels and draws what never changes. `draw` receives each control's value
    by name, adds ordinary matplotlib marks, and returns the caption; the engine takes those marks
    off again before the next frame. The legend lists the labelled marks of the first frame.
    """

    def show(self) -> None:
        """Display the explorer: live beside a kernel, and a picture in the saved notebook."""
        LiveExplorer(self).display()

    def save(self, path: str | Path) -> None:
        """Write the picture, as its controls now stand, to a .pdf, .svg or .png file.

        If the explorer has a `button`, its work is done first.
        """
        file = Path(path).expanduser()
        if file.suffix.lower() not in FORMATS:
            raise ValueError(f"Cannot save {file.name!r}: end its name in .pdf, .svg or .png.")
        self.finish_work(self.values)
        self.canvas.figure.savefig(file)
