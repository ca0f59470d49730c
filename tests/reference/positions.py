"""The sampled trials of `equities`, as docs/stream.md defines them."""

from reference.stream import BLOCK, UNKNOWN, pcg_output, pcg_stream, shuffled

POSITIONS, RANGED_ROWS = 4, 10


def ranged_seed(key, row_number):
    stream = pcg_stream(key, RANGED_ROWS, row_number // BLOCK, 0, row_number % BLOCK, 0)
    return sum(pcg_output(*stream, k) << 32 * k for k in range(4))


def trial(key, row_number, number, deck, hands, board, dead, folded):
    """The hands, None where folded, and the board. Those given are padded with UNKNOWN."""
    seen = {card for cards in (*hands, board, dead) for card in cards}
    key = (*key[:3], (key[3] + row_number) % 2**64)
    cards = iter(shuffled(key, number, sorted(set(deck) - seen), POSITIONS))

    def filled(known):
        return [next(cards) if card == UNKNOWN else card for card in known]

    dealt = [None if out else filled(hand) for hand, out in zip(hands, folded, strict=True)]
    return dealt, filled(board)
