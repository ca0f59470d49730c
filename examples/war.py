"""How long a game of War lasts, if a player shuffles their winnings when their stack runs out."""

import numba
import numpy as np

import fastdeck as fd

RANKS = fd.ranks(fd.Deck())  # by card


@numba.njit(nogil=True)
def cards_turned(dealer, hands, number):
    """By each player, until one has none left. A tie is followed by a card down and a card up."""
    stacks, winnings = np.empty((2, 52), np.uint8), np.empty((2, 52), np.uint8)
    stacks[:, :26], left, won = hands, np.full(2, 26), np.zeros(2, np.int64)
    table, on_table, face_down, shuffles, turns = np.empty(52, np.uint8), 0, False, 0, 0
    while left[0] + won[0] and left[1] + won[1]:
        for player in range(2):
            if not left[player]:
                left[player], won[player], stacks[player] = won[player], 0, winnings[player]
                dealer.reshuffle(stacks[player, : left[player]], number, shuffles)
                shuffles += 1  # each shuffle of a deal needs a k of its own
            left[player] -= 1
            table[on_table + player] = stacks[player, left[player]]
        first, second = RANKS[table[on_table]], RANKS[table[on_table + 1]]
        on_table, turns = on_table + 2, turns + 1
        if face_down or first == second:
            face_down = not face_down
            continue
        winner = int(second > first)
        for card in table[:on_table]:
            winnings[winner, won[winner]] = card
            won[winner] += 1
        on_table = 0
    return turns


@numba.njit(nogil=True)
def play_all(dealer, hands, numbers):
    return np.array([cards_turned(dealer, hands[row], numbers[row]) for row in range(len(hands))])


dealer = fd.Dealer.from_deck(fd.Deck(), 26, players=2, rng=1)


def length(deals):
    return play_all(dealer, deals.hands, deals.numbers)


lengths = fd.histogram(length, dealer, 100_000, bins=5000, threads=-1)
print(f"median: {lengths.quantile(0.5):.0f} cards each")
print(f"one game in a hundred passes {lengths.quantile(0.99):.0f}")

played = length(dealer[0:1000])
longest = dealer[played.argmax()]
print(f"longest of the first thousand: {played.max()}, in deal {longest.numbers}")
print(f"that deal played again: {cards_turned(dealer, longest.hands, longest.numbers)}")
