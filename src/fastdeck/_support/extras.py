"""Optional packages."""

import importlib
from types import ModuleType

from fastdeck.errors import MissingExtraError


def need(module: str, purpose: str) -> ModuleType:
    """Import an optional module, or say what to install for this `purpose`."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise MissingExtraError(f"{purpose} needs {package}: pip install {package}") from error
