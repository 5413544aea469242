"""Where the shipped rulesets, schemas and manual are: in a wheel, or at the top of a checkout."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]

DOCS = _ROOT / "docs"
RULESETS = _ROOT / "rulesets"
SCHEMAS = _ROOT / "schemas"


def is_shipped(path: Path | None) -> bool:
    return path is not None and Path(os.path.realpath(path)).is_relative_to(RULESETS.resolve())
