"""What users may have stored of searching a deck. It wrote fixtures/v5/removals.*, once."""

import json
import pickle

import fastdeck as fd
from stored.first_release import FIXTURES

JSON, PICKLE = FIXTURES / "v5/removals.json", FIXTURES / "v5/removals.pickle"


def searched_deck():
    deck = fd.Deck.from_counts({"Land": 24, "Bolt": 4, "Bear": 32, "Token": 0}, rng=42)
    deck.position = 123_456_789
    deck.shuffle().draw(7)
    deck.add("Token, Token", "random").remove("Land, Bear")
    deck.peek(2)
    return deck


def what_it_does(deck):
    orders = [list(deck)]
    for card in (deck[1], "Bolt", "Token"):
        deck.remove(card)
        orders.append(list(deck))
    return [*orders, list(deck.shuffle(gather=True))]


if __name__ == "__main__":
    with JSON.open("x") as file:
        file.write(json.dumps(what_it_does(searched_deck())) + "\n")
    PICKLE.write_bytes(pickle.dumps(searched_deck(), 4))
