"""What PyInstaller needs to freeze a program that uses fastdeck."""

import os


def hook_folders() -> list[str]:
    """Return where the hook is. PyInstaller finds this function through an entry point."""
    return [os.path.dirname(__file__)]
