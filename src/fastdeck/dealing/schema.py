"""Describes a dealer's output to the export layer."""

from numpy.random import SeedSequence

from fastdeck._support.seeds import STREAM_VERSION, seed_state
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import PACK, UNKNOWN, name_of
from fastdeck.dealing.game import deck_of
from fastdeck.dealing.known_cards import Known
from fastdeck.export.schema import FORMAT_VERSION, Schema


def _about_seed(seed: SeedSequence | None) -> dict[str, object]:
    if seed is None:
        return {"seed": None, "spawn_key": [], "pool_size": None}
    entropy, spawn_key, pool_size = seed_state(seed)
    # The seed is text, because a JSON reader may round a large number.
    return {"seed": str(entropy), "spawn_key": list(spawn_key), "pool_size": pool_size}


def _about(known: Known, seed: SeedSequence | None) -> dict[str, object]:
    """Return enough to deal the same cards again, in plain values."""
    game = known.game

    def text_of(columns: range) -> str | None:
        cards = [known.row[column] for column in columns]
        return cards_text(cards, game.labels) if set(cards) - {UNKNOWN} else None

    about: dict[str, object] = {
        "format": FORMAT_VERSION,
        "stream": STREAM_VERSION,
        "game": game.name,
        "players": known.players,
        **_about_seed(seed),
        "hands": [text_of(known.hand_columns(seat)) for seat in range(known.players)],
        "board": text_of(known.board_columns()),
        "dead": cards_text(known.dead, game.labels) or None,
        "labels": None if game.labels is None else list(game.labels),
    }
    if game.wild:
        about["wild"] = game.wild
    if known.conditions is not None:
        known.conditions.describe(about, game.hand_size)
    return about


def schema_for(known: Known, seed: SeedSequence | None) -> Schema:
    """Return what every format needs to know of these deals."""
    game = known.game
    deck = deck_of(game).cards
    seats = game.seat_names(known.players)
    columns = [f"{seat}_{place}" for seat in seats for place in range(game.hand_size)]
    columns += [f"board_{place}" for place in range(game.board_size)]
    names = [name_of(code, game.labels) for code in range(max(deck) + 1)]
    is_one_pack = game.labels is None and sorted(deck) == list(range(PACK))
    is_bridge = is_one_pack and known.players == 4 and game.hand_size == 13
    return Schema(columns, names, _about(known, seed), seats if is_bridge else None)
