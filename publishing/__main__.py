"""python -m publishing site | slides | scripts"""

import sys

from publishing import assets, frames, site, slides

BUILD = assets.ROOT / "build"

if __name__ == "__main__":  # the processes that draw frames may import this file again
    match sys.argv[1:]:
        case ["scripts"]:
            assets.download(BUILD / "scripts")
        case ["site" | "slides" as what]:
            if not frames.are_current(BUILD / "frames"):
                print("Drawing the explorers' frames, which takes a few minutes.", flush=True)
                frames.draw(BUILD / "frames")
            form = site if what == "site" else slides
            form.build(BUILD / what, BUILD / "scripts", BUILD / "frames")
            print(f"The {what} can be opened from {BUILD / what}")
        case _:
            sys.exit(__doc__)
