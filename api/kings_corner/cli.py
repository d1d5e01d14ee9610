"""The `kings-corner` command."""

import argparse
import os
import sys

from kings_corner import __version__
from kings_corner.infra.settings import CannotStart, flag_helps, read_settings


def main() -> None:
    parser = argparse.ArgumentParser(prog="kings-corner", description="Kings in the Corner.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    serve_parser = commands.add_parser("serve", help="run the service")
    for name, text in flag_helps().items():
        serve_parser.add_argument(
            f"--{name.replace('_', '-')}", help=f"{text}; KINGS_{name.upper()}"
        )
    commands.add_parser("openapi", help="print the OpenAPI document")
    flags = vars(parser.parse_args())

    # These imports are late because `serve` must choose the metrics folder before anything imports
    # prometheus_client, and the app does import it.
    if flags["command"] == "openapi":
        from kings_corner.app import openapi_document

        sys.stdout.write(openapi_document())
        return
    from kings_corner.server.launch import serve

    try:
        serve(read_settings(os.environ, flags))
    except CannotStart as error:
        sys.exit(f"kings-corner: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
