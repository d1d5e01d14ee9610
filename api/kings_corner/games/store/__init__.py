"""How games are kept in Redis.

Start with `table.py`, which says what is stored. `game_store.py` reads and writes it, with the Lua
in `scripts.py`.
"""
