"""Nothing unseeded repeats: not in a copy, a pickle or another process."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from unseeded import USES, FirstCardOf, made, send_uses, uses

import fastdeck as fd

CLONES = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("name", USES)
def test_copies_deal_their_own_cards_unless_seeded(name, clone):
    make, use = USES[name]
    unseeded, seeded = make(None), make(1)
    assert len({str(use(clone(unseeded))) for _ in range(50)} | {str(use(unseeded))}) == 51
    assert use(clone(seeded)) == use(clone(seeded)) == use(seeded)


@pytest.mark.parametrize("clone", CLONES)
def test_an_unseeded_copy_keeps_its_seed_and_its_cards_as_they_lie(clone):
    deck, dealer, shoes = fd.Deck().shuffle(), fd.Dealer(), fd.Shoes(3)
    shoes.draw([1, 0, 2])
    assert list(clone(deck)) == list(deck) and clone(deck).seed.entropy == deck.seed.entropy
    assert np.array_equal(clone(dealer)[7].cards, dealer[7].cards)
    assert np.array_equal(clone(shoes).draw(20), shoes.draw(20))


@pytest.mark.forks
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_processes_deal_their_own_cards_unless_seeded(method):
    context = multiprocessing.get_context(method)
    unseeded, results = made(None), context.SimpleQueue()
    twins = {name: copy.copy(thing) for name, thing in unseeded.items()}
    found = []
    for _ in range(2):
        child = context.Process(target=send_uses, args=(results, unseeded, twins, made(1)))
        child.start()
        own, of_twins, seeded = results.get()
        child.join()
        assert seeded == uses(made(1))
        found += [own, of_twins]
    with context.Pool(1) as pool:
        found += pool.map(uses, [unseeded] * 2, chunksize=1)
    for name in USES:
        assert len({str(each[name]) for each in found}) == len(found), name


@pytest.mark.forks
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_statistic_on_an_executor_has_new_cards_for_each_task():
    with ProcessPoolExecutor(1) as pool:
        statistic = FirstCardOf(fd.Dealer())
        found = fd.histogram(statistic, fd.Dealer(rng=1), 60, bins=52, batch=1, executor=pool)
    assert np.count_nonzero(found.counts) > 15
