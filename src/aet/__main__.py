import gc
import io
import os
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Agents and CI read a pipe as UTF-8, whatever the code page. A GBK console cannot show everything.
            is_piped = not stream.isatty() and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_piped else None, errors="backslashreplace")

    # Most of a run is imports, which make no garbage: collecting during them and at exit costs a tenth of it.
    gc.set_threshold(100_000)
    try:
        from aet.cli.app import run

        run(sys.argv[1:])
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
