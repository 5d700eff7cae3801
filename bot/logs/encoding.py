"""Which of UTF-8, UTF-16 and UTF-32 a file is in."""

from collections import Counter
from json import detect_encoding


def encoding_of(data: bytes) -> str:
    """A codec's name, with or without a BOM. Anything that is not clearly wider counts as UTF-8."""
    encoding, head = detect_encoding(data), data[:4096]
    if encoding in ("utf-8-sig", "utf-16", "utf-32") or b"\0" not in head:
        return encoding
    # The library expects ASCII and looks at four bytes, so one symbol or stray NUL must not decide.
    pieces = (head[start : start + 4] for start in range(0, len(head), 4))
    votes = Counter([encoding, *(detect_encoding(piece) for piece in pieces if piece.isascii())])
    return votes.most_common(1)[0][0]
