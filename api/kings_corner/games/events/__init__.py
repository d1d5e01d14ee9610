"""Lets clients follow a game as it changes, by long poll or as a stream of server-sent events.

Start with `watching.py`, which has both. `feed.py` wakes them when Redis announces a change.
"""
