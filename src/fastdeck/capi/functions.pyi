from typing import Self

from typing_extensions import disjoint_base

from fastdeck.dealing.dealer import Dealer
from fastdeck.symmetry.suit_index import SuitIndex

capsule: object
ADDRESSES: dict[str, int]
ERRORS: dict[str, int]

@disjoint_base
class Handle:
    def __new__(cls, dealer: Dealer) -> Self: ...
    @property
    def original(self) -> Dealer: ...

@disjoint_base
class IndexHandle:
    def __new__(cls, index: SuitIndex) -> Self: ...
    @property
    def original(self) -> SuitIndex: ...
