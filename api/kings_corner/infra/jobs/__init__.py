"""Work that runs in the background, and the Redis queues through which workers share it.

Start with `background.py`.
"""
