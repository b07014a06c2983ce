"""What a browser would set badly, if left to itself."""

import re

_FORMULA = r'<span class="math[^"]*">[^<]*</span>'
_WITH_PUNCTUATION = re.compile(rf"(\(?)({_FORMULA})([.,;:?!)]+|-\w+|)")


def keep_punctuation(html: str) -> str:
    """A line may break beside a formula, which would leave a comma, "-NN" or ∎ on its own."""
    return _WITH_PUNCTUATION.sub(
        lambda found: (
            f'<span class="whole">{found[0]}</span>' if found[1] or found[3] else found[0]
        ),
        html.replace(" ∎", "\N{NO-BREAK SPACE}∎"),
    )
