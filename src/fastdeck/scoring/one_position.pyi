from fastdeck.rules import Scoring
from fastdeck.scoring.scorers import ScoredGame
from fastdeck.scoring.showdown_result import Showdown

def score_seat(
    cards: object, board: object, game: str | ScoredGame
) -> tuple[int, Scoring, bytes, bytes] | None: ...
def settle_position(
    hands: object,
    board: object,
    game: str | ScoredGame,
    folded: object,
    stakes: object,
    pot: object,
) -> Showdown | None: ...
