"""The app for `flask --app kings_corner.wsgi run`, `gunicorn kings_corner.wsgi` and the like."""

import os
import sys

from kings_corner.infra.settings import CannotStart, read_settings
from kings_corner.server.standalone import standalone_app

try:
    app = application = standalone_app(read_settings(os.environ, {}))
except CannotStart as error:
    print(f"kings-corner: {error}", file=sys.stderr)
    sys.exit(3)  # gunicorn takes 3 as a failure to boot, and does not restart the worker
