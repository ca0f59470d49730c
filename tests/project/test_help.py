"""What help() and an editor show."""

import doctest
import inspect
import re

import pytest

import fastdeck as fd


def public():
    for name in fd.__all__:
        thing = getattr(fd, name)
        if callable(thing):
            yield name, thing
        for owner in thing.__mro__ if inspect.isclass(thing) else ():
            if owner.__module__.startswith("fastdeck"):
                for member in vars(owner):
                    found = getattr(thing, member)
                    is_code = callable(found) or hasattr(found, "__get__")
                    if not member.startswith("_") and is_code and not isinstance(found, thing):
                        yield f"{name}.{member}", found


PUBLIC = dict(public())
RESULTS = {"Deals", "Description", "Equity", "Estimate", "Report", "Hand", "FastdeckError"}
RESULTS |= {"Category", "Rank", "Suit", "Stage", "Equities", "RangeEquity"}
RESULTS |= {"Comparison", "Groups", "Histogram"}


@pytest.mark.parametrize("name", PUBLIC)
def test_each_public_name_explains_its_arguments(name):
    thing = PUBLIC[name]
    assert thing.__doc__
    if not callable(thing) or name in RESULTS:  # users do not make these
        return
    signature = inspect.signature(thing)
    arguments = set(signature.parameters) - {"self"}
    assert arguments <= set(re.findall(r"\w+", thing.__doc__))
    assert len(str(signature)) < 520 and signature.return_annotation != "Any"


def test_the_names_in_signatures_can_be_imported():
    import fastdeck.typing

    signatures = [
        inspect.signature(thing) for thing in PUBLIC.values() if inspect.isfunction(thing)
    ]
    names = {name for s in signatures for name in re.findall(r"(?<![.\w])[A-Z][a-z]\w+", str(s))}
    standard = {"Any", "ArrayLike", "Callable", "Iterable", "Iterator", "Literal", "Mapping"}
    standard |= {"NDArray", "None", "True", "False", "Self", "Sequence", "SupportsIndex"}
    standard |= {"Axes", "DTypeLike", "Figure", "Fraction", "SeedSequence"}
    assert "CardsLike" in names
    assert names - standard - set(fd.__all__) - set(fastdeck.typing.__all__) == set()


def test_the_typed_calls_run():
    import typed_usage

    assert typed_usage.best_deal("2h7h9c", 1).hands.shape == (2, 2)
    assert isinstance(typed_usage.one_hand(), fd.Category)
    assert typed_usage.by_group().mean > 0.4


@pytest.mark.parametrize(
    "name", [name for name in fd.__all__ if inspect.isclass(getattr(fd, name))]
)
def test_each_class_has_its_public_path_and_its_examples_run(name):
    """The run of each module's doctests passes over these, as they claim another module."""
    kind, runner = getattr(fd, name), doctest.DocTestRunner()
    assert kind.__module__ == "fastdeck"
    for examples in doctest.DocTestFinder().find(kind, module=False, globs=vars(fd)):
        assert runner.run(examples).failed == 0
