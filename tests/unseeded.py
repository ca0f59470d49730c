"""Objects and their uses, in a module that a new process can import."""

import fastdeck as fd


def drawn_shoes(rng):
    shoes = fd.Shoes(3, rng=rng)
    shoes.draw(1)
    return shoes


def after_a_reshuffle(shoes):
    shoes.reshuffle([1])
    return shoes.draw(20)[1].tolist()


def after_a_search(deck):
    deck.remove(range(52))
    return list(deck)


USES = {
    "dealer": (lambda rng: fd.Dealer(rng=rng), lambda dealer: dealer.deal(2).cards.tolist()),
    "spawn": (lambda rng: fd.Dealer(rng=rng), lambda d: d.spawn(1)[0].deal(1).cards.tolist()),
    "deck": (lambda rng: fd.Deck(rng=rng).shuffle().shuffle(), lambda d: list(d.shuffle())),
    "rest": (lambda rng: fd.Deck(rng=rng), lambda deck: list(deck.shuffle(gather=False))),
    "search": (lambda rng: fd.Deck(packs=4, rng=rng).shuffle(), after_a_search),
    "table": (lambda rng: fd.Dealer(rng=rng).table(), lambda t: list(t.deck.shuffle(gather=False))),
    "new shoes": (lambda rng: fd.Shoes(3, rng=rng), lambda shoes: shoes.draw(20).tolist()),
    "drawn shoes": (drawn_shoes, after_a_reshuffle),
}


def made(rng):
    return {name: make(rng) for name, (make, _) in USES.items()}


def uses(things):
    return {name: use(things[name]) for name, (_, use) in USES.items()}


def send_uses(queue, *groups):
    queue.put([uses(things) for things in groups])


class FirstCardOf:
    def __init__(self, dealer):
        self.dealer = dealer

    def __call__(self, deals):
        return self.dealer.deal(len(deals)).cards[:, 0]
