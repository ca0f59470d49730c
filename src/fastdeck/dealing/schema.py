"""Describes a dealer's output to the export layer."""

from numpy.random import SeedSequence

from fastdeck._support.seeds import STREAM_VERSION, seed_state
from fastdeck.cards.display import cards_text
from fastdeck.cards.names import PACK, UNKNOWN, name_of
from fastdeck.dealing.game import deck_of
from fastdeck.dealing.known_cards import Known
from fastdeck.export.schema import FORMAT_VERSION, Schema
from fastdeck.holdings.shapes import shape_arguments


def schema_for(known: Known, seed: SeedSequence | None) -> Schema:
    game, composition = known.game, deck_of(known.game)

    def given(columns: range) -> str | None:
        cards = [known.row[column] for column in columns]
        return cards_text(cards, game.labels) if set(cards) - {UNKNOWN} else None

    ranges = {seat: str(hands) for seat, hands in known.ranges}
    entropy, spawn_key, pool_size = seed_state(seed) if seed else (None, (), None)
    about = {
        "format": FORMAT_VERSION,
        "stream": STREAM_VERSION,
        "game": game.name,
        "players": known.players,
        "seed": seed and str(entropy),  # text, because a JSON reader may round a large number
        "spawn_key": list(spawn_key),
        "pool_size": pool_size,
        "hands": [ranges.get(k) or given(known.hand_columns(k)) for k in range(known.players)],
        "board": given(known.board_columns()),
        "dead": cards_text(known.dead, game.labels) or None,
        "labels": None if game.labels is None else list(game.labels),
    }
    if game.wild:
        about["wild"] = game.wild
    if known.holdings:  # as arguments of Holding, or as it would be typed; its cards are in "hands"
        holdings = {
            held.seat: {"expression": held.text}
            if held.condition
            else {"points": list(held.points), **shape_arguments(held.shapes, game.hand_size)}
            for held in known.holdings
        }
        about["holdings"] = [holdings.get(seat) for seat in range(known.players)]
    columns = [f"{s}_{k}" for s in game.seat_names(known.players) for k in range(game.hand_size)]
    columns += [f"board_{k}" for k in range(game.board_size)]
    names = [name_of(code, game.labels) for code in range(max(composition.cards) + 1)]
    one_pack = game.labels is None and sorted(composition.cards) == list(range(PACK))
    is_bridge = one_pack and (known.players, game.hand_size) == (4, 13)
    return Schema(columns, names, about, game.seat_names(4) if is_bridge else None)
