import math
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent


def python(*args, **options):
    return subprocess.run(
        [sys.executable, *map(str, args)], capture_output=True, text=True, timeout=120, **options
    )


def output_of(code, **options):
    result = python("-c", "import fastdeck as fd, numpy as np\n" + code, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def assert_near(observed, chance, n):
    """Within 4.5 standard errors."""
    assert abs(observed - chance) <= 4.5 * math.sqrt(chance * (1 - chance) / n)


def assert_distributed(rows, weights):
    """Chi-square, at about 1 in 100,000, of the rows against a weight for each possible row."""
    rows = np.ascontiguousarray(rows).reshape(len(rows), -1)
    seen = Counter(rows.view(f"V{rows.shape[1]}").ravel().tolist())
    expected = {bytes(row): weight for row, weight in weights.items()}
    assert set(seen) <= set(expected)
    scale = len(rows) / sum(expected.values())
    statistic = sum((seen[row] - w * scale) ** 2 / (w * scale) for row, w in expected.items())
    freedom = len(expected) - 1
    assert statistic <= freedom * (1 - 2 / 9 / freedom + 4.3 * math.sqrt(2 / 9 / freedom)) ** 3
