"""Where the shipped files are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "checkpoints").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
CHECKPOINTS = _ROOT / "checkpoints"
