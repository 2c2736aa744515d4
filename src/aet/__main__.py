import io
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a GBK or cp1252 console cannot show everything

    from aet.cli.app import run

    run(sys.argv[1:])


if __name__ == "__main__":
    main()
