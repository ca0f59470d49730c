"""A game to deal: a built-in one, or the user's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any, NamedTuple, SupportsIndex

from fastdeck._support.checks import brief, is_list, whole_number
from fastdeck._support.pickling import Pickled
from fastdeck.cards.arrays import CardsLike
from fastdeck.cards.composition import MOST_CARDS, Composition
from fastdeck.cards.display import cards_text
from fastdeck.cards.labels import refuse_labelled
from fastdeck.cards.names import JOKERS
from fastdeck.decks.deck import Deck, DeckLike, SeededDeckError, composition_of
from fastdeck.errors import InputError, InputTypeError
from fastdeck.rules import RULES, SCORINGS, Round, game_name

_USUAL_PLAYERS = 6


class StageSize(NamedTuple):
    """A `Round` without its name, which is quicker to hash."""

    burn: int
    hand: int
    board: int


def _names(names: Sequence[str], what: str) -> tuple[str, ...]:
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise InputTypeError(f"{what} must be a list of names, not {brief(names)}")
    if len(set(names)) < len(names):
        raise InputError(f"{what} must all have different names, not {brief(names)}")
    return tuple(names)


def _wild_text(given: CardsLike | None, scoring: str | None, deck: Composition) -> str | None:
    if given is None:
        return None
    from fastdeck.scoring.wild import wild_cards, with_wilds

    wild = wild_cards(given)
    if not wild:
        return None
    if scoring is None:
        raise InputError('wild cards are for a showdown: give scoring="high" too')
    with_wilds(SCORINGS[scoring], wild)  # which refuses other scorings
    jokers = set(wild).intersection(JOKERS)
    if set(jokers or wild).isdisjoint(deck.cards):
        raise InputError(
            f"the deck has none of the wild cards {cards_text(sorted(jokers or wild))}: "
            "give one that has, such as deck=Deck(jokers=2)"
        )
    return cards_text(wild)


class Game(Pickled):
    """A game of your own. It works wherever a game's name does, and cannot be changed.

    Parameters
    ----------
    name : str
        What it is called in messages and files.
    stages : list of Round
        How it is dealt.
    deck : Deck or cards, optional
        One standard pack by default.
    min_players, max_players : int, optional
        By default, from 1 to as many as the deck serves; just 1 if only a board is dealt. Where
        they differ, a `Dealer` or `Table` must be told how many play.
    seats : list of str, optional
        A name for each seat. Up to six are all filled by default, unless `min_players` is above 1.
    scoring : str, optional
        "high" (the best five of 5 to 7 cards), "omaha", "shortdeck", "omaha_hilo", "stud_hilo",
        "razz", "deuce_seven" or "badugi": as in that game. None for no showdown.
    wild : set of cards, optional
        These stand for whichever card is best in a showdown, which must be scored "high". The
        attribute lists them as text.

    Attributes
    ----------
    hand_size, board_size : int
        How many cards a seat and the board get in all. The parameters but `deck` are
        attributes too.

    Examples
    --------
    >>> pineapple = Game("pineapple", [Round("preflop", hand=3), Round("flop", burn=1, board=3)])
    >>> pineapple.hand_size, pineapple.board_size, pineapple.max_players
    (3, 3, 16)
    """

    name: str
    stages: tuple[Round, ...]
    min_players: int
    max_players: int
    seats: tuple[str, ...] | None
    scoring: str | None
    wild: str | None
    hand_size: int
    board_size: int
    _composition: Composition
    _shape: tuple[StageSize, ...]

    def __init__(
        self,
        name: str,
        stages: Sequence[Round],
        *,
        deck: DeckLike | None = None,
        min_players: int = 1,
        max_players: int | None = None,
        seats: Sequence[str] | None = None,
        scoring: str | None = None,
        wild: CardsLike | None = None,
    ) -> None:
        if not isinstance(name, str):
            raise InputTypeError(f"a game's name must be text, not {brief(name)}")
        if not isinstance(stages, Sequence) or not all(isinstance(s, Round) for s in stages):
            raise InputTypeError(f"stages must be a list of Round, not {brief(stages)}")
        if scoring is not None and scoring not in tuple(SCORINGS):
            raise InputError(
                f"scoring must be None or one of {tuple(SCORINGS)}, not {brief(scoring)}"
            )
        _names([stage.name for stage in stages], "stages")
        seats = None if seats is None else _names(seats, "seats")
        if "board" in (seats or ()):
            raise InputError("a seat cannot be called 'board'")
        self._set(name=name, scoring=scoring, seats=seats)
        self._set_stages(tuple(stages))
        try:
            self._set(_composition=composition_of(deck, None))
        except SeededDeckError:
            raise InputError(
                "this Deck was given an rng, which a Game does not keep: give a Deck without one, "
                "and pass rng= to the Dealer"
            ) from None
        if scoring is not None:
            refuse_labelled(self)
        self._set(wild=_wild_text(wild, scoring, self._composition))
        self._set_players(min_players, max_players)

    def _set_players(self, min_players: int, max_players: int | None) -> None:
        """Refuse a game that cannot be dealt, and find how many can play it."""
        name = self.name
        seats = self.seats
        if not self.hand_size + self.board_size:
            raise InputError(f"{name} deals no cards to its players or its board")
        left = len(self._composition.cards) - self.board_size
        if left < self.hand_size:
            raise InputError(
                f"too many cards: {name} needs more than {len(self._composition.cards)}"
            )
        room = left // self.hand_size if self.hand_size else MOST_CARDS
        if seats is not None:
            room = min(room, len(seats))
        if max_players is None:
            max_players = room if self.hand_size or seats else min_players
        most = whole_number(max_players, "max_players", 1, room)
        self._set(max_players=most, min_players=whole_number(min_players, "min_players", 1, most))

    def _set(self, **fields: object) -> None:
        vars(self).update(fields)

    def _set_stages(self, stages: tuple[Round, ...]) -> None:
        self._set(
            stages=stages,
            _shape=tuple(StageSize(stage.burn, stage.hand, stage.board) for stage in stages),
            hand_size=sum(stage.hand for stage in stages),
            board_size=sum(stage.board for stage in stages),
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Game is shared by its dealers and cannot change; make a new one")

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The name of each code, if the deck has names of its own."""
        return self._composition.labels

    def seat_names(self, players: int) -> list[str]:
        """Name the first `players` seats: by `seats`, or else as seat0, seat1 and so on."""
        return list(self.seats[:players] if self.seats else (f"seat{k}" for k in range(players)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        stages = ", ".join(stage.name for stage in self.stages)
        return f"<Game {self.name}: {self.min_players} to {self.max_players} players; {stages}>"

    def _state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "stages": [astuple(stage) for stage in self.stages],
            "stock": tuple(self._composition),
            "players": (self.min_players, self.max_players),
            "seats": self.seats,
            "scoring": self.scoring,
            "wild": self.wild,
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._set(name=state["name"], seats=state["seats"], scoring=state["scoring"])
        self._set_stages(tuple(Round(*stage) for stage in state["stages"]))
        self._set(_composition=Composition(*state["stock"]), wild=state.get("wild"))
        fewest, most = state["players"]
        self._set(min_players=fewest, max_players=most)


_BUILT: dict[str, Game] = {}


def game_of(game: str | Game) -> Game:
    """Return a game as it is, or the built-in game of a name."""
    if isinstance(game, Game):
        return game
    if isinstance(game, Deck):
        raise InputTypeError("a Deck is not a game: to deal from one, use Dealer.from_deck")
    name = game_name(game)
    if name not in _BUILT:
        rules = RULES[name]
        fewest, most = rules.players
        _BUILT[name] = Game(
            name,
            rules.stages,
            deck=rules.deck,
            min_players=fewest,
            max_players=most,
            seats=rules.seats,
            scoring=rules.scoring.name if rules.scoring else None,
        )
    return _BUILT[name]


def game_of_rounds(deck: Composition, cards: object, players: int) -> Game:
    """Make a game in which each player gets `cards`, or so many in each round of a list."""
    sizes = cards if is_list(cards) else [cards]
    if len(sizes) > MOST_CARDS:
        raise InputError(f"too many cards: {len(sizes):,} rounds, of at most {MOST_CARDS:,}")
    counts = [whole_number(size, "cards", 0, MOST_CARDS) for size in sizes]
    needed = sum(counts) * players
    if needed > len(deck.cards):
        raise InputError(
            f"too many cards: the deal needs {needed:,}, and the deck has {len(deck.cards):,}"
        )
    stages = [Round(f"round {k}", hand=count) for k, count in enumerate(counts, 1)]
    return Game("deck", stages, deck=deck)


def deck_of(game: Game) -> Composition:
    """Return the cards that a game is dealt from."""
    return game._composition


def shape_of(game: Game) -> tuple[StageSize, ...]:
    """Return each stage's burns, rounds of the table and board cards."""
    return game._shape


def _has_default_players(game: Game) -> bool:
    fills_seats = (
        game.min_players == 1 and len(game.seats or ()) == game.max_players <= _USUAL_PLAYERS
    )
    is_built_in = game.name in RULES and game == game_of(game.name)  # as after pickling
    return game.min_players == game.max_players or fills_seats or is_built_in


def seated(game: Game, players: SupportsIndex | None) -> int:
    """Check the number of players. A built-in game has 6, or the nearest that it allows."""
    if players is None:
        if _BUILT.get(game.name) is not game and not _has_default_players(game):
            raise InputError(
                f"{game.name} takes {game.min_players} to {game.max_players} players: say how "
                f"many, as in players={game.max_players}"
            )
        return max(game.min_players, min(_USUAL_PLAYERS, game.max_players))
    count = whole_number(players, "players", -(2**63), 2**63)
    if not game.min_players <= count <= game.max_players:
        limits = dict.fromkeys((str(game.min_players), str(game.max_players)))
        raise InputError(f"{game.name} takes {' to '.join(limits)} players, not {count}")
    return count
