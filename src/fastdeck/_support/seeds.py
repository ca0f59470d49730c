"""From whatever `rng=` was given to the stream's key."""

import contextlib
import random
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.random import BitGenerator, Generator, SeedSequence

from fastdeck._support.checks import brief, whole_number
from fastdeck.errors import FastdeckError, InputTypeError

Rng: TypeAlias = int | np.integer[Any] | SeedSequence | Generator | BitGenerator | None
Key: TypeAlias = tuple[int, ...]
SeedState: TypeAlias = tuple[Any, tuple[int, ...], int]

STREAM_VERSION = 1


def seed_from(rng: object) -> SeedSequence:
    """Call this after every other check, since it draws from a generator."""
    if isinstance(rng, SeedSequence):
        return rng
    if rng is None:
        return SeedSequence()
    if isinstance(rng, int | np.integer):
        return SeedSequence(whole_number(rng, "rng"))
    if isinstance(rng, Generator | BitGenerator):
        words = np.random.default_rng(rng).integers(2**64, size=4, dtype=np.uint64)
        return SeedSequence(sum(int(word) << 64 * i for i, word in enumerate(words)))
    if isinstance(rng, random.SystemRandom):
        raise InputTypeError("only Deck takes SystemRandom: a seeded stream is predictable")
    raise InputTypeError(
        "rng must be None, an integer, a SeedSequence, or a NumPy Generator or BitGenerator, "
        f"not {brief(rng)}"
    )


@contextlib.contextmanager
def rewound_on_error(rng: object) -> Iterator[None]:
    """For input that can only be found bad after `seed_from` has drawn from a generator."""
    bits = rng.bit_generator if isinstance(rng, Generator) else rng
    if not isinstance(bits, BitGenerator):
        yield
        return
    state = bits.state
    try:
        yield
    except FastdeckError:
        bits.state = state
        raise


def key_of(seed: SeedSequence) -> Key:
    return tuple(seed.generate_state(4, np.uint64).tolist())


def child_of(seed: SeedSequence, *path: int) -> SeedSequence:
    """What `seed.spawn` would give, without changing `seed`."""
    return SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *path), pool_size=seed.pool_size)


def seed_state(seed: SeedSequence) -> SeedState:
    """Plain numbers, so that a pickle does not depend on how NumPy pickles."""
    entropy = np.asarray(seed.entropy, dtype=object).tolist()
    entropy = [int(word) for word in entropy] if isinstance(entropy, list) else int(entropy)
    return entropy, tuple(int(index) for index in seed.spawn_key), int(seed.pool_size)


def restore_seed(state: SeedState) -> SeedSequence:
    entropy, spawn_key, pool_size = state
    return SeedSequence(entropy, spawn_key=spawn_key, pool_size=pool_size)


def seed_text(seed: SeedSequence) -> str:
    """What to pass as `rng=` to get this seed again."""
    entropy, spawn_key, pool_size = seed_state(seed)
    options = f", spawn_key={spawn_key}" if spawn_key else ""
    options += f", pool_size={pool_size}" if pool_size != 4 else ""
    plain = isinstance(entropy, int) and not options
    return str(entropy) if plain else f"SeedSequence({entropy}{options})"
