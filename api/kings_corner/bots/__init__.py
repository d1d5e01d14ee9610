"""The computer players, and the review of a player's turns.

Both work from one seat's `View`, so they cannot see a hidden card. Start with `levels.py`. A "line"
is one way to play the rest of a turn: `search.py` lists the lines, and `judge.py` rates them.
"""
