"""What every subject is built on: settings, logs, metrics, rate limits, Redis and background jobs.

Nothing here knows the rules of the game. Start with `settings.py`, and then `redis/database.py`.
"""
