import copy
import pickle

import numpy as np
import pytest
from helpers import assert_near
from hypothesis import given
from hypothesis import strategies as st
from reference import stream, table

import fastdeck as fd

MOST = {"holdem": 22, "omaha": 11, "omaha5": 9, "omaha6": 7, "shortdeck": 15, "stud": 7, "draw": 10}
MOST |= {
    "omaha_hilo": 11,
    "omaha5_hilo": 9,
    "stud_hilo": 7,
    "razz": 7,
    "deuce_seven": 10,
    "badugi": 13,
}
SEATINGS = [(game, n) for game, most in MOST.items() for n in (2, 6, most - 1, most)] + [
    ("bridge", 4)
]


def deck_of(game):
    return range(16 if game == "shortdeck" else 0, 52)


def played_out(table):
    while not table.finished:
        table.deal()
    return table.hands.tolist(), table.board.tolist()


@pytest.mark.parametrize(("game", "players"), SEATINGS)
def test_games_are_dealt_as_at_a_table(kernel, game, players):
    dealer, key = fd.Dealer(game, players, rng=9), stream.key_from_seed(9)
    deals, deck = dealer[0:70], fd.Deck(deck_of(game), rng=9)
    for number in range(3):
        expected = table.deal(key, number, table.STAGES[game], deck_of(game), [[]] * players)
        assert (deals.hands[number].tolist(), deals.board[number].tolist()) == expected
        assert played_out(dealer.table()) == expected
        assert played_out(fd.Table(game, players, deck=deck)) == expected


@given(st.sampled_from(SEATINGS), st.randoms(), st.sampled_from([0.1, 0.5, 0.9, 1]))
def test_known_cards_leave_the_deck_and_the_rest_fill_in(seating, random, share):
    game, players = seating
    some = fd.Dealer(game, players, rng=random.getrandbits(32))[0]
    spare = sorted(set(deck_of(game)) - set(some.cards.tolist()))
    some.cards[[random.random() >= share for _ in some.cards]] = fd.UNKNOWN
    known = {"hands": some.hands.tolist(), "board": some.board.tolist()}
    known["dead"] = random.sample(spare, random.randint(0, len(spare)))
    dealer = fd.Dealer(game, rng=9, start=99, **known)
    expected = table.deal(stream.key_from_seed(9), 99, table.STAGES[game], deck_of(game), **known)
    assert (dealer[99].hands.tolist(), dealer[99].board.tolist()) == expected
    by_hand = dealer.table()
    assert played_out(by_hand) == expected
    everything = [*dealer[99].cards, *by_hand.burned, *by_hand.deck.cards, *known["dead"]]
    assert sorted(everything) == list(deck_of(game))


def test_a_game_of_ones_own(kernel):
    deck = fd.Deck(packs=2, jokers=4)
    stages = [fd.Round("first", burn=2, hand=3, board=1), fd.Round("second", burn=1, hand=2)]
    game = fd.Game("mine", stages, deck=deck, seats=["me"])
    dealer = pickle.loads(pickle.dumps(fd.Dealer(game, hands={"me": "As As"}, rng=1)))
    expected = table.deal(
        stream.key_from_seed(1), 0, [(2, 3, 1), (1, 2, 0)], list(deck), [[51, 51]]
    )
    assert (dealer[0].hands.tolist(), dealer[0].board.tolist()) == expected
    assert played_out(dealer.table()) == expected


def test_a_game_cannot_change():
    with pytest.raises(AttributeError):
        fd.Dealer().game.max_players = 3


def test_stages():
    at = fd.Table("holdem", 2, deck=fd.Deck(), shuffle=False)
    assert (at.stage, at.hands.shape, at.board.size) == (None, (2, 0), 0)
    with pytest.raises(ValueError, match="preflop is next, not 'flop'"):
        at.deal(fd.Stage.FLOP)
    at.deal(fd.Stage.PREFLOP).deal("flop")
    twin = copy.copy(at)
    assert (at.stage, at.burned.tolist(), at.board.tolist()) == ("flop", [4], [5, 6, 7])
    assert played_out(at) == played_out(twin) == ([[0, 2], [1, 3]], [5, 6, 7, 9, 11])
    assert at.showdown().winners.tolist() == [True, True]  # the board's full house plays
    with pytest.raises(ValueError, match="over"):
        at.deal()


def test_a_table_that_runs_out_of_cards_is_unchanged():
    at = fd.Table("holdem", 2).deal()
    at.deck.draw(45)
    for _ in range(2):
        with pytest.raises(ValueError, match="too many cards"):
            at.deal()
    assert (at.stage, len(at.deck)) == ("preflop", 3)


def test_draw_poker_replacements_follow_in_the_same_shuffle():
    assert (
        fd.Dealer("draw", 2, rng=1).table().deal().deck.draw(3)
        == fd.deal(1, 13, rng=1)[0, 10:].tolist()
    )


def test_numbers_batches_and_indexing():
    dealer = fd.Dealer(rng=1, start=2**64 - 1000)
    whole, batches = copy.copy(dealer).deal(1000), list(dealer.batches(1000, size=300))
    assert [len(batch) for batch in batches] == [300, 300, 300, 100]
    assert np.array_equal(np.vstack([batch.cards for batch in batches]), whole.cards)
    assert whole.numbers.tolist() == list(range(2**64 - 1000, 2**64))
    for part in (
        dealer[2**64 - 1],
        dealer[2**64 - 9 : 2**64 : 4],
        whole[::-7],
        whole[whole.board[:, 0] > 40],
    ):
        assert np.array_equal(part.cards, whole.cards[part.numbers - np.uint64(2**64 - 1000)])
    assert (dealer[5].hands.shape, dealer[5].numbers, len(dealer[5:5])) == ((6, 2), 5, 0)
    with pytest.raises(ValueError, match="last deal number"):
        dealer.deal(1)


def test_spawned_dealers_are_new_each_time():
    dealer = fd.Dealer(hands={0: "AsKs"}, rng=1)
    children = dealer.spawn(2) + pickle.loads(pickle.dumps(dealer)).spawn(1)
    for child, seed in zip(children, np.random.SeedSequence(1).spawn(3), strict=True):
        assert np.array_equal(child[0].cards, fd.Dealer(hands={0: "AsKs"}, rng=seed)[0].cards)
    assert np.array_equal(fd.Dealer(hands={0: "AsKs"}, rng=dealer.seed)[0].cards, dealer[0].cards)


def test_a_spawned_dealer_deals_by_its_own_seed():
    dealer = fd.Dealer(hands=["QQ+,AK", "22+"], rng=1)
    dealer.table()
    child = dealer.spawn(1)[0]
    fresh = fd.Dealer(hands=["QQ+,AK", "22+"], rng=child.seed)
    assert played_out(child.table()) == played_out(fresh.table())
    assert np.array_equal(child.deal(100).cards, fresh.deal(100).cards)


def aces(deals):
    return (deals.hands[:, 0] >= 48).all(axis=1)


@pytest.mark.parametrize("size", [1, 7, 500])
def test_kept_deals_do_not_depend_on_the_batch_size(size):
    dealer = fd.Dealer(rng=1, start=10)
    tried = dealer[10:40_000]
    expected = tried[aces(tried)][:100]
    batches = list(dealer.batches(100, size=size, where=aces))
    assert np.array_equal(np.vstack([batch.cards for batch in batches]), expected.cards)
    assert np.array_equal(np.hstack([batch.numbers for batch in batches]), expected.numbers)
    assert dealer.position == int(expected.numbers[-1]) + 1


def test_strong_notrump_probability():
    north = fd.Dealer("bridge", rng=1).deal(500_000).hands[:, 0]
    points, shape = fd.tally(north, fd.HCP), np.sort(fd.suit_lengths(north)) @ [1, 10, 100, 1000]
    kept = (points >= 15) & (points <= 17) & np.isin(shape, [4333, 4432, 5332])
    assert_near(kept.mean(), 30_897_212_184 / 635_013_559_600, 500_000)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.deal(-1), "at least 0"),
        (lambda d: d.deal(10**14), "GB"),
        (lambda d: d.deal(2**64), "last deal number"),
        (lambda d: d.deal(1, threads=0), "threads"),
        (
            lambda d: d.deal(1, where=lambda x: x.board[:, 0] > 60, limit=5000),
            "5,000 tried.*limit=",
        ),
        (lambda d: d.deal(1, where=lambda x: x.board[:, 0]), "booleans"),
        (lambda d: d.deal(1, where=lambda x: x.board > 3), "shape"),
        (lambda d: d.deal(1, where=lambda x: x.board.sort()), "read-only"),
        (lambda d: d.batches(5, size=0), "size"),
        (lambda d: d[2**64], "at most"),
        (lambda d: d[-1], "at least"),
        (lambda d: d[0:5][1.5], "indexed by rows"),
        (lambda d: d[0:5][True], "one boolean a row"),
        (lambda d: d[5:], "needs an end"),
        (lambda d: d[0 : 2**63 : 2], "GB"),
        (list, "never runs out"),
        (lambda d: d.spawn(10**9), "at most"),
    ],
)
def test_a_failed_call_leaves_the_position(call, message):
    dealer = fd.Dealer(rng=1, start=5)
    with pytest.raises((ValueError, TypeError), match=message):
        call(dealer)
    assert dealer.position == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 1}, "2 to 22 players, not 1"),
        ({"players": 23}, "2 to 22"),
        ({"game": "bridge", "players": 3}, "takes 4 players"),
        ({"game": "snap"}, "no game 'snap'"),
        ({"hands": {6: "AsKs"}}, "at most 5"),
        ({"hands": ["As", "Ks", "Qs"], "players": 2}, "at most 1"),
        ({"hands": {0: "As Ks Qs"}}, "too many cards"),
        ({"hands": {0: "Ah Kx"}}, "Kx"),
        ({"hands": {0: "AsKs"}, "dead": "Ks"}, "Ks is used more"),
        ({"hands": "AsKs"}, "hands must be like"),
        ({"game": "bridge", "hands": {"S": "As", 2: "Ks"}}, "given twice"),
        ({"game": "shortdeck", "board": "2c"}, "2c is not in the deck"),
        ({"game": "stud", "board": "2c"}, "too many cards"),
        ({"players": 22, "dead": "2c 3c 4c 5c"}, "needs 49 and the deck has 48"),
        ({"hands": {0: " "}}, "empty"),
        ({"dead": "??"}, "not in the deck"),
    ],
)
def test_bad_dealers(options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.Dealer(**options)


@pytest.mark.parametrize(
    ("stages", "options", "message"),
    [
        ([], {}, "no cards"),
        ([fd.Round("a", hand=53)], {}, "too many cards"),
        ([fd.Round("a", hand=1)] * 2, {}, "different names"),
        ([fd.Round("a", hand=5)], {"max_players": 11}, "at most 10"),
        ([fd.Round("a", hand=5)], {"scoring": "low"}, "scoring"),
        ([fd.Round("a", hand=5)], {"seats": ["board"]}, "board"),
        ([("a", 0, 5)], {}, "list of Round"),
    ],
)
def test_bad_games(stages, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        fd.Game("mine", stages, **options)


@pytest.mark.parametrize("n", [1, 4, 5, 64, 65])
def test_small_calls_give_the_same_deals_as_large_ones(kernel, n):
    dealer = fd.Dealer(hands={0: "As", 2: "QQ+,AK"}, rng=1, start=65_534)
    expected = dealer[65_000:66_000].cards[534:]
    assert np.array_equal(dealer.deal(n).cards, expected[:n])
    assert np.array_equal(dealer[65_534 + n].cards, expected[n])


def test_a_seat_of_several_hands_is_their_range():
    one, other = (fd.Dealer(hands=[s, "22"], rng=1) for s in ("AhKh QsQd", fd.Range("AhKh,QsQd")))
    assert np.array_equal(one.deal(50).cards, other.deal(50).cards)
    with pytest.raises(ValueError, match="too many cards"):
        fd.Dealer(hands={0: "Ah Kh Qs Qd"})


def test_a_game_may_deal_only_a_board(tmp_path):
    game = fd.Game("flop", [fd.Round("flop", burn=1, board=3)])
    dealer = fd.Dealer(game, rng=1)
    deals = dealer.deal(5)
    assert np.array_equal(deals.board, fd.deal(5, 4, rng=1)[:, 1:]) and deals.hands.shape == (
        5,
        1,
        0,
    )
    assert "0: board " in str(deals) and "board" in str(dealer.table().deal())
    deals.save(tmp_path / "flops.csv")
    assert np.array_equal(fd.load(tmp_path / "flops.csv"), deals.cards)


def test_a_game_says_where_a_decks_seed_belongs():
    with pytest.raises(ValueError, match="rng= to the Dealer"):
        fd.Game("mine", [fd.Round("deal", hand=2)], deck=fd.Deck(rng=1))


def test_a_nested_seed_prints_and_pickles():
    try:
        dealer = fd.Dealer(rng=np.random.SeedSequence([[1, 2], [3, 2**40]]))
    except TypeError:
        pytest.skip("this NumPy takes no nested seeds")
    assert f"SeedSequence([1, 2, 3, {2**40}])" in repr(dealer)
    assert np.array_equal(pickle.loads(pickle.dumps(dealer))[5].cards, dealer[5].cards)


def test_a_game_of_your_own_must_be_told_how_many_play():
    stages = [fd.Round("deal", hand=2)]
    for options in [{}, {"max_players": 4}, {"min_players": 2, "seats": "NESW"}]:
        game = fd.Game("holdem", stages, **options)
        for seat in (fd.Dealer, fd.Table, lambda game: fd.Dealer(game, hands={0: "As"})):
            with pytest.raises(ValueError, match="say how many"):
                seat(game)
        assert fd.Dealer(game, hands=["As", None]).players == 2
    assert fd.Dealer(fd.Game("x", stages, min_players=8, max_players=8)).players == 8
    assert fd.Dealer(fd.Game("x", stages, seats="NESW")).players == 4
    assert fd.Dealer(pickle.loads(pickle.dumps(fd.Dealer("omaha").game))).players == 6


def test_the_probability_of_a_range():
    def chance(hands, **known):
        return fd.Dealer("holdem", 2, hands=hands, **known).probability

    assert chance({0: "AA"}) * 221 == 1
    assert chance({0: "AA,KK", 1: "AsQd"}, board="Kh") * (49 * 48 // 2) == 3 + 3
    for hands in (["AA", "KK"], {0: "AA,KK:0.5"}):
        with pytest.raises(ValueError, match="one range without weights"):
            chance(hands)


@pytest.mark.parametrize("hand", ["AKQ.-.T98.J4", "AKQ.–.T98.J4 ??", "♠AKQ ♥— ♦T98 ♣J4"])
def test_a_void_is_not_filled_at_random(hand):
    for read in (fd.Holding, lambda hand: fd.Dealer("bridge", hands={"N": hand})):
        with pytest.raises(ValueError, match="8 cards.*hearts=0"):
            read(hand)
    for seat, has_hearts in [(fd.Holding(hand, hearts=0), False), ("AKQ..T98.J4", True)]:
        north = fd.Dealer("bridge", hands={"N": seat}, rng=1).deal(50).hand("N")
        assert (fd.suits(north) == 2).any() == has_hearts


@pytest.mark.parametrize("hand", ["AKQ32.-.T9876.J43", "9c - 4d - Kh - 2s", "Ah-Kd-Qc"])
def test_other_dashes_are_plain(hand):
    dealt = fd.Dealer("bridge", hands={"N": hand})[0].hand("N")
    assert set(fd.parse_cards(hand)) <= set(dealt)


def test_a_refusal_names_only_a_few_of_many_seats():
    hands = [fd.Holding.count("A K Q J T 9 8 7 6 5 4 3 2", 1)] * 2000
    with pytest.raises(ValueError, match="seat4 and 1,995 more seats cannot be counted"):
        _ = fd.Dealer.from_deck(fd.Deck(packs=40), 1, 2000, hands=hands).probability
