"""The Gradio app. The browser holds each visitor's state, and the server answers one call at a time."""

from diacviz.ui.serving import launch

__all__ = ["launch"]
