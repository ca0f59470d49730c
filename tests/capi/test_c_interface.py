import itertools
import shutil

import numpy as np
import pytest
from c_interface import API, BAD_CARD, BAD_HANDLE, BAD_SIZE, BAD_START, check_any_call
from helpers import ROOT, output_of, python
from hypothesis import given, settings
from hypothesis import strategies as st

import fastdeck as fd


@pytest.mark.parametrize("size", [5, 6, 7])
def test_every_entry_of_the_table(size):
    ranks = np.array(list(itertools.combinations_with_replacement(range(13), size)))
    plain = (4 * ranks + np.arange(size) % 4)[(ranks[:, 4:] != ranks[:, :-4]).all(axis=1)]
    suited = 4 * np.array(list(itertools.combinations(range(13), size)))
    mixed = fd.deal(5000, size, deck=[*range(0, 52, 4), *range(3, 52, 4), 1, 2, 5], rng=1)
    hands = np.vstack([plain, *(suited + suit for suit in range(4)), mixed]).astype(np.uint8)
    assert [API.evaluate(bytes(hand), size) for hand in hands] == fd.evaluate(hands).tolist()


def test_bad_hands_give_errors():
    for card in range(256):
        assert API.evaluate(bytes([card] * 7), 7) == BAD_CARD
        good = 4 <= card < 52
        assert (API.evaluate(bytes([0, 1, card, 2, 3]), 5) == BAD_CARD) != good
    assert {API.evaluate(bytes(range(9)), n) for n in (0, 4, 8, 2**32 + 5)} == {BAD_SIZE}
    assert API.evaluate(None, 5) == BAD_SIZE


def test_fill_writes_only_what_fits():
    handle, out = API.handle(fd.Dealer(rng=1)), np.zeros((40, 17), np.uint8)
    address = out.ctypes.data
    assert (API.version, API.width(handle), API.width("handle")) == (2, 17, BAD_HANDLE)
    assert API.fill(fd.Dealer(), address, 39, 17, 0) == BAD_HANDLE
    assert API.fill(handle, address, 39, 16, 0) == API.fill(handle, None, 1, 17, 0) == BAD_SIZE
    assert API.fill(handle, address, 2**63, 17, 0) == BAD_SIZE
    assert API.fill(handle, address, 39, 17, 2**64 - 38) == BAD_START and not out.any()
    assert API.fill(handle, address, 39, 17, 2**64 - 39) == 0 and not out[39].any()
    assert np.array_equal(out[:39], fd.Dealer(rng=1)[2**64 - 39 : 2**64].cards)
    with pytest.raises(TypeError, match="must be a Dealer"):
        API.handle(fd.Deck())


@settings(max_examples=300)
@given(
    st.binary(max_size=99)
    | st.permutations(range(52)).map(bytes)
    | st.just(bytes(range(256)) * 17),
    st.sampled_from([0, 0, 0, 1, 2]),
    st.integers(0, 70) | st.sampled_from([4096, 4097, 2**32 + 5, 2**64 - 1]),
    st.integers(0, 2**64 - 1) | st.just(2**64 - 2),
    st.integers(0, 2**32 - 1),
    st.sampled_from([False] * 5 + [True]),
)
def test_any_call_gives_pythons_answer_or_an_error(data, handle, count, number, k, null):
    check_any_call(data, handle, count, number, k, null)


@pytest.mark.slow
def test_the_examples_build_and_run(tmp_path):
    pytest.importorskip("Cython")
    pytest.importorskip("setuptools")
    folder = shutil.copytree(ROOT / "examples/compiled", tmp_path / "compiled")
    built = python("setup.py", "build_ext", "--inplace", cwd=folder)
    assert built.returncode == 0, built.stderr
    code = """
import wins_in_c, wins_in_cython
for module in (wins_in_c, wins_in_cython):
    print(module.wins(fd.Dealer(hands=["QQ+", "random"], rng=1), 10_001))
    try:
        module.wins(fd.Dealer(players=3), 1)
    except ValueError:
        print("refused")
"""
    shares = fd.Dealer(hands=["QQ+", "random"], rng=1)[0:10_001].showdown().shares
    assert output_of(code, cwd=folder).split() == [str((shares[:, 0] == 1).sum()), "refused"] * 2
