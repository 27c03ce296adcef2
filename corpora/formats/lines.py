"""A text's lines, for the formats that hold one row a line."""


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, trimmed."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [(number, line) for number, line in enumerate(map(str.strip, lines), start=1) if line]
