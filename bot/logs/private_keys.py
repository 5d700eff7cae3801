"""Masks the body of a private key, whatever a tool prints around each of its lines."""

import re

MARKER = b"PRIVATE KEY"

_MASK = b"***"
_BEGIN = re.compile(rb"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY")
_END = re.compile(rb"END [A-Z0-9 ]{0,30}PRIVATE KEY")
_GAP = 5  # lines without key data that may stand inside a key: headers, blanks, another stream's output
_LINE_WIDTHS = (64, 70, 76)  # PEM and PuTTY, OpenSSH, MIME
# What is no run of base64 is passed over whole: an escaped newline, a named hash, a mangled symbol.
_RUN = re.compile(rb"\\[rn]|(?:sha\d+[-:]|\$s|_Z)[\w+/]+|((?:[A-Za-z0-9+/]|\\/){16,}+={0,2})")
_LAST_RUN = re.compile(rb"(?<![\w\\+/.])[A-Za-z0-9+/]{2,}+={0,2}(?=(?:\\{1,8}[rn]){0,2}\W{0,200}$)")
_WORD = re.compile(rb"[a-z]{3,}")


def mask_private_keys(text: bytes) -> bytes:
    """No line is added or removed. A short line is known for a key's only by the lines around it."""
    lines = text.split(b"\n")
    last = -_GAP - 1  # the last line that began a key or held a part of one
    for index, line in enumerate(lines):
        in_key = index - last <= _GAP
        lines[index] = _masked(line, in_key)
        if _END.search(line):
            for short in range(last + 1, index) if in_key else ():
                lines[short] = _LAST_RUN.sub(_MASK, lines[short])
            last = -_GAP - 1
        elif lines[index] != line or _BEGIN.search(line):
            last = index
    return b"\n".join(lines)


def start_of_open_key(text: bytes) -> int:
    """The offset of the line that begins a key which `text` does not end, or 0."""
    if MARKER not in text:
        return 0
    start = text.rfind(b"\n", 0, text.rfind(MARKER)) + 1
    return 0 if _END.search(text, start) else start


def _masked(line: bytes, in_key: bool) -> bytes:
    return _RUN.sub(lambda run: _MASK if run[1] and _is_key_data(run[1], in_key) else run[0], line)


def _is_key_data(run: bytes, in_key: bool) -> bool:
    """Paths and names are mostly words, hex has one case, and a base64 hash has another length."""
    data = run.replace(b"\\", b"")
    is_whole_line = len(data) in _LINE_WIDTHS or (data.startswith(b"+") and len(data) - 1 in _LINE_WIDTHS)
    if not (in_key or is_whole_line) or data in (data.lower(), data.upper()):
        return False
    return (in_key and is_whole_line) or sum(map(len, _WORD.findall(data))) < len(data) / 2
