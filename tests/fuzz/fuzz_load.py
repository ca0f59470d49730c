"""Fuzzes `load` with exported files that have been damaged. See docs/architecture.md."""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["fastdeck"]):
    import fastdeck as fd
    from fastdeck.reading.files import load

FOLDER = tempfile.TemporaryDirectory()
PIECES = [b'[Deal "', b'"]', b"N:", b"-", b".", b"#", b"{", b"}", b";", b"%", b",", b'"', b"\r\n"]
PIECES += [b"10", b"As", b"??", b"\0", b"\xef\xbb\xbf", "♠".encode(), b" ", b"", b"9" * 30]
PIECES += [b"\n", b": ", b"[", b"]", b"|", b"\t", b"null"]


def exported(game, suffix):
    path = Path(FOLDER.name, f"sound{suffix}")
    fd.Dealer(game, rng=1).save(path, 5)
    return path.read_bytes()


FILES = [exported("bridge", ".pbn"), exported("holdem", ".csv"), exported("stud", ".npy")]
FILES += [b"won,board_0,seat0_0,seat0_1\n1,5,6,7\n0,8,9,10\n", b"[[1, 2],\n [[3], 4]]\n"]
FILES += [b'Title\ndate,hand,note\nMon,As Kd,"a\nb"\nTue,7c 7d,\n', b"#1 a: As Kd b: 2c\n" * 3]
FILES += [b'{"id": 1, "hand": ["As", "Kd"]}\n{"hand": "7c 7d", "id": {"a": 2}}\n', b",0,1\n0,5,9\n"]
OPTIONS = [{}, {}, {"columns": ["seat0_0", 1]}, {"columns": [2]}, {"pattern": r",(\w+)(,\w)?"}]
OPTIONS += [{"columns": ["hand"]}, {"labels": ["As", "5", "a b"]}]


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    content = bytearray(source.PickValueInList(FILES))
    for _ in range(source.ConsumeIntInRange(0, 8)):
        at, piece = source.ConsumeIntInRange(0, len(content)), source.PickValueInList(PIECES)
        length = source.PickValueInList([0, 1, 2, 20, 10**6])
        content[at : at + length] = piece if source.ConsumeBool() else source.ConsumeBytes(2)
    path = Path(FOLDER.name, "damaged")
    path.write_bytes(content)
    with contextlib.suppress(fd.FastdeckError):
        cards = load(path, **source.PickValueInList(OPTIONS))
        assert cards.dtype == np.uint8 and cards.ndim == 2 and cards.size <= 52 * len(content)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
