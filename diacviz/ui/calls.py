"""How the page's calls reach Python: checked, given a turn, and answered with a result or a message."""

from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

from anyio import CapacityLimiter, to_thread
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_json
from starlette.responses import Response

from diacviz.errors import DiacvizError

Json = dict[str, Any]


class Request(BaseModel):
    """What the page sends. Each tab's functions name the kind that they take."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def explain(error: ValidationError) -> str:
    """Which field is wrong, and how. Pydantic's own message would quote the visitor's text."""
    first = error.errors()[0]
    return f"{first['loc'][-1] if first['loc'] else 'request'}: {first['msg'].removeprefix('Value error, ')}"


class Lane:
    """A few worker threads and a bounded queue before them."""

    def __init__(self, workers: int, most_waiting: int) -> None:
        self._workers = CapacityLimiter(workers)
        self._room = workers + most_waiting

    async def run(self, function: Callable[[Any], Any], request: Request) -> Any:
        # Only the event loop's thread counts, so there is no race.
        if self._room == 0:
            raise DiacvizError("The server is busy. Try again in a moment.")
        self._room -= 1
        try:
            return await to_thread.run_sync(function, request, limiter=self._workers)
        finally:
            self._room += 1

    def serve(self, function: Callable[[Any], Any]) -> Callable[[Any], Awaitable[Response]]:
        """A server function for ``gr.HTML``. Unlike an event, it leaves nothing in Gradio's session store."""
        kind = get_type_hints(function)["request"]

        async def answer(data: Any) -> Response:
            try:
                content = {"result": await self.run(function, kind.model_validate(data))}
            except ValidationError as error:
                content = {"error": explain(error)}
            except DiacvizError as error:
                content = {"error": str(error)}
            # FastAPI's own encoder would walk every number of a heatmap in Python.
            return Response(to_json(content, inf_nan_mode="null"), media_type="application/json")

        answer.__name__ = function.__name__
        return answer
