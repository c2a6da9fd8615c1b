"""What one visitor may ask of the server."""

from diacviz.errors import DiacvizError
from diacviz.formats.limits import MEGABYTE

TEXT_CHARACTERS = 20_000
SENTENCE_LETTERS = 1_000  # A heatmap has a row for each.
READINGS_LETTERS = 30  # Longer than any word. The search for its readings may predict once a letter.
HINTED_CHARACTERS = 5_000  # Predicted and drawn again at each step of the slider.
API_CHARACTERS = 200_000
ANALYSIS_CHARACTERS = 2_000  # An analysis has some hundreds of bytes for each letter.
GPU_CHARACTERS = 1_000_000
WORD_LIST_CHARACTERS = 200_000

UPLOAD_BYTES = 5 * MEGABYTE
UNPACKED_BYTES = 20 * MEGABYTE  # The XML of a Word document.
GOLD_BYTES = 2 * MEGABYTE
RECORDS_BYTES = MEGABYTE // 2  # JSON Lines are some thirty times the size of their text.
REQUEST_BYTES = 8 * MEGABYTE  # The largest upload in base64, with a word list.

WAITING_CALLS = 100
# Files and figures have their own workers, so that they never hold up a click or the slider.
QUICK_WORKERS = 4
SLOW_WORKERS = 1
WAITING_SLOW_CALLS = 24
API_WORKERS = 2


def require_length(text: str, limit: int, subject: str = "The text") -> None:
    if len(text) > limit:
        raise DiacvizError(
            f"{subject} has {len(text):,} characters, and the limit here is {limit:,}. "
            "The diacviz command takes any length."
        )
