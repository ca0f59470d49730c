"""Teaches Numba `evaluate`, `Dealer.fill`, `Dealer.reshuffle` and `SuitIndex.number`."""

# mypy: allow-untyped-decorators, allow-subclassing-any
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import (
    NativeValue,
    box,
    intrinsic,
    models,
    overload,
    overload_method,
    register_jitable,
    register_model,
    typeof_impl,
    unbox,
)

from fastdeck.capi.functions import ADDRESSES, ERRORS, Handle, IndexHandle
from fastdeck.dealing.dealer import Dealer
from fastdeck.errors import InputError
from fastdeck.scoring.evaluation import evaluate
from fastdeck.symmetry.suit_index import SuitIndex

_BAD_SIZE, _BAD_START = ERRORS["size"], ERRORS["start"]
_BYTES = ir.IntType(8).as_pointer()
_STATUS = ir.IntType(32)


def register() -> None:
    """Numba's entry point. Importing this module has done the work."""


# Called by name and not by address, so that code which Numba has cached works in a new process.
for _name, _address in ADDRESSES.items():
    binding.add_symbol(_name, _address)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    kind = ir.FunctionType(_STATUS, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _as_bytes(context: Any, builder: Any, cards: Any, value: Any, room: int) -> tuple[Any, Any]:
    """A pointer to the first `room` cards of an array of any integers and strides, and how many it
    has. A number that is no byte is passed on as 255."""
    array = context.make_array(cards)(context, builder, value)
    if cards.dtype == types.uint8 and cards.layout == "C":
        return array.data, array.nitems
    hand, most = cgutils.alloca_once(builder, _BYTES.pointee, room), array.nitems.type(room)
    count = builder.select(builder.icmp_signed("<", array.nitems, most), array.nitems, most)
    with cgutils.for_range(builder, count) as loop:
        place = cgutils.get_item_pointer(context, builder, cards, array, [loop.index])
        code = context.cast(builder, builder.load(place, align=1), cards.dtype, types.uint64)
        code = builder.select(
            builder.icmp_unsigned("<", code, code.type(255)), code, code.type(255)
        )
        builder.store(builder.trunc(code, _BYTES.pointee), builder.gep(hand, [loop.index]))
    return hand, array.nitems


def _check_row(cards: Any, function: str) -> None:
    is_row = isinstance(cards, types.Array) and cards.ndim == 1
    if not (is_row and isinstance(cards.dtype, types.Integer)):
        raise TypingError(f"in Numba, {function} in an array of integers, not {cards}")


@intrinsic
def _in_prange(typing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _STATUS(int("numba_parfor_gufunc" in builder.function.name))

    return types.int32(), generate


@intrinsic(prefer_literal=True)
def _should_raise(typing: Any, message: Any, in_prange: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        text = context.insert_const_string(builder.module, message.literal_value)
        return _call(builder, "fastdeck_should_raise", text, arguments[1])

    return types.int32(message, types.int32), generate


def _refuse(message: str, in_prange: int = 0) -> None:
    raise InputError(message)


@overload(_refuse, prefer_literal=True)
def _compiled_refuse(message: Any, in_prange: Any = 0) -> Any:
    text = message.literal_value

    def compiled(message: Any, in_prange: Any = 0) -> None:
        if _should_raise(text, in_prange):
            raise InputError(text)

    return compiled


@intrinsic
def _score(typing: Any, cards: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        hand = _as_bytes(context, builder, cards, arguments[0], 7)
        return _call(builder, "fastdeck_evaluate", *hand)

    return types.int32(cards), generate


@register_jitable
def _checked(score: int, in_prange: int) -> np.int16:
    if score == _BAD_SIZE:
        _refuse("a hand is scored from 5 to 7 cards", in_prange)
    elif score < 0:
        _refuse("a card is in the hand twice, or is not one of the 52", in_prange)
    return np.int16(max(score, -1))


# Inlined, so that the caller is done with the row before anything can raise. Otherwise Numba counts
# references to each row, which takes as long as scoring it.
@overload(evaluate, inline="always")
def _evaluate(cards: Any) -> Any:
    _check_row(cards, "evaluate takes one hand")

    def compiled(cards: Any) -> Any:
        return _checked(_score(cards), _in_prange())

    return compiled


class HandleType(types.Type):
    """An object that compiled code reaches through a handle."""


class DealerType(HandleType):
    """It has `fill` and `reshuffle`."""


class IndexType(HandleType):
    """It has `number`."""


_DEALER, _INDEX = DealerType("fastdeck.Dealer"), IndexType("fastdeck.SuitIndex")
typeof_impl.register(Dealer)(lambda dealer, context: _DEALER)
typeof_impl.register(SuitIndex)(lambda index, context: _INDEX)


@register_model(DealerType)
@register_model(IndexType)
class _HandleModel(models.StructModel):
    """A handle, and the reference count that keeps it alive."""

    def __init__(self, manager: Any, kind: Any) -> None:
        members = [("owner", types.MemInfoPointer(types.voidptr)), ("handle", types.voidptr)]
        super().__init__(manager, kind, members)


def _handle_of(original: Dealer | SuitIndex) -> Handle | IndexHandle:
    return Handle(original) if isinstance(original, Dealer) else IndexHandle(original)


@unbox(HandleType)
def _unbox(kind: Any, original: Any, c: Any) -> Any:
    make = c.pyapi.unserialize(c.pyapi.serialize_object(_handle_of))
    handle = c.pyapi.call_function_objargs(make, [original])
    c.pyapi.decref(make)
    failed = cgutils.is_null(c.builder, handle)
    owner = cgutils.alloca_once_value(c.builder, _BYTES(None))
    with c.builder.if_then(c.builder.not_(failed)):
        c.builder.store(c.pyapi.nrt_meminfo_new_from_pyobject(handle, handle), owner)
        c.pyapi.decref(handle)
    members = [c.builder.load(owner), handle]
    return NativeValue(cgutils.make_anonymous_struct(c.builder, members), is_error=failed)


@box(HandleType)
def _box(kind: Any, value: Any, c: Any) -> Any:
    handle = c.builder.bitcast(c.builder.extract_value(value, 1), c.pyapi.pyobj)
    original = c.pyapi.object_getattr_string(handle, "original")
    c.context.nrt.decref(c.builder, kind, value)
    return original


@intrinsic
def _deal(typing: Any, dealer: Any, out: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(out)(context, builder, arguments[1])
        shape = [array.nitems.type(1), *cgutils.unpack_tuple(builder, array.shape)][-2:]
        handle = builder.extract_value(arguments[0], 1)
        return _call(builder, "fastdeck_fill", handle, array.data, *shape, arguments[2])

    return types.int32(dealer, out, types.uint64), generate


@overload_method(DealerType, "fill")
def _fill(dealer: Any, out: Any, start: Any) -> Any:
    is_cards = isinstance(out, types.Array) and out.dtype == types.uint8 and out.ndim in (1, 2)
    if not (is_cards and out.mutable):
        raise TypingError(f"out must be a writable uint8 array of one or two axes, not {out}")
    if not isinstance(start, types.Integer):
        raise TypingError(f"start must be an integer, not {start}")

    def compiled(dealer: Any, out: Any, start: Any) -> None:
        if not out.flags.c_contiguous:
            return _refuse("out must be C-contiguous, not strided")
        if start < 0:
            return _refuse("start must be at least 0")
        status = _deal(dealer, out, np.uint64(start))
        if status == _BAD_SIZE:
            _refuse("out must have a column for each card of a deal")
        elif status == _BAD_START:
            _refuse("these deals pass the last deal number, 2**64 - 1")
        elif status < 0:
            raise MemoryError

    return compiled


@intrinsic
def _shuffle(typing: Any, dealer: Any, pile: Any, number: Any, k: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(pile)(context, builder, arguments[1])
        handle = builder.extract_value(arguments[0], 1)
        return _call(
            builder, "fastdeck_reshuffle", handle, array.data, array.nitems, *arguments[2:]
        )

    return types.int32(dealer, pile, types.uint64, types.uint32), generate


@overload_method(DealerType, "reshuffle")
def _reshuffle(dealer: Any, pile: Any, number: Any, k: Any) -> Any:
    is_cards = isinstance(pile, types.Array) and pile.dtype == types.uint8 and pile.ndim == 1
    if not (is_cards and pile.mutable):
        raise TypingError(f"pile must be a writable uint8 array of one axis, not {pile}")
    if not all(isinstance(n, types.Integer) for n in (number, k)):
        raise TypingError(f"number and k must be integers, not {number} and {k}")

    def compiled(dealer: Any, pile: Any, number: Any, k: Any) -> None:
        if not pile.flags.c_contiguous:
            _refuse("pile must be C-contiguous, not strided")
        elif number < 0 or k < 0 or k > 2**32 - 1:
            _refuse("number must be at least 0, and k from 0 to 2**32 - 1")
        elif _shuffle(dealer, pile, np.uint64(number), np.uint32(k)):
            _refuse("a pile holds at most 4,096 cards")

    return compiled


@intrinsic
def _suit_number(typing: Any, index: Any, cards: Any) -> Any:
    result = types.Tuple([types.int32, types.uint64])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        handle = builder.extract_value(arguments[0], 1)
        deal = _as_bytes(context, builder, cards, arguments[1], 52)
        number = cgutils.alloca_once(builder, ir.IntType(64), zfill=True)
        status = _call(builder, "fastdeck_suit_number", handle, *deal, number)
        return context.make_tuple(builder, result, [status, builder.load(number)])

    return result(index, cards), generate


@overload_method(IndexType, "number")
def _number(index: Any, cards: Any) -> Any:
    _check_row(cards, "number takes one deal")

    def compiled(index: Any, cards: Any) -> Any:
        status, number = _suit_number(index, cards)
        if status == _BAD_SIZE:
            _refuse("a deal must have as many cards as the index's rounds")
        elif status < 0:
            _refuse("a card is in the deal twice, or is not in the deck")
        return np.uint64(2**64 - 1) if status else number

    return compiled
