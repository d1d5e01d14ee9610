"""Kings in the Corner as a REST service."""

__version__ = "1.1.0"
