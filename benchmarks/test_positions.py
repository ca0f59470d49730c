"""Every hand of a range, and many positions. Nothing is cached between calls."""

import numpy as np
import pytest

import fastdeck as fd

BOARDS = {"flop": "Td 9s 6h", "turn": "Td 9s 6h 2s", "river": "Td 9s 6h 2s Ks"}
ROUNDS = {"flop": 2, "turn": 10, "river": 30}
SOME = [
    "22+,A2s+,KTs+,QTs+,JTs,T9s,98s,ATo+,KQo",
    "22+,A2s+,K7s+,Q9s+,J9s+,T8s+,A7o+,KTo+,QTo+,JTo",
]
SOME_WORK = "about 200 hands against 300, on a flop"


@pytest.mark.parametrize("street", BOARDS)
class TestEveryHand:
    def test_fastdeck(self, timed, street):
        hands = fd.Range("random")

        def run():
            return fd.range_equity(hands, hands, BOARDS[street], threads=1)

        work = f"every hand against every hand, on a {street}"
        assert timed(work, "fastdeck", 1, run, 10 * ROUNDS[street]).total == pytest.approx(0.5)

    def test_xiapl(self, timed, xiapl, street):
        hands, board = xiapl.Range.all(), xiapl.mask(BOARDS[street])

        def run():
            return xiapl.range_equity(hands, hands, board, xiapl.exact)

        found = timed(
            f"every hand against every hand, on a {street}", "xiapl", 1, run, ROUNDS[street]
        )
        assert found.hero_aggregate_equity == pytest.approx(0.5)


@pytest.mark.slow
def test_before_the_flop(timed):
    def run():
        return fd.range_equity("random", threads=1)

    assert (
        len(timed("every hand against any, before the flop", "fastdeck", 1, run, 2).equity) == 1326
    )


@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, the total", "xiapl", "pokerfast"])
def test_some_hands(timed, request, who):
    ranges, board = list(map(fd.Range, SOME)), BOARDS["flop"]
    if who == "xiapl":
        xiapl = request.getfixturevalue("xiapl")
        given = (*map(xiapl.Range.from_string, SOME), xiapl.mask(board), xiapl.exact)
    peer = pytest.importorskip("pokerfast.equity") if who == "pokerfast" else None
    run = {
        "fastdeck": lambda: fd.range_equity(*ranges, board, threads=1).total,
        "fastdeck, the total": lambda: fd.equity(ranges, board=board, exact=True, threads=1).equity[
            0
        ],
        "xiapl": lambda: xiapl.range_equity(*given).hero_aggregate_equity,
        "pokerfast": lambda: peer.equity(SOME, board=board.replace(" ", ""), threads=1)[0],
    }[who]
    total = fd.range_equity(*ranges, board).total
    assert timed(SOME_WORK, who, 1, run, 30 if "fastdeck" in who else 8) == pytest.approx(total)


def positions(n, shown):
    deals = fd.Dealer("holdem", 2, rng=1).deal(n)
    return deals.hands.copy(), deals.board[:, :shown]


FLOPS, RIVERS = "different heads-up flops, exact", "different rivers against any hand, exact"


def test_flops(timed):
    hands, boards = positions(10_000, 3)
    found = timed(FLOPS, "fastdeck", 10_000, lambda: fd.equities(hands, boards, threads=1), 15)
    assert (found.trials == 990).all()


def test_flops_xiapl(timed, xiapl):
    hands, boards = positions(1000, 3)
    masks = [
        [xiapl.mask(fd.format_cards(cards)) for cards in (*a, b)]
        for a, b in zip(hands, boards, strict=True)
    ]

    def run():
        return [xiapl.equity([a, b], board, xiapl.exact).players[0].equity for a, b, board in masks]

    assert timed(FLOPS, "xiapl", 1000, run, 15) == pytest.approx(
        fd.equities(hands, boards).equity[:, 0]
    )


@pytest.mark.slow
def test_rivers(timed):
    hands, boards = positions(1_000_000, 5)
    hands[:, 1] = fd.UNKNOWN
    found = timed(RIVERS, "fastdeck", 1_000_000, lambda: fd.equities(hands, boards, threads=1), 2)
    assert abs(found.equity[:, 0].mean() - 0.5) < 0.002


@pytest.mark.slow
def test_rivers_eval7(timed):
    eval7, (hands, boards) = pytest.importorskip("eval7"), positions(1000, 5)
    cards = [eval7.Card(str(card)) for card in fd.Deck()]
    anything = [((cards[a], cards[b]), 1.0) for a, b in fd.Range("random").combos]
    rows = [
        ([cards[c] for c in a[0]], [cards[c] for c in b])
        for a, b in zip(hands, boards, strict=True)
    ]

    def run():
        return [eval7.py_hand_vs_range_exact(hand, anything, board) for hand, board in rows]

    hands[:, 1] = fd.UNKNOWN
    ours = fd.equities(hands, boards).equity[:, 0]
    assert np.allclose(timed(RIVERS, "eval7", 1000, run, 8), ours, atol=1e-5)


@pytest.mark.slow
def test_all_ins_that_repeat(timed):
    hands = fd.Dealer(hands=["top20%", "top15%"], rng=1).deal(30_000).hands
    work = "all-ins of top20% v top15% before the flop, exact"
    found = timed(work, "fastdeck", len(hands), lambda: fd.equities(hands, threads=1), 1)
    assert found.exact.all() and found.equity[-1] == pytest.approx(fd.equity(hands[-1]).equity)


@pytest.mark.parametrize("library", ["arrays", "pandas", "polars", "pyarrow"])
def test_a_table_of_rivers(timed, library):
    deals = fd.Dealer("holdem", 6, rng=1).deal(100_000)
    empty = np.arange(6) >= np.random.default_rng(1).integers(2, 7, (len(deals), 1))
    padded = np.where(empty[..., None], np.uint8(fd.UNKNOWN), deals.hands)
    given = {"hands": padded, "board": deals.board, "folded": empty}
    shares = fd.showdown(**given).shares
    if library != "arrays":
        peer, names = pytest.importorskip(library), np.array([str(card) for card in fd.Deck()])
        seats = np.where(empty, None, names[deals.hands].view("U4")[..., 0])
        frame = peer.table if library == "pyarrow" else peer.DataFrame
        given = {
            "hands": frame({f"seat{k}": seat.tolist() for k, seat in enumerate(seats.T)}),
            "board": frame({"board": names[deals.board].view("U10")[:, 0].tolist()})["board"],
        }
    work, who = "rivers with two to six seats, exact", f"fastdeck, from {library}"
    found = timed(work, who, len(deals), lambda: fd.equities(**given, threads=1), 5)
    assert np.allclose(found.equity, shares)


def test_sampled_positions(timed):
    hands, _ = positions(10_000, 0)

    def run():
        return fd.equities(hands, trials=1000, rng=1, threads=1)

    found = timed("equity trial, 1,000 in each of 10,000 positions", "fastdeck", 10**7, run, 15)
    assert abs(found.equity[:, 0].mean() - 0.5) < 0.01


@pytest.mark.parametrize("who", ["fastdeck", "fastdeck, by another route"])
@pytest.mark.parametrize(
    "seats", [pytest.param(("random", "Th7c"), marks=pytest.mark.slow), ("AhKh", "QQ+")], ids=str
)
def test_a_narrow_range_before_the_flop(timed, who, seats):
    """The other route is the quickest that gives each hand's equity."""
    ours = fd.Range(seats[0]).without(seats[1] * (seats[0] == "random")).combos

    def run():
        if who == "fastdeck":
            return fd.range_equity(*seats, threads=1).equity
        if len(ours) == 1:
            return fd.equity(seats, exact=True, threads=1).equity[:1]
        hands = np.stack(np.broadcast_arrays(ours, fd.parse_cards(seats[1])), axis=1)
        return fd.equities(hands, exact=True, threads=1).equity[:, 0]

    found = timed(f"every hand of {' v '.join(seats)}, before the flop", who, 1, run, 3)
    assert found[-1] == pytest.approx(fd.equity([ours[-1], seats[1]]).equity[0])
