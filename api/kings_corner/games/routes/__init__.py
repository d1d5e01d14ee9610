"""The HTTP operations for hosting games (`games.py`) and playing them (`moves.py`, read first).

A view's name is its operation ID, and its docstring is published in the OpenAPI document.
"""
