"""Every way of handing over the same decks gives the same report."""

import argparse
import itertools
import json
import random
import re
import shlex
import sys

import numpy as np
import pytest
from flawed_shuffles import fair

import fastdeck as fd
from fastdeck.cli import audit as command
from fastdeck.fairness.audit import audit

pytest.importorskip("scipy")

DECKS = fair(np.random.default_rng(1), 300)
NAMES = [fd.format_cards(deck) for deck in DECKS]


def same(report, decks=DECKS):
    expected = audit(decks)
    assert (report.n, report.p_value) == (expected.n, expected.p_value)
    assert (report.counts == expected.counts).all()


def refilled(decks):
    buffer = np.empty((10, 52), np.uint8)
    for part in np.split(decks, len(decks) // 10):
        buffer[:] = part
        yield buffer


@pytest.mark.parametrize(
    "form",
    [
        lambda decks: np.asfortranarray(decks.astype(">i8")),
        lambda decks: decks.tolist(),
        lambda decks: decks + 1,
        lambda decks: np.split(decks, [0, 1, 1, 130, 1029]),
        lambda decks: fd.format_cards(decks).splitlines(),
        iter,
        refilled,
    ],
)
def test_arrays_and_streams(form):
    decks = fair(np.random.default_rng(2), 1100)
    same(audit(form(decks)), decks)


@pytest.mark.parametrize("style", ["in place", "list", "array", "names"])
def test_functions(style):
    orders = iter(DECKS.tolist())

    def shuffle(cards):
        dealt = [cards[i] for i in next(orders)]
        if style == "in place":
            cards[:] = dealt
        names = [str(fd.Card(card)) for card in dealt]
        return {"list": dealt, "array": np.array(dealt), "names": names}.get(style)

    same(audit(shuffle, n=300))


@pytest.mark.parametrize(
    ("shuffle", "fault"),
    [
        (lambda cards: cards[1:], "call 1 has 51 cards, not 52 and lacks 2c"),
        (lambda cards: [None, *cards[1:]], "call 1 adds an unknown card and lacks 2c"),
        (lambda cards: [], "call 1 has 0 cards"),
        (itertools.cycle, "call 1 has 104 cards"),
    ],
)
def test_a_function_that_spoils_the_deck_fails(shuffle, fault):
    assert audit(shuffle, n=300).faults[0].startswith(fault)


def test_n_ends_an_endless_stream_and_progress_adds_up():
    done = []
    assert audit(itertools.repeat(DECKS), n=1000, progress=done.append).n == sum(done) == 1000
    assert "ended before" in str(audit(DECKS, n=1000))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (5, {}, "source must be"),
        (list(range(52)), {}, "each item"),
        (DECKS[0], {}, "shape"),
        (DECKS[None], {}, "shape"),
        (DECKS / 1, {}, "integers"),
        (DECKS.astype(int) - 1, {}, "-1 in row 0"),
        (DECKS[:, :0], {}, "a row must have"),
        (DECKS * 0, {}, "two different"),
        (itertools.repeat(DECKS[:0]), {"n": 300}, "empty batches"),
        (len, {}, "must return a list"),
        (DECKS, {"n": 0}, "n must"),
        (DECKS, {"level": 1}, "level must"),
        (DECKS, {"level": float("nan")}, "level must"),
        (DECKS, {"deck": "Ah Kd"}, "the deck has 2"),
    ],
)
def test_bad_input_is_named(source, options, message):
    with pytest.raises(fd.FastdeckError, match=message):
        audit(source, **options)


def numbers(gap, base=0, form="{}"):
    return [gap.join(form.format(card + base) for card in deck) for deck in DECKS.tolist()]


HEADER = ",".join(map(str, range(52)))
FILES = {
    "names": NAMES,
    "run together": [line.replace(" ", "") for line in NAMES],
    "symbols": [fd.format_cards(deck, "symbols").replace("T", "10") for deck in DECKS],
    "long names": [fd.format_cards(deck, "long") for deck in DECKS],
    "quoted": ['"' + line.replace(" ", '";"') + '";' for line in NAMES],
    "from 0": numbers(" "),
    "from 1": numbers("\t", 1),
    "floats": numbers(" ", 0, "{:.18e}"),
    "lists": [str(deck) for deck in DECKS.tolist()],
    "title": ["Shuffles of 3 May", "seed: 42", "", "deck", *NAMES],
    "numbered header": [HEADER, *(line.replace(" ", ",") for line in NAMES)],
    "pandas": ["," + HEADER, *(f"{i},{line}" for i, line in enumerate(numbers(",")))],
    "labels": [f"Deck {i}: {line}" for i, line in enumerate(NAMES)],
    "labelled numbers": [f"{i}: {line}" for i, line in enumerate(numbers(","))],
    "padded title": ["Shuffles" + "," * 51, "," * 51, *(n.replace(" ", ",") for n in NAMES)],
    "log": ["time,cards,note", *(f"2024-05-03 12:00:07,{line},ok" for line in NAMES)],
    "gaps": ["# a note", *NAMES[:100], "", ";;;", " ", *NAMES[100:], ""],
    "seats": ["N: {} E: {} S:{} W: {}".format(*re.findall(".{38} ?", line)) for line in NAMES],
    "remarks": [f"{line},{'recut' * (i % 9 == 0)}" for i, line in enumerate(NAMES)],
    "club header": [",".join(f"c{i}" for i in range(1, 53)), *(n.replace(" ", ",") for n in NAMES)],
    "tables": [f"table {i % 5} deck {i}: {d}" for i, d in enumerate(DECKS.tolist())],
    "joined": ["deck", *NAMES[:100], "\ufeffdeck", *NAMES[100:]],
}


@pytest.fixture
def saved(tmp_path):
    def save(lines, encoding="utf-8", end="\n"):
        (tmp_path / "decks.txt").write_bytes(end.join(lines).encode(encoding))
        return tmp_path / "decks.txt"

    return save


@pytest.mark.parametrize("form", FILES)
def test_files_as_people_write_them(saved, form):
    same(audit(saved(FILES[form])))


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_files_as_programs_save_them(saved, encoding, end):
    same(audit(saved(["Mélanges", *NAMES], encoding, end)))


def test_text_in_an_encoding_that_cannot_be_told_is_named(saved):
    with pytest.raises(ValueError, match="save the file as UTF-8"):
        audit(saved(["♠A ♥K ♦2", "♥K ♠A ♦2"], "utf-16-le"))
    assert fd.load(saved(["♠A ♥K ♦2"], "utf-16")).tolist() == [[51, 46, 1]]


@pytest.mark.parametrize("spell", [int, fd.Card, lambda card: str(fd.Card(card)).lower()])
def test_a_rigged_card_is_not_taken_for_a_word(saved, spell):
    form = "house: {} {} player: {} {} {}"
    rows = fd.deal(2000, 4, deck=range(51), rng=1).tolist()
    report = audit(saved([form.format(*map(spell, [51, *row])) for row in rows]))
    assert not report.passed and report.counts.sum() == 5 * 2000


@pytest.mark.parametrize("spell", [int, fd.Card])
def test_a_rigged_card_that_is_also_dealt_fails(saved, spell):
    rows = fd.deal(2000, 2, rng=1).tolist()
    lines = ["house: {} player: {} {}".format(*map(spell, [7, *row])) for row in rows]
    assert not audit(saved(lines)).passed


def test_numbers_from_1_meet_a_given_deck(saved):
    same(audit(saved(FILES["from 1"]), deck=fd.Deck()))


def test_a_file_of_a_labelled_deck(saved):
    deck = fd.Deck.from_counts({"Basic Land": 5, "Bolt": 3})
    rows = fair(np.random.default_rng(3), 200, deck.cards)
    lines = [";".join(deck.labels[card] for card in row) for row in rows]
    same(audit(saved(["My deck", *lines]), deck=deck), rows)


def test_npy_files(tmp_path):
    path = tmp_path / "decks.npy"
    np.save(path, DECKS.astype(np.int32))
    same(audit(path))
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="not a readable .npy"):
        audit(path)


def test_wrong_cards_are_findings_with_their_lines(saved):
    lines = ["title", "", *NAMES]
    lines[2], lines[50] = lines[2].replace("As", "Kd"), lines[50].replace("7h", "")
    assert audit(saved(lines)).faults == (
        "line 3 repeats Kd and lacks As",
        "line 51 has 51 cards, not 52 and lacks 7h",
    )


@pytest.mark.parametrize("line", [0, 1, 200, 299])
@pytest.mark.parametrize(
    ("form", "card", "slip"),
    [
        ("names", "As", "Ax"),
        ("run together", "As", "Ax"),
        ("long names", "ace of spades", "ace of spuds"),
        ("from 0", "51", "5.1"),
        ("from 0", "51", "510"),
    ],
)
def test_an_unreadable_line_is_an_error_with_its_number(saved, form, card, slip, line):
    lines = list(FILES[form])
    lines[line] = lines[line].replace(card, slip)
    with pytest.raises(ValueError, match=f"^line {line + 1}[:,] "):
        audit(saved(lines))


def test_decks_left_in_order_are_not_taken_for_headers(saved):
    assert audit(saved([HEADER.replace(",", " ")] * 300)).n == 300
    assert audit(saved([HEADER, *numbers(","), HEADER, HEADER])).n == 302


def test_a_spreadsheet_error_is_not_a_comment(saved):
    with pytest.raises(ValueError, match="^line 301.*'#N/A'"):
        audit(saved([*numbers(","), "#N/A,3,4"]))


@pytest.mark.parametrize(
    ("lines", "message"),
    [([], "too few"), (["PK\x03\x04"], "not a text file"), (["Ah" * 2**18], "line 1 is too long")],
)
def test_files_without_decks(saved, lines, message):
    with pytest.raises(ValueError, match=message):
        audit(saved(lines))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_shuffles.py").write_text(
        "def turn(cards):\n    print('turning')\n    cards.reverse()\n"
        "def broken(cards):\n    return cards[52]\n"
        "def lazy(cards):\n    yield cards[52]\n"
    )
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    return lambda line: command.run(parser.parse_args(shlex.split(line)))


@pytest.mark.parametrize(
    ("line", "status", "size"),
    [
        ("fastdeck -n 1e3 --seed 1", 0, 52),
        ("fastdeck -n 1e3 --seed 1 --deck short --packs 2 --jokers 2", 0, 74),
        ("nearest-free-slot -n 500", 1, 52),
        ("random:shuffle -n 500 --deck 1,2,3,4,5", 0, 5),
        ("random:shuffle -n 500 --deck Land=3,Bolt=2 --deck Elf=1", 0, 6),
        ("my_shuffles:turn -n 300", 1, 52),
        ("my_shuffles.py:turn -n 300", 1, 52),
        ("decks.txt", 0, 52),
    ],
)
def test_the_command(run, saved, capsys, line, status, size):
    saved(NAMES)
    random.seed(1)
    assert run(f"{line} --json") == status
    assert json.loads(capsys.readouterr().out)["deck_size"] == size


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("missing.txt", "not a file"),
        ("fastdeck:stride", "fastdeck:stride16"),
        ("no_such_module:shuffle", "cannot load"),
        ("my_shuffles.py:other", "no function called other"),
        ("my_shuffles.py:broken", "raised IndexError"),
        ("my_shuffles.py:lazy", "raised IndexError"),
        ("random:shuffle --deck a=1,a=2", "each name once"),
        ("random:shuffle --seed 1", "--seed is only"),
    ],
)
def test_the_command_names_bad_input(run, line, message):
    with pytest.raises(fd.FastdeckError, match=message):
        run(line)


@pytest.mark.parametrize(
    ("form", "flag", "value"),
    [
        ("{i},{codes}", "--columns", ",".join(map(str, range(1, 53)))),
        ("ann's {names} took 3s", "--pattern", '"s (.*) took"'),
    ],
)
def test_a_refusal_ends_with_the_flag_to_give(run, saved, capsys, form, flag, value):
    rows = zip(range(300), numbers(","), NAMES, strict=True)
    saved([form.format(i=i, codes=codes, names=names) for i, codes, names in rows])
    with pytest.raises(fd.FastdeckError, match=f"{flag}$"):
        run("decks.txt")
    assert run(f"decks.txt --json {flag} {value}") == 0
    assert json.loads(capsys.readouterr().out)["p_value"] == audit(DECKS).p_value
