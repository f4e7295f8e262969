"""The ``nnbook`` command line. Each subcommand is implemented in the module of its name."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from nnbook import __version__
from nnbook.cli.init import init_book
from nnbook.cli.serve import CommandError, serve_book


def main(arguments: Sequence[str] | None = None) -> None:
    """Parse ``arguments`` (default: ``sys.argv[1:]``) and run the subcommand."""
    parser = argparse.ArgumentParser(prog="nnbook", description="Neural networks for tabular data.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    init = commands.add_parser("init", help="write the book into a directory; overwrites nothing")
    serve = commands.add_parser("serve", help="build the book if needed; serve it on localhost")
    for command in (init, serve):
        command.add_argument("directory", type=Path, metavar="DIR", help="the book's directory")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 for any free port")
    serve.add_argument("--no-build", action="store_true", help="serve the existing build")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args(arguments)
    directory = options.directory.expanduser().resolve()
    try:
        if options.command == "init":
            init_book(directory)
        else:
            should_build, should_open = not options.no_build, not options.no_browser
            serve_book(
                directory, port=options.port, should_build=should_build, should_open=should_open
            )
    except (CommandError, OSError) as error:
        sys.exit(f"nnbook: {error}")
    except KeyboardInterrupt:
        sys.exit("nnbook: interrupted.")
