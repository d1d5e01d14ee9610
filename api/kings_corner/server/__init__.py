"""The processes that run the service: gunicorn and, if no Redis URL is given, a private Redis.

Start with `launch.py`, which is `kings-corner serve`. `standalone.py` does the same job under a
WSGI server that someone else has started.
"""
