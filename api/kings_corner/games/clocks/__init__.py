"""Time limits: turn clocks, time banks, and how long a rematch or a quick match waits.

A game has at most one deadline. Start with `turns.py`, which sets it. `deadlines.py` queues it,
`runner.py` takes it from the queue when it is due, and `time_up.py` decides what happens then.
`outages.py` and `downtime.py` give players back the time for which the service was down.
"""
