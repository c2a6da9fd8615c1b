"""Users' files, given back with marks added and every other byte as it was."""

from diacviz.encoding import read_text
from diacviz.formats.files import diacritize_file, extract_text
from diacviz.formats.kinds import SUFFIXES

__all__ = ["SUFFIXES", "diacritize_file", "extract_text", "read_text"]
