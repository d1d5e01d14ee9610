"""What every operation needs from HTTP: reading requests, writing responses and reporting errors.

Start with `operations.py`, whose decorator declares a route, and then `intake.py`, which checks a
request before its view runs. `service.py` is the object that subjects install themselves into.
"""
