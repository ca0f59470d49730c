"""Builds scalar_shuffle.c for this processor and for one size of deal."""

import ctypes
import subprocess
from pathlib import Path

SOURCE = Path(__file__).with_name("scalar_shuffle.c")


def scalar_shuffle(folder, size, dealt, batch, together):
    """A function that fills an array of shape (rows, dealt)."""
    library = folder / f"scalar_shuffle_{batch}_{together}.so"
    sizes = [f"-DSIZE={size}", f"-DDEALT={dealt}", f"-DBATCH={batch}", f"-DTOGETHER={together}"]
    flags = ["-O3", "-march=native", "-shared", "-fPIC", *sizes]
    subprocess.run(["cc", *flags, SOURCE, "-o", library], check=True)
    deal = ctypes.CDLL(str(library)).deal

    def fill(out):
        deal(ctypes.c_void_p(out.ctypes.data), ctypes.c_long(len(out)))
        return out

    return fill
