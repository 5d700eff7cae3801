"""Shows what a slow command is doing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text


@contextmanager
def show_progress() -> Iterator[Callable[[str], None]]:
    """On standard error: one moving line in a terminal, and elsewhere each new line."""
    console, last = Console(stderr=True, soft_wrap=True), ""

    def print_if_new(line: str) -> None:
        nonlocal last
        if line != last:
            console.print(Text(last := line))

    if console.is_terminal:
        with console.status("Asking GitHub") as spinner:
            yield lambda line: spinner.update(Text(line))
    else:
        yield print_if_new
