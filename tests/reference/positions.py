"""The sampled trials of `equities`, as docs/stream.md defines them."""

from reference.stream import UNKNOWN, shuffled

POSITIONS = 4


def trial(key, row_number, number, deck, hands, board, dead, folded):
    """The hands, None where folded, and the board. Those given are padded with UNKNOWN."""
    seen = {card for cards in (*hands, board, dead) for card in cards}
    key = (*key[:3], (key[3] + row_number) % 2**64)
    cards = iter(shuffled(key, number, sorted(set(deck) - seen), POSITIONS))

    def filled(known):
        return [next(cards) if card == UNKNOWN else card for card in known]

    dealt = [None if out else filled(hand) for hand, out in zip(hands, folded, strict=True)]
    return dealt, filled(board)
