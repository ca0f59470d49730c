"""Writes a file whole or not at all, in the format that its name asks for."""

import contextlib
import errno
import glob
import os
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple, TypeAlias

import numpy as np

from fastdeck._support.checks import brief
from fastdeck.errors import InputError, InputTypeError
from fastdeck.export.csv_file import write_csv
from fastdeck.export.pbn import write_pbn
from fastdeck.export.schema import Batches, Schema
from fastdeck.export.tables import write_parquet

PathLike: TypeAlias = str | os.PathLike[str]
_LONGEST_STEM = 40  # characters of a file's name that its unfinished copies keep


def write_npy(file: BinaryIO, schema: Schema, batches: Batches, n: int) -> None:
    """Write `n` deals as one array of codes, with a row for each."""
    header = {"descr": "|u1", "fortran_order": False, "shape": (n, len(schema.columns))}
    np.lib.format.write_array_header_1_0(file, header)
    for batch in batches:
        file.write(np.ascontiguousarray(batch.cards).data)


class _Format(NamedTuple):
    """A kind of file that deals can be saved in."""

    write: Callable[[BinaryIO, Schema, Batches, int], None]
    card_bytes: float  # the fewest that it takes for a card


_FORMATS = {
    ".npy": _Format(write_npy, 1),
    ".csv": _Format(write_csv, 2),
    ".parquet": _Format(write_parquet, 0.001),  # which can shrink known cards away
    ".pbn": _Format(write_pbn, 5),
}


def _hidden_stem(path: str) -> str:
    """Return how the names of a file's unfinished copies begin. No other file's begin so."""
    folder, name = os.path.split(path)
    if len(name) > _LONGEST_STEM:
        name = f"{name[:_LONGEST_STEM]}{zlib.crc32(os.fsencode(name)):08x}"
    return os.path.join(folder, f".{name}.")


def remove_unfinished_copies(path: str) -> None:
    """Delete what a process left behind that was killed while it was `replacing` this file."""
    for copy in glob.glob(glob.escape(_hidden_stem(path)) + "[0-9a-f]" * 8 + ".part"):
        with contextlib.suppress(OSError):
            os.remove(copy)


def _copy_permissions(source: str, copy: str) -> None:
    """Give `copy` the mode of `source`, and its group and owner where that is allowed."""
    status = os.stat(source)
    os.chmod(copy, status.st_mode & 0o777)
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        # Only root may give a file away, and Windows has no chown.
        with contextlib.suppress(OSError, AttributeError):
            os.chown(copy, owner, group)


@contextlib.contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """Give a file to write, which takes the place of `path` only once it is whole."""
    temporary = f"{_hidden_stem(path)}{os.urandom(4).hex()}.part"
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                _copy_permissions(path, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())  # a full disk may only show here
        os.replace(temporary, path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        if isinstance(error, OSError) and error.errno and error.filename in (None, temporary):
            raise OSError(error.errno, error.strerror, path) from None
        raise


def check_path(path: object) -> None:
    """Refuse anything but a file's name."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be a file name, not {brief(path)}")


def _check_disk(folder: str, deals: int, needed_bytes: float) -> None:
    """Refuse deals that cannot fit on the disk that holds `folder`."""
    import shutil

    os.stat(folder)  # names a missing folder, which disk_usage on Windows does not
    disk = shutil.disk_usage(folder)
    if disk.total and needed_bytes > disk.free:  # some file systems, such as ramfs, report no size
        raise InputError(
            f"{deals:,} deals need at least {needed_bytes / 1e9:,.1f} GB, "
            f"and the disk has {disk.free / 1e9:,.1f} GB free"
        )


def save(path: PathLike, schema: Schema, batches: Batches, n: int) -> None:
    """Write `n` deals in the format that the suffix of `path` names."""
    check_path(path)
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _FORMATS:
        raise InputError(f"{os.fspath(path)} must end in one of {', '.join(_FORMATS)}")
    if suffix == ".pbn" and not schema.bridge_seats:
        raise InputError(f"PBN is for bridge, not {schema.about['game']}")
    target = os.path.realpath(path)  # write through a link, and keep it
    if os.path.exists(target) and not os.path.isfile(target):
        raise InputError(f"{os.fspath(path)} is not an ordinary file")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
    file_format = _FORMATS[suffix]
    _check_disk(os.path.dirname(target), n, n * len(schema.columns) * file_format.card_bytes)
    with replacing(target) as file:
        file_format.write(file, schema, batches, n)
