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
]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.limits
def test_ctrl_c_stops_each_call():
    code = f"""
import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
wide = lambda *shape: np.broadcast_to(np.uint8(0), shape)
shoe = fd.Dealer(fd.Game("last", [fd.Round("deal", burn=4000, hand=1)], deck=fd.Deck(packs=78)), 1)
def interrupt():
    global sent
    sent = time.process_time()
    os.kill(os.getpid(), signal.SIGINT)
for call in {CALLS}:
    threading.Timer(0.1, interrupt).start()
    try:
        eval("lambda: " + call)()
    except KeyboardInterrupt:
        if time.process_time() - sent < 1:
            print(call)
"""
    assert output_of(code).splitlines() == CALLS
