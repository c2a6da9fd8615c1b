"""Arabic as text: letters, marks, parsing and conventions. No torch."""

from diacviz.script.document import Document, insert_marks
from diacviz.script.marks import strip_marks
from diacviz.script.parsing import parse

__all__ = ["Document", "insert_marks", "parse", "strip_marks"]
