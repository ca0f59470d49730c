import os

import pytest
from helpers import output_of

CALLS = [
    "fd.tally(wide(1, 60_000, 60_000), fd.HCP)",
    "fd.tally(wide(10**11), fd.HCP / 2)",
    "fd.suit_lengths(wide(1, 3, 10**6, 30_000))",
    "fd.counts(wide(1, 10**6, 30_000), kinds=1, dtype='u2')",
    "fd.masks(np.broadcast_to(np.uint8(255), (1, 10**6, 30_000)))",
    "fd.evaluate(np.broadcast_to(fd.deal(10**4, 7), (10**4, 10**4, 7)))",
    "fd.tally(np.broadcast_to(0, (1, 30_000, 30_000)), fd.HCP)",
    "shoe[np.arange(10**7)[::-1]]",
    "shoe[0 : 10**12 : 10**5]",
    "shoe.fill(np.empty((10**8, 1), np.uint8), 0)",
    "fd.histogram(lambda d: d.cards, shoe, 10**13, bins=9, batch=2**24, threads=2)",
    "fd.Dealer('bridge', hands=[fd.Holding(points=(5, 15), spades=(1, 5))] * 4).probability",
]
ON_THREADS = [
    "fd.deal(10**8, 1, deck=fd.Deck(packs=78), threads=T)",
    "dealer.deal(1, where=lambda d: d.board[:, 0] > 99, limit=10**15, threads=T)",
    "fd.deal_hidden(range(52), [7] * 6, allowed=allowed, threads=T)",
    "fd.equity(['AK', '22'], trials=10**13, threads=T)",
    "fd.equity(['AsKsQdJd', 'random'], 'omaha', exact=True, threads=T)",
    "fd.equities([['AhKh', 'random']] * 2, trials=10**11, threads=T)",
    "fd.equities([['AhKh', 'QQ+']] * 2, trials=10**11, threads=T)",
    "fd.equities([['AhKh', 'Qs', 'random']] * 2, exact=True, threads=T)",
    "fd.range_equity('random', fd.Range.from_weights(np.arange(1326)), threads=T)",
    "fd.range_equity('random', fd.Range.from_weights(np.arange(1326)), bins=1000, threads=T)",
    "fd.simulate(lambda d: time.sleep(0.05) or d.board, dealer, 10**13, threads=T)",
    "fd.simulate(named, dealer, 10**13, threads=T)",
    "fd.simulate(named, dealer, 10**13, batch=2**20, threads=T)",
]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.limits
@pytest.mark.parametrize(("calls", "threads"), [(CALLS, 1), (ON_THREADS, 1), (ON_THREADS, 2)])
def test_ctrl_c_stops_each_call_within_a_second(calls, threads):
    code = f"""
import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
wide = lambda *shape: np.broadcast_to(np.uint8(0), shape)
shoe = fd.Dealer(fd.Game("last", [fd.Round("deal", burn=4000, hand=1)], deck=fd.Deck(packs=78)), 1)
dealer, T = fd.Dealer(), {threads}
allowed = np.random.default_rng(1).random((10_000, 6, 52)) < 0.8
named = lambda deals: dict.fromkeys(map(str, range(256)), deals.board[:, 0])
def interrupt():
    global sent
    sent = time.process_time()
    os.kill(os.getpid(), signal.SIGINT)
for call in {calls}:
    (timer := threading.Timer(0.2, interrupt)).start()
    try:
        eval("lambda: " + call)()
    except KeyboardInterrupt:
        timer.join()
        if time.process_time() - sent < T and not dealer.position and threading.active_count() == 1:
            print(call)
"""
    assert output_of(code).splitlines() == calls
