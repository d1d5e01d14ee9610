"""The marshmallow schemas of the game operations. Start with `requests.py`.

Their class names, docstrings and descriptions are published in the OpenAPI document.
"""
