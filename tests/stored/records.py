"""Reads the figures that a release recorded."""

import json

import pytest


def recorded(path):
    """The last bits of a float are not promised between releases. All else is compared exactly."""
    text = path.read_text("utf-8")
    return json.loads(text, parse_float=lambda number: pytest.approx(float(number), 1e-14, 0))
