from typing import Self

from typing_extensions import disjoint_base

from fastdeck.dealing.dealer import Dealer

capsule: object
ADDRESSES: dict[str, int]
ERRORS: dict[str, int]

@disjoint_base
class Handle:
    def __new__(cls, dealer: Dealer) -> Self: ...
    @property
    def dealer(self) -> Dealer: ...
