"""Respell the TeX that pandoc would read otherwise than TeX does."""

import re

from publishing.prose import VERBATIM

RESPELLINGS = {
    # TeX takes one digit as an argument, and pandoc a whole number: \int_0^12x would run to 12.
    r"([_^]|\\sqrt)(\d)": r"\1{\2}",
    # pandoc magnifies a \big bracket, which thickens it. Typst can fit a tall one to its contents.
    r"\\Big(?=[(\[]|\\{|\\l)": r"\\left",
    r"\\Big(?=[)\]]|\\}|\\r)": r"\\right",
    r"\\big\b": "",
    # Typst leaves no gap between columns or after a line's opening +, and pads text by itself.
    r"&&": r"&&\\quad",
    r"(\{\}|&)\+": r"\1+\\;",
    r"\\text\{ ?([^}]*?) ?\}": r"\\text{\1}",
    r"'\^\{(\d)\}": r"^{\\prime \1}",  # pandoc would raise the power above the prime
}


def for_pandoc(markdown: str) -> str:
    def respelled(found: re.Match[str]) -> str:
        text = found[0]
        for old, new in RESPELLINGS.items() if text.startswith("$") else ():
            text = re.sub(old, new, text)
        return text

    return re.sub(VERBATIM, respelled, markdown, flags=re.S)
