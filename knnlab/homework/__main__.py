"""The command: python -m knnlab.homework make|mark."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from knnlab.homework.making import make
from knnlab.homework.reports import mark
from knnlab.homework.roster import read_roster
from knnlab.notices import say


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m knnlab.homework")
    commands = parser.add_subparsers(dest="command", required=True)
    making = commands.add_parser("make", help="write a notebook for each student")
    making.add_argument("homework", help="a lesson from 01 to 09, or a .py file of your own")
    making.add_argument("--roster", type=Path, required=True, help='a table with a column "id"')
    making.add_argument("--encoding", default="utf-8", help="the roster's, such as cp1252")
    making.add_argument("--out", type=Path, required=True, help="the folder for the set")
    marking = commands.add_parser("mark", help="mark the notebooks that came back")
    marking.add_argument("set", type=Path, help="the folder that make wrote")
    marking.add_argument("downloads", type=Path, help="the folder of submissions")
    marking.add_argument("--out", type=Path, required=True, help="the CSV file for the grades")
    options = parser.parse_args(arguments)

    try:
        if options.command == "make":
            lines = make(
                options.homework, read_roster(options.roster, options.encoding), options.out
            )
        else:
            lines = mark(options.set, options.downloads, options.out)
        for line in lines:
            say(line)
    except (ValueError, OSError) as error:
        sys.exit(f"knnlab.homework: {error}")


if __name__ == "__main__":
    main()
