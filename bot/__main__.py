"""The entry point. A plain `explain` skips Typer, which takes longer to start than most logs take to read."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Logs and comments hold characters that a Windows pipe or an ASCII locale cannot encode.
        sys.stdout.reconfigure(errors="backslashreplace")
    sources = [word for word in sys.argv[2:] if word != "--json"]
    has_options = any(word.startswith("-") and word != "-" for word in sources)
    # On Windows it is Typer that expands `*.log`.
    if sys.argv[1:2] == ["explain"] and sources and not has_options and os.name != "nt":
        gc.set_threshold(100_000)  # start-up and a log's lines make many objects, and few cycles
        from bot.cli.explain import explain

        explain(sources, "json" if "--json" in sys.argv else "terminal")
        gc.freeze()  # spares the collection at exit
    else:
        if sys.argv[1:2] == ["report"]:  # so do imports and rows
            gc.set_threshold(100_000)
            atexit.register(gc.freeze)
        from bot.cli.main import app

        app(prog_name="whyred")


if __name__ == "__main__":
    main()
