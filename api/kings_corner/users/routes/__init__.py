"""The routes for users: `games.py` has their games, and `records.py` their profile and results."""
