"""Starts the workbench. This is what a Hugging Face Space runs."""

from diacviz.ui import launch

if __name__ == "__main__":
    launch()
