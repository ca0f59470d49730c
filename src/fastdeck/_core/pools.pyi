from typing_extensions import disjoint_base

@disjoint_base
class Pool:
    @property
    def handler(self) -> object: ...

def set_handler(handler: object) -> object: ...
