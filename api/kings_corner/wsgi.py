"""For `flask --app kings_corner.wsgi run` and `gunicorn kings_corner.wsgi`."""

import os
import sys

from kings_corner.infra.settings import CannotStart, read_settings
from kings_corner.server.standalone import standalone_app

try:
    app = application = standalone_app(read_settings(os.environ, {}))
except CannotStart as error:
    print(f"kings-corner: {error}", file=sys.stderr)
    sys.exit(3)  # which gunicorn takes as a failure to boot, and does not repeat
