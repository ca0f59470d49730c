"""Games dealt as a person deals them."""

from reference.stream import UNKNOWN, shuffled, swap_in


def flop_game(hand):
    return [(0, hand, 0), (1, 0, 3), (1, 0, 1), (1, 0, 1)]


# Each stage is (burns, cards for each hand, cards for the board).
STAGES = {
    "holdem": flop_game(2),
    "omaha": flop_game(4),
    "omaha5": flop_game(5),
    "omaha6": flop_game(6),
    "shortdeck": flop_game(2),
    "stud": [(0, 3, 0), *[(1, 1, 0)] * 4],
    "draw": [(0, 5, 0)],
    "omaha_hilo": flop_game(4),
    "omaha5_hilo": flop_game(5),
    "stud_hilo": [(0, 3, 0), *[(1, 1, 0)] * 4],
    "razz": [(0, 3, 0), *[(1, 1, 0)] * 4],
    "deuce_seven": [(0, 5, 0)],
    "badugi": [(0, 4, 0)],
    "bridge": [(0, 13, 0)],
}


def deal(key, number, stages, cards, hands, board=(), dead=(), picked=None):
    """`hands` has each seat's known cards, and `picked` the hand of each ranged seat."""
    hand_size, board_size = sum(s[1] for s in stages), sum(s[2] for s in stages)
    hands = [[*hand, *[UNKNOWN] * (hand_size - len(hand))] for hand in hands]
    board, rest = [*board, *[UNKNOWN] * (board_size - len(board))], list(cards)
    for card in [*(card for hand in hands for card in hand), *board, *dead]:
        if card != UNKNOWN:
            rest.remove(card)
    deck = shuffled(key, number, rest)

    order, held, shown = [], 0, 0  # None stands for a burn
    for burns, for_hand, for_board in stages:
        places = [(seat, held + i) for i in range(for_hand) for seat in range(len(hands))]
        places += [(-1, shown + i) for i in range(for_board)]
        unknown = [(seat, i) for seat, i in places if [*hands, board][seat][i] == UNKNOWN]
        order += [None] * (burns if unknown else 0) + unknown
        held, shown = held + for_hand, shown + for_board
    if len(order) > len(deck):
        order = [place for place in order if place]
    for seat, hand in sorted((picked or {}).items()):
        for i, card in enumerate(hand):
            swap_in(deck, order.index((seat, i)), card)
    for place, card in zip(order, deck, strict=False):
        if place:
            [*hands, board][place[0]][place[1]] = card
    return hands, board
