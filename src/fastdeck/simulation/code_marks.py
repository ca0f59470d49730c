"""What a function's code does, apart from its names, comments, docstring and line numbers."""

import dis
import re
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

# These come and go with the layout of the source, or with the names of variables.
_IGNORED = {
    "NOP",
    "EXTENDED_ARG",
    "RESUME",
    "PRECALL",
    "PUSH_NULL",
    "MAKE_CELL",
    "LOAD_CLOSURE",
    "NOT_TAKEN",
}
_GLOBALS = {"LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME"}
_ATTRIBUTES = {"LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR", "IMPORT_FROM"}
_CONSTANTS = {"LOAD_CONST", "RETURN_CONST", "KW_NAMES", "LOAD_SMALL_INT"}
_ANNOTATIONS = "__annotate__"  # a function whose numbers and tests are Python's own
_COMMON = (None, -1, "")  # newer Pythons load these without a constant


class CodeMarks(NamedTuple):
    """What some code does and names. Nested functions and comprehensions count as part of it."""

    steps: list[str]  # each instruction; another Python has others
    outline: set[str]  # the constants, attributes and operators, which every Python has alike
    globals: list[str]  # in the order of their first use
    attributes: set[str]  # with any text that `getattr` could be given
    imports: list[str]


def plain_text(value: object) -> str:
    """Write a constant or a key so that it is the same in every process."""
    if isinstance(value, frozenset | set):
        return f"{{{', '.join(sorted(map(plain_text, value)))}}}"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(plain_text, value))})"
    if isinstance(value, int):
        return hex(value)  # which has no limit on its digits
    if isinstance(value, str):
        return ascii(str.__str__(value))
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, float | complex | slice | range) or value is None:
        return str(value)
    return type(value).__name__


def _leaves(constant: object) -> Iterator[object]:
    """Yield a constant's parts, since Pythons differ in which tuples and slices they prebuild."""
    if isinstance(constant, slice):
        constant = constant.start, constant.stop, constant.step
    if isinstance(constant, tuple | frozenset):
        for part in constant:
            yield from _leaves(part)
    elif not isinstance(constant, bool) and constant not in _COMMON:
        yield constant


def _number(name: str, seen: list[str]) -> int:
    """Return a name's place among those `seen`, adding it if it is new."""
    if name not in seen:
        seen.append(name)
    return seen.index(name)


def _single_steps(step: dis.Instruction) -> list[tuple[str, object]]:
    """List the action and argument of each thing that an instruction does.

    Newer Pythons fuse two uses of variables, but only if they share a line.
    """
    if step.opname in _IGNORED:
        return []
    if "_FAST" not in step.opname:
        return [(step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), step.argval)]
    names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
    return list(zip(re.findall("[A-Z]+_FAST", step.opname), names, strict=True))


def _places(instructions: list[dis.Instruction]) -> dict[int, int]:
    """Return the place of each instruction's offset among the steps that count."""
    places = {}
    count = 0
    for step in instructions:
        places[step.offset] = count
        count += len(_single_steps(step))
    return places


def _no_marks() -> CodeMarks:
    return CodeMarks(steps=[], outline=set(), globals=[], attributes=set(), imports=[])


def _read(code: CodeType, marks: CodeMarks, variables: list[str]) -> None:
    """Add some code to `marks`, and its variables to `variables` in the order of first use."""
    for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
        _number(name, variables)
    instructions = list(dis.get_instructions(code))
    places = _places(instructions)
    for step in instructions:
        for action, argument in _single_steps(step):
            if isinstance(argument, CodeType):
                _read(argument, marks, variables)
            elif action in _GLOBALS:
                argument = _number(str(argument), marks.globals)
            elif action.endswith(("_FAST", "_DEREF")):
                argument = _number(str(argument), variables)
            elif step.opcode in dis.hasjrel:
                argument = places.get(step.argval)
            elif action in _ATTRIBUTES:
                marks.attributes.add(str(argument))
                marks.outline.add(f".{argument}")
            elif action == "IMPORT_NAME":
                _number(str(argument), marks.imports)
            elif action == "LOAD_COMMON_CONSTANT":
                argument = step.argrepr
            elif action == "COMPARE_OP" and code.co_name != _ANNOTATIONS:
                marks.outline.add(str(argument))
            elif action == "BINARY_OP" and step.argrepr != "[]":
                marks.outline.add(step.argrepr)
            elif action in _CONSTANTS:
                if action == "KW_NAMES":
                    argument = code.co_consts[step.arg or 0]
                _note_constant(argument, marks, code)
            marks.steps.append(f"{action} {plain_text(argument)}")


def _note_constant(constant: object, marks: CodeMarks, code: CodeType) -> None:
    """Add a constant's parts to the outline, and any text among them to the attributes."""
    for leaf in _leaves(constant):
        if isinstance(leaf, str):
            marks.attributes.add(leaf)
        elif code.co_name == _ANNOTATIONS:
            continue
        marks.outline.add(plain_text(leaf))


def code_marks(code: CodeType) -> CodeMarks:
    """Read a function's code."""
    marks = _no_marks()
    _read(code, marks, [])
    return marks


def free_variables(code: CodeType) -> list[str]:
    """List a closure's variables by their first use, since Python lists them by name."""
    variables: list[str] = []
    _read(code, _no_marks(), variables)
    return [name for name in variables if name in code.co_freevars]
