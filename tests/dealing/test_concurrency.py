"""Threads, forks, Ctrl-C and memory limits."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import output_of, python

import fastdeck as fd

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
PEAK_MB = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) // 1024"


@pytest.fixture
def eight_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(8) as pool:
        yield lambda work: [x for part in pool.map(work, range(8)) for x in part]
    sys.setswitchinterval(interval)


def test_a_shared_dealer_never_repeats_a_deal(eight_threads):
    dealer = fd.Dealer(rng=1)

    def work(_):
        for _ in range(40):
            yield from dealer.deal(33).numbers.tolist()
            yield from dealer.deal(3, where=lambda d: d.board[:, 0] < 9).numbers.tolist()
            yield dealer.table().number
            yield dealer.spawn(1)[0].seed.spawn_key
            with pytest.raises(ValueError):
                dealer.deal(1, where=lambda d: d.board[:, 0] > 99, limit=50)

    numbers = eight_threads(lambda k: list(work(k)))
    assert len(set(numbers)) == len(numbers) == 8 * 40 * 38


def test_shared_decks_and_shoes_never_repeat_a_card(eight_threads):
    deck = fd.Deck(packs=78, rng=1).shuffle()
    assert sorted(eight_threads(lambda _: [deck.draw()[0] for _ in range(507)])) == sorted(
        list(range(52)) * 78
    )
    eight_threads(lambda _: [deck.shuffle() for _ in range(50)])
    assert deck.position == 401
    shoes = fd.Shoes(100, deck=range(240), rng=1)
    drawn = np.hstack(eight_threads(lambda _: [shoes.draw(3) for _ in range(10)]))
    assert (np.sort(drawn) == np.arange(240)).all()


@posix
@pytest.mark.forks
def test_a_fork_during_a_run():
    code = """
import os, threading
dealer, done = fd.Dealer(rng=1), False
def keep_dealing():
    while not done:
        dealer.deal(300_000, threads=2)
busy = threading.Thread(target=keep_dealing)
busy.start()
for _ in range(6):
    if not (child := os.fork()):
        deals = dealer.deal(200_000, threads=2)
        right = np.array_equal(deals.cards[-1], dealer[deals.numbers[-1]].cards)
        os.write(1, f"{right} {fd.deal(1, 20).tobytes().hex()}\\n".encode())
        os._exit(0)
    os.waitpid(child, 0)
done = True
"""
    lines = output_of(code).splitlines()
    assert len(set(lines)) == 6 and all(line.startswith("True") for line in lines)


@posix
@pytest.mark.forks
def test_a_fork_while_a_pot_is_being_split():
    code = """
import os, signal, threading
began, done = threading.Event(), threading.Event()
class Slow(fd.Showdown):
    def _paid(self, table):
        began.set()
        done.wait()
threading.Thread(target=lambda: Slow(np.ones(2, np.uint16)).shares).start()
began.wait()
if not (child := os.fork()):
    signal.alarm(10)
    print(fd.showdown(["AhAs", "KdKc"], "2c 7d 9h").shares, flush=True)
    os._exit(0)
os.waitpid(child, 0)
done.set()
"""
    assert output_of(code) == "[1. 0.]"


@linux
@pytest.mark.slow
@pytest.mark.limits
def test_a_billion_deals_in_batches_stay_small():
    code = f"print(sum(len(deals) for deals in fd.Dealer().batches(10**9)), {PEAK_MB})"
    count, peak = map(int, output_of(code).split())
    assert count == 10**9 and peak < 200


@linux
@pytest.mark.slow
@pytest.mark.limits
def test_ten_times_the_usual_sizes_under_a_memory_cap():
    code = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
fd.Dealer().deal(1)
before = {PEAK_MB}
assert len(fd.Dealer().deal(20_000_000)) and {PEAK_MB} - before < 340_000_000 / 2**20 + 10
fd.equity(["AK", "22"], trials=10**8)
fd.simulate(lambda d: d.board[:, 0], fd.Dealer(), 10**8)
fd.Shoes(40_960, deck=fd.Deck(packs=6)).draw(4)
try:
    fd.shuffled(20_000_000)
except fd.FastdeckError as error:
    print(error)
"""
    assert "batches" in output_of(code, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})


@linux
@pytest.mark.slow
@pytest.mark.limits
@pytest.mark.parametrize(
    ("call", "most_mb"),
    [
        ("fd.equities(fd.deal(2_000_000, 4).reshape(-1, 2, 2), trials=1)", 160 + 60),
        ("fd.deal_hidden(fd.deal(100_000, 24), [8, 8, 8], 100)", 240 + 20),
        ("fd.redeal(np.full((10**7, 17), 255, 'u1'), deck=fd.Deck(packs=2))", 340 + 10),
        ("fd.Dealer('bridge', hands={0: fd.Holding(points=(25, 27))}).deal(3_000_000)", 156 + 20),
        ("fd.histogram(lambda d: d.board[:, 0], fd.Dealer(), 2 * 10**8, bins=52)", 60),
        ("fd.histogram(lambda d: d.board[:, 0], fd.Dealer(), 10**7, bins=2**24, threads=16)", 300),
        (
            "fd.deal_hidden(np.zeros((1500, 1, 2), 'u1'), [1] * 2, "
            "allowed=np.ones((1500, 2, 255), bool))",
            40,
        ),
    ],
)
def test_large_jobs_take_little_more_memory_than_their_arrays(call, most_mb):
    code = f"""
import os, resource
resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
before = {PEAK_MB}
{call}
print({PEAK_MB} - before)
"""
    assert int(output_of(code, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})) < most_mb


def test_the_environment_picks_the_kernel_and_nothing_else():
    code = "print(fd.kernel(), fd.Dealer(hands={0: 'QQ+,AK', 2: 'AQ+'}, rng=1)[7].cards)"
    answers = set()
    for number, name in enumerate(fd.kernels()):
        settings = {**os.environ, "FASTDECK_KERNEL": name, "PYTHONHASHSEED": str(number)}
        used, cards = output_of(code, env=settings).split(" ", 1)
        assert used == name
        answers.add(cards)
    assert len(answers) == 1
    result = python(
        "-m", "fastdeck", "deal", "--seed=1", env={**os.environ, "FASTDECK_KERNEL": "mmx"}
    )
    assert result.returncode == 2 and "FASTDECK_KERNEL is 'mmx'" in result.stderr
