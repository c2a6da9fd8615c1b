"""Starting the server: what it serves beside the page, and what of Gradio is turned off."""

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from diacviz.errors import DiacvizError
from diacviz.figures.typography import FONT_FILE
from diacviz.ui import limits, models
from diacviz.ui.font import marked_naskh
from diacviz.ui.page import WEB, WEB_ROUTE, build_page


def launch(host: str | None = None, port: int | None = None) -> None:
    """Serve the workbench until the process is stopped.

    Args:
        host: By default ``GRADIO_SERVER_NAME``, which a Space sets, or else loopback.
        port: By default ``GRADIO_SERVER_PORT``, or else the first free one from 7860.
    """
    models.load_all()
    try:
        build_page().launch(
            server_name=host,
            server_port=port,
            theme=_theme(),
            head=_head(),
            favicon_path=WEB / "icon.svg",
            footer_links=["api"],
            app_kwargs={
                "routes": _routes(),
                "middleware": [Middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)],
            },
            share=False,
            # The page never uses Gradio's upload folder, whose files outlive a visit.
            max_file_size=1,
            run_history=False,
            enable_monitoring=False,
            # On a Space this would put a Node server in front, and the page is drawn in the browser anyway.
            ssr_mode=False,
            pwa=False,
        )
    except OSError as error:
        raise DiacvizError(f"The app could not start: {error}") from None


def _theme() -> gr.themes.Base:
    # Gradio ships these fonts. A name that it does not ship would be fetched from Google.
    theme = gr.themes.Base(
        font=[gr.themes.LocalFont("IBM Plex Sans"), "system-ui", "sans-serif"], font_mono=["monospace"]
    )
    return theme.set(body_background_fill="#faf8f4", body_background_fill_dark="#121418")


def _head() -> str:
    sheets = (f"{WEB_ROUTE}/css/{name}.css" for name in ("theme", "controls", "layout", "text", "charts"))
    return "".join(f'<link rel="stylesheet" href="{sheet}">' for sheet in sheets)


def _routes() -> list[BaseRoute]:
    font = marked_naskh()
    headers = {"Cache-Control": "max-age=86400"}
    return [
        Route(f"/{WEB_ROUTE}/naskh.ttf", lambda _: Response(font, headers=headers, media_type="font/ttf")),
        Mount(f"/{WEB_ROUTE}/fonts", StaticFiles(directory=FONT_FILE.parent)),
        Mount(f"/{WEB_ROUTE}", StaticFiles(directory=WEB)),
    ]
