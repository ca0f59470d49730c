"""Partial deals, stripped packs and sorted hands, in the files that people keep them in."""

import json
import math

import numpy as np
import pytest
from flawed_shuffles import fair

import fastdeck as fd
from fastdeck.cli.main import main

pytest.importorskip("scipy")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "deals.csv"


def names(rows):
    return [line.split() for line in fd.format_cards(rows).split("\n")]


LINES = {
    "labels": "house: {} {} player: {} {} board: {} {} {} {} {}".format,
    "seats": "N: {} {} E: {} {} S: {}{} W: {} {} {}".format,
    "pairs": "12:00:07 house: {}{} player:{}{} board: {},{},{},{},{}".format,
    "JSON": lambda *c: json.dumps({"house": c[:2], "player": c[2:4], "board": c[4:]}),
}


@pytest.mark.parametrize(
    ("form", "spell"),
    [
        *((form, names) for form in LINES),
        ("labels", np.ndarray.tolist),
    ],
)
def test_every_card_of_a_labelled_line_is_read(rng, path, form, spell):
    rows = fair(rng, 600, dealt=9)
    rigged = np.sort(rows)[:, ::-1]
    rigged[:, 4:] = rng.permuted(rigged[:, 4:], axis=1)
    for dealt in (rows, rigged):
        path.write_text("\n".join(LINES[form](*row) for row in spell(dealt)))
        report = fd.audit(path)
        assert (report.passed, report.counts.shape) == (dealt is rows, (52, 9))
        assert report.notes[0] == f"Line 1 was read as {' '.join(map(str, spell(dealt)[0]))}."


def test_labels_keep_apart_cards_that_look_sorted(rng, path):
    rows = np.sort(fair(rng, 600, dealt=2))
    path.write_text("\n".join(f"player: {low} house: {high}" for low, high in names(rows)))
    assert not fd.audit(path).passed


def test_cards_in_a_notation_that_is_not_known_are_not_skipped(rng, path):
    path.write_text(fd.format_cards(fair(rng, 300)).replace("A", "1"))
    with pytest.raises(ValueError, match=r"line 1: '1[cdhs]'"):
        fd.audit(path)


def test_a_first_card_that_counts_up_is_not_a_row_number(rng, path):
    rows = [[i % 52, *row[row != i % 52]] for i, row in enumerate(fair(rng, 520))]
    np.savetxt(path, np.array(rows)[:, :5], "%d")
    report = fd.audit(path)
    assert (report.passed, report.counts.shape) == (False, (52, 5))


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("k", range(2, 8))
def test_csv_from_pandas(path, k, index):
    rows = fd.deal(3000, k, rng=1)
    pytest.importorskip("pandas").DataFrame(rows).to_csv(path, index=index)
    report = fd.audit(path)
    assert report.passed and (report.n, report.p_value) == (3000, fd.audit(rows).p_value)


def test_all_that_fastdeck_writes(tmp_path, path, capsys):
    pd, _ = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    deals = fd.Dealer(players=2, rng=1).deal(400)
    deals.save(path), deals.save(tmp_path / "a.parquet")
    (tmp_path / "titled.csv").write_text(f"My deals,,,,\n{path.read_text('utf-8')}Total,,,,\n")
    main(["deal", "-n", "400", "--players", "2", "--seed", "1"])
    (tmp_path / "printed.txt").write_text(capsys.readouterr().out)
    tables = [make(names=x) for make in (deals.to_arrow, deals.to_pandas) for x in (False, True)]
    batches = fd.Dealer(players=2, rng=1).batches(400, 64)
    expected = fd.audit(deals.cards)
    for source in (*tmp_path.iterdir(), *tables, pd.read_csv(path)):
        report = fd.audit(source)
        assert report.passed and (report.n, report.p_value) == (400, expected.p_value)
    assert fd.audit(batches).tests == fd.audit(deals).tests == fd.audit(path, game="holdem").tests
    notes = " ".join(fd.audit(tmp_path / "titled.csv").notes)
    assert "line 1, 'My deals'" in notes


def test_deals_of_a_labelled_deck(path):
    deck = fd.Deck.from_counts({"Basic Land": 24, "1": 4, "Other": 32})
    deals = fd.Dealer(fd.Game("duel", [fd.Round("deal", hand=7)], deck=deck), 2, rng=1).deal(300)
    deals.save(path)
    assert fd.audit(deals).passed and fd.audit(path, deck=deck).p_value == fd.audit(deals).p_value
    with pytest.raises(ValueError, match="deck="):
        fd.audit(path)


def test_known_cards_are_named_as_a_cause():
    assert "known cards" in fd.audit(fd.Dealer(hands={0: "As"}, rng=1).deal(300)).likely_cause


ITALIAN = [card for card in range(52) if card // 4 not in (6, 7, 8)]


@pytest.mark.parametrize(
    "deck",
    [range(28, 52), range(20, 52), ITALIAN, range(12, 52), range(24), range(1, 41), range(1, 50)],
)
def test_partial_deals_from_smaller_decks(rng, path, deck):
    rows = fair(rng, 1000, list(deck), 6)
    path.write_text(fd.format_cards(rows) if 51 in deck else "\n".join(map(str, rows.tolist())))
    for source in (rows, path):
        report = fd.audit(source)
        assert (report.passed, report.deck_size) == (True, len(deck))


@pytest.mark.parametrize(
    "deck", [range(48), range(4, 52), range(1, 51), [card for card in range(52) if card % 4]]
)
def test_cards_that_are_never_seen_may_leave_the_deck_in_doubt(rng, deck):
    rows = fair(rng, 1000, list(deck), 6)
    with pytest.raises(ValueError, match="deck="):
        fd.audit(rows)
    assert fd.audit(rows, deck=deck).passed and not fd.audit(rows, deck=range(52)).passed


def bridge(decks):
    return [fd.format_cards(deck, "pbn") for deck in decks]


def test_pbn_is_tested_without_regard_to_order(tmp_path):
    fd.Dealer("bridge", rng=1).save(tmp_path / "boards.pbn", 500)
    report = fd.audit(tmp_path / "boards.pbn")
    assert report.passed
    assert "sorted (cards 1 to 13, 14 to 26, 27 to 39, 40 to 52)" in report.notes[-1]
    rows = fd.load(tmp_path / "boards.pbn")
    assert fd.audit(np.split(rows, [1, 130])).p_value == report.p_value


def test_flaws_show_through_sorted_hands(rng):
    decks = fair(rng, 1500)
    favoured = decks[(decks[:, :13] == 51).any(axis=1) | (rng.random(1500) < 0.5)]
    assert fd.audit(bridge(favoured)).largest_bias.startswith("As is among cards 1 to 13")
    flat = decks[fd.suit_lengths(decks.reshape(-1, 4, 13)).max(axis=(1, 2)) < 6]
    assert "too flat" in fd.audit(bridge(flat)).likely_cause
    assert "duplicated" in fd.audit(bridge([*decks[:400], *decks[:3]])).likely_cause


def test_unknown_hands_cannot_be_audited(rng, path):
    decks = fair(rng, 300)
    decks[:, :13] = fd.UNKNOWN
    path.write_text("\n".join(bridge(decks)))
    with pytest.raises(ValueError, match="unknown"):
        fd.audit(path)


def test_a_deck_that_is_partly_in_order_is_not_taken_for_hands(rng):
    decks = fair(rng, 500)
    decks[:, :5].sort()
    assert not fd.audit(decks).passed


@pytest.mark.parametrize(
    ("n", "start", "stop"),
    [(6800, 0, 4000), (6800, 2800, 6800), (900, 333, 533), (40_000, 32_750, 33_000)],
)
def test_a_lottery_that_was_sorted_for_a_time_passes(rng, n, start, stop):
    rows = fair(rng, n, range(1, 50), 6)
    rows[start:stop].sort()
    report = fd.audit(rows)
    assert report.passed
    assert f"sorted (cards 1 to 6) in deals {start + 1:,} to {stop:,}," in " ".join(report.notes)
    assert fd.audit(np.split(rows, [1, 130, 700])).tests == report.tests


@pytest.mark.parametrize("length", [40, 50, 70, 95])
def test_a_short_sorted_stretch_passes_wherever_it_lies(rng, length):
    for start in range(200, 264, 13):
        rows = fair(rng, 600, range(1, 50), 6)
        rows[start : start + length].sort()
        report = fd.audit(rows)
        assert report.passed and "sorted (cards 1 to 6) in deals" in " ".join(report.notes)


def test_the_order_of_the_other_draws_is_still_tested(rng):
    rows = fair(rng, 6800, range(1, 50), 6)
    rows[:4000].sort()
    rows[4000::4, :2].sort()
    assert not fd.audit(rows).passed


def test_stretches_may_be_sorted_in_different_ways(rng):
    rows = fair(rng, 3000, dealt=9)
    rows[:2000, :2] = np.sort(rows[:2000, :2])[:, ::-1]
    rows[1000:, 4:7].sort()
    report = fd.audit(rows, game="holdem")
    assert report.passed and "(cards 1 to 2, 5 to 7)" in " ".join(report.notes)


def test_repeats_are_expected_among_rows_that_are_sorted_alike(rng):
    rows = fair(rng, 3000, range(20), 5)
    rows[:1000].sort()
    (test,) = (test for test in fd.audit(rows, deck=range(20)).tests if "repeated" in test.name)
    expected = math.comb(1000, 2) / math.comb(20, 5) + math.comb(2000, 2) / math.perm(20, 5)
    assert test.passed and f"against {expected:.0f} if fair" in test.finding


def test_a_function_is_never_taken_to_sort_hands(rng):
    assert not fd.audit(
        lambda cards: np.sort(rng.permutation(cards).reshape(4, 13)).ravel().tolist(), n=300
    )


@pytest.mark.slow
@pytest.mark.parametrize(("size", "hands"), [(49, (1, 6)), (52, (1, 2)), (12, (3, 4))])
def test_fair_sorted_hands_fail_at_the_stated_rate(rng, size, hands):
    def report():
        rows = fair(rng, 400, range(size), np.prod(hands)).reshape(-1, *hands)
        return fd.audit(np.sort(rows).reshape(400, -1), deck=range(size), level=0.2)

    # At a rate of 0.2, there would be more than 35 about once in 10,000 runs.
    assert 2 <= sum(not report().passed for _ in range(100)) <= 35
