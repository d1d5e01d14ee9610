"""Access to Redis, whether it is one server or a cluster.

Start with `database.py`, which is what each subject's store calls.
"""
