"""Where templates/ and static/ are: at the top of a checkout, or inside the wheel's package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parent
TEMPLATES_FOLDER, STATIC_FOLDER = _ASSETS / "templates", _ASSETS / "static"
