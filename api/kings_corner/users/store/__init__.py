"""What Redis holds about each user. Start with `records.py` and `seat_index.py`."""
