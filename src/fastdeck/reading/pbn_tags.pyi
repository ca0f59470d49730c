from collections.abc import Iterable, Iterator

def without_other_tags(
    lines: Iterable[tuple[int, str]], keeps_boards: bool
) -> Iterator[tuple[int, str]]: ...
