"""The reading of `rng=` as the stream's key, and the ways to store and to write a seed."""

import ast
import contextlib
import functools
import os
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.random import BitGenerator, Generator, RandomState, SeedSequence
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

from fastdeck._core.key import Key, entropy_from
from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck.errors import FastdeckError, InputError, InputTypeError

Rng: TypeAlias = (
    int
    | np.integer
    | Sequence[int]
    | NDArray[np.integer]
    | SeedSequence
    | Generator
    | BitGenerator
    | RandomState
    | None
)
SeedState: TypeAlias = tuple[int | list[int], tuple[int, ...], int]  # as pickles hold it

STREAM_VERSION = 1
"""The version of the definition by which a seed becomes cards."""
_MOST_NUMBERS = 100_000  # in a seed that is a list
_DEFAULT_POOL_SIZE = 4  # of a SeedSequence


def _flattened(numbers: Sequence[object]) -> list[int]:
    """Read nested lists of integers as one list. Even a list that holds itself comes to an end."""
    flat: list[int] = []
    waiting: list[object] = [numbers]
    for _ in range(_MOST_NUMBERS):
        if not waiting:
            return flat
        item = waiting.pop()
        if is_list(item):
            waiting += list(item[:_MOST_NUMBERS])[::-1]
        elif isinstance(item, float | np.floating):
            raise InputTypeError(f"each number of rng must be an integer, not {item}")
        else:
            flat.append(whole_number(item, "each number of rng"))
        if len(waiting) >= _MOST_NUMBERS:
            break
    raise InputError(f"rng must hold fewer than {_MOST_NUMBERS:,} numbers")


def key_from(rng: object) -> Key:
    """Return the key of `rng`. It draws from a generator, so call it after every check."""
    if rng is None:
        return Key(int.from_bytes(os.urandom(16)))
    if type(rng) is Generator:
        return Key(entropy_from(rng.bit_generator))
    if type(rng) is int or isinstance(rng, int | np.integer):
        return Key(whole_number(rng, "rng"))
    if isinstance(rng, SeedSequence):
        return Key(rng)
    if is_list(rng):
        return Key(SeedSequence(_flattened(rng)))
    if isinstance(rng, RandomState):
        words = rng.randint(2**64, size=4, dtype=np.uint64)
        return Key(sum(int(word) << 64 * place for place, word in enumerate(words)))
    if isinstance(rng, Generator | BitGenerator | ISeedSequence):
        generator = np.random.default_rng(rng)  # type: ignore[arg-type]
        return Key(entropy_from(generator.bit_generator))
    if isinstance(rng, random.SystemRandom):
        raise InputTypeError("only Deck takes SystemRandom: a seeded stream is predictable")
    raise InputTypeError(
        "rng must be None, an integer or a list of them, or a NumPy SeedSequence, Generator, "
        f"BitGenerator or RandomState, not {brief(rng)}"
    )


@contextlib.contextmanager
def rewound_on_error(rng: object) -> Iterator[None]:
    """Put a generator back as it was, if fastdeck raises an error meanwhile.

    This is for input that can only be found bad after `key_from` has drawn from the generator.
    """
    bits = rng.bit_generator if isinstance(rng, Generator) else rng
    rewind: Callable[[], object] | None = None
    if isinstance(bits, RandomState):
        rewind = functools.partial(bits.set_state, bits.get_state(legacy=False))
    elif isinstance(bits, BitGenerator):
        rewind = functools.partial(setattr, bits, "state", bits.state)
    try:
        yield
    except FastdeckError:
        if rewind is not None:
            rewind()
        raise


def child_of(seed: SeedSequence, *path: int) -> SeedSequence:
    """Return what `seed.spawn` would give, without changing `seed`."""
    return SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *path), pool_size=seed.pool_size)


def seed_state(seed: SeedSequence) -> SeedState:
    """Return a seed as plain numbers, so that a pickle does not depend on how NumPy pickles."""
    given: Any = seed.entropy
    entropy = _flattened(given) if is_list(given) else int(given)
    return entropy, tuple(int(index) for index in seed.spawn_key), int(seed.pool_size)


def restore_seed(state: SeedState) -> SeedSequence:
    """Read what `seed_state` gave."""
    entropy, spawn_key, pool_size = state
    return SeedSequence(entropy, spawn_key=spawn_key, pool_size=pool_size)


def seed_text(seed: SeedSequence) -> str:
    """Write what to pass as `rng=` to get this seed again."""
    entropy, spawn_key, pool_size = seed_state(seed)
    options = ""
    if spawn_key:
        options += f", spawn_key={spawn_key}"
    if pool_size != _DEFAULT_POOL_SIZE:
        options += f", pool_size={pool_size}"
    if isinstance(entropy, int) and not options:
        return str(entropy)
    return f"SeedSequence({entropy}{options})"


def seed_from_text(text: str) -> SeedSequence:
    """Read what `seed_text` wrote."""
    written = ast.parse(text, mode="eval").body
    if not isinstance(written, ast.Call):
        return SeedSequence(ast.literal_eval(written))
    options = {str(option.arg): ast.literal_eval(option.value) for option in written.keywords}
    return SeedSequence(ast.literal_eval(written.args[0]), **options)
