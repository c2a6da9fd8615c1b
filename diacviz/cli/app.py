"""`diacviz app`."""

from typing import Annotated

import typer


def app(
    host: Annotated[
        str, typer.Option(help="Address to listen on. The default is reachable from this machine only.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the first free port from 7860.")
    ] = None,
) -> None:
    """Start the workbench, for use in a browser."""
    from diacviz.ui import launch

    launch(host, port)
