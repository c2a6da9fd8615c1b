"""Users' files, given back with marks added and every other byte as it was."""

from diacviz.encoding import read_text

__all__ = ["read_text"]
