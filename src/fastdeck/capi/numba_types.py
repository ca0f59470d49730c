"""Numba's versions of `evaluate`, `Dealer.fill`, `Dealer.reshuffle` and `SuitIndex.number`.

An overload gets the Numba types of its arguments, and returns the function to compile. That gets
their values, but Numba wants the same parameters in both, down to their annotations.
"""

# mypy: allow-untyped-decorators, allow-subclassing-any
from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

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
from fastdeck.cards.names import PACK, UNKNOWN
from fastdeck.dealing.dealer import Dealer
from fastdeck.errors import InputError
from fastdeck.scoring.evaluation import evaluate
from fastdeck.symmetry.suit_index import SuitIndex

if TYPE_CHECKING:
    from numba.core.base import BaseContext
    from numba.core.datamodel import DataModelManager
    from numba.core.pythonapi import PythonAPI
    from numba.core.typing import Context, Signature

    # An intrinsic gives Numba its signature, and the function that generates its code.
    _Generator: TypeAlias = Callable[
        [BaseContext, ir.IRBuilder, Signature, Sequence[ir.Value]], ir.Value
    ]
    _Intrinsic: TypeAlias = tuple[Signature, _Generator]

_BAD_SIZE = ERRORS["size"]
_BAD_START = ERRORS["start"]
_MOST_SCORED = 7  # cards
_BYTE = ir.IntType(8)
_STATUS = ir.IntType(32)


def register() -> None:
    """Do nothing: this is Numba's entry point, and importing the module has done the work."""


# Called by name and not by address, so that code which Numba has cached works in a new process.
for _name, _address in ADDRESSES.items():
    binding.add_symbol(_name, _address)


class _CardBytes(NamedTuple):
    """Cards as the functions of fastdeck.h take them."""

    pointer: ir.Value
    length: ir.Value


def _call(builder: ir.IRBuilder, name: str, *arguments: ir.Value) -> ir.Value:
    """Generate a call to one of the `ADDRESSES`."""
    function_type = ir.FunctionType(_STATUS, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, function_type, name)
    return builder.call(function, arguments)


def _as_bytes(
    context: BaseContext, builder: ir.IRBuilder, array_type: types.Array, value: ir.Value, room: int
) -> _CardBytes:
    """Return the first `room` cards of an array of any integers and strides, and its whole length.

    A number that is no byte is passed on as 255.
    """
    array = context.make_array(array_type)(context, builder, value)
    length = array.nitems
    if array_type.dtype == types.uint8 and array_type.layout == "C":
        return _CardBytes(array.data, length)
    cards = cgutils.alloca_once(builder, _BYTE, room)
    most = length.type(room)
    copied = builder.select(builder.icmp_signed("<", length, most), length, most)
    with cgutils.for_range(builder, copied) as loop:
        item = cgutils.get_item_pointer(context, builder, array_type, array, [loop.index])
        code = context.cast(builder, builder.load(item, align=1), array_type.dtype, types.uint64)
        unknown = code.type(UNKNOWN)
        code = builder.select(builder.icmp_unsigned("<", code, unknown), code, unknown)
        builder.store(builder.trunc(code, _BYTE), builder.gep(cards, [loop.index]))
    return _CardBytes(cards, length)


def _is_writable_cards(argument: types.Type) -> bool:
    return isinstance(argument, types.Array) and argument.dtype == types.uint8 and argument.mutable


def _check_row(cards: types.Type, usage: str) -> None:
    is_row = isinstance(cards, types.Array) and cards.ndim == 1
    if not (is_row and isinstance(cards.dtype, types.Integer)):
        raise TypingError(f"in Numba, {usage} in an array of integers, not {cards}")


@intrinsic
def _in_prange(typing: Context) -> _Intrinsic:
    """Say whether the calling code is the body of a `prange` loop."""

    def generate(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        arguments: Sequence[ir.Value],
    ) -> ir.Value:
        return _STATUS(int("numba_parfor_gufunc" in builder.function.name))

    return types.int32(), generate


@intrinsic(prefer_literal=True)
def _should_raise(
    typing: Context, message: types.StringLiteral, in_prange: types.Type
) -> _Intrinsic:
    """Say whether an error can be raised here. If it cannot, its message is recorded."""

    def generate(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        arguments: Sequence[ir.Value],
    ) -> ir.Value:
        _, in_prange = arguments
        text = context.insert_const_string(builder.module, message.literal_value)
        return _call(builder, "fastdeck_should_raise", text, in_prange)

    return types.int32(message, types.int32), generate


def _refuse(message: str, in_prange: int = 0) -> None:
    """Raise an InputError. Compiled code records it instead, where raising would lose it."""
    raise InputError(message)


@overload(_refuse, prefer_literal=True)
def _compiled_refuse(
    message: types.StringLiteral, in_prange: types.Type = 0
) -> Callable[..., None]:
    text = message.literal_value

    def compiled(message: types.StringLiteral, in_prange: types.Type = 0) -> None:
        if _should_raise(text, in_prange):
            raise InputError(text)

    return compiled


@intrinsic
def _score(typing: Context, cards: types.Array) -> _Intrinsic:
    """Return a hand's score, or an error below 0."""

    def generate(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        arguments: Sequence[ir.Value],
    ) -> ir.Value:
        hand = _as_bytes(context, builder, cards, arguments[0], _MOST_SCORED)
        return _call(builder, "fastdeck_evaluate", hand.pointer, hand.length)

    return types.int32(cards), generate


@register_jitable
def _checked(score: int, in_prange: int) -> np.int16:
    """Return the score, or refuse the hand. If the refusal is only recorded, return -1."""
    if score == _BAD_SIZE:
        _refuse("a hand is scored from 5 to 7 cards", in_prange)
    elif score < 0:
        _refuse("a card is in the hand twice, or is not one of the 52", in_prange)
    return np.int16(max(score, -1))


# Inlined, so that the caller is done with the row before anything can raise. Otherwise Numba counts
# references to each row, which takes as long as scoring it.
@overload(evaluate, inline="always")
def _evaluate(cards: types.Type) -> Callable[..., types.Integer]:
    _check_row(cards, "evaluate takes one hand")

    def compiled(cards: types.Type) -> types.Integer:
        return _checked(_score(cards), _in_prange())

    return compiled


class HandleType(types.Type):
    """The Numba type of an object that compiled code reaches through a handle."""


class DealerType(HandleType):
    """The Numba type of a Dealer, which has `fill` and `reshuffle`."""


class IndexType(HandleType):
    """The Numba type of a SuitIndex, which has `number`."""


_DEALER = DealerType("fastdeck.Dealer")
_INDEX = IndexType("fastdeck.SuitIndex")
typeof_impl.register(Dealer)(lambda dealer, context: _DEALER)
typeof_impl.register(SuitIndex)(lambda index, context: _INDEX)


@register_model(DealerType)
@register_model(IndexType)
class _HandleModel(models.StructModel):
    """A handle, and the reference count that keeps it alive."""

    def __init__(self, manager: DataModelManager, handle_type: HandleType) -> None:
        members = [("owner", types.MemInfoPointer(types.voidptr)), ("handle", types.voidptr)]
        super().__init__(manager, handle_type, members)


class _Boxing(Protocol):
    """The tools that Numba gives a function which boxes or unboxes a value."""

    context: BaseContext
    builder: ir.IRBuilder
    pyapi: PythonAPI


def _handle_of(original: Dealer | SuitIndex) -> Handle | IndexHandle:
    return Handle(original) if isinstance(original, Dealer) else IndexHandle(original)


def _handle_in(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    """Return the member "handle" of a `_HandleModel`."""
    return builder.extract_value(value, 1)


@unbox(HandleType)
def _unbox(handle_type: HandleType, original: ir.Value, unboxing: _Boxing) -> NativeValue:
    """Make a handle for a Dealer or a SuitIndex that is passed to compiled code."""
    builder = unboxing.builder
    python = unboxing.pyapi
    make_handle = python.unserialize(python.serialize_object(_handle_of))
    handle = python.call_function_objargs(make_handle, [original])
    python.decref(make_handle)
    failed = cgutils.is_null(builder, handle)
    null = _BYTE.as_pointer()(None)
    owner = cgutils.alloca_once_value(builder, null)
    with builder.if_then(builder.not_(failed)):
        builder.store(python.nrt_meminfo_new_from_pyobject(handle, handle), owner)
        python.decref(handle)
    members = [builder.load(owner), handle]
    return NativeValue(cgutils.make_anonymous_struct(builder, members), is_error=failed)


@box(HandleType)
def _box(handle_type: HandleType, value: ir.Value, boxing: _Boxing) -> ir.Value:
    """Give Python back the object that a handle stands for."""
    builder = boxing.builder
    handle = builder.bitcast(_handle_in(builder, value), boxing.pyapi.pyobj)
    original = boxing.pyapi.object_getattr_string(handle, "original")
    boxing.context.nrt.decref(builder, handle_type, value)
    return original


@intrinsic
def _deal(typing: Context, dealer: DealerType, out: types.Array, start: types.Type) -> _Intrinsic:
    """Fill one row or several with deals. Return 0, or an error below 0."""

    def generate(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        arguments: Sequence[ir.Value],
    ) -> ir.Value:
        dealer_value, out_value, start_value = arguments
        array = context.make_array(out)(context, builder, out_value)
        shape = cgutils.unpack_tuple(builder, array.shape)
        rows = shape[0] if out.ndim == 2 else array.nitems.type(1)
        width = shape[-1]
        handle = _handle_in(builder, dealer_value)
        return _call(builder, "fastdeck_fill", handle, array.data, rows, width, start_value)

    return types.int32(dealer, out, types.uint64), generate


@overload_method(DealerType, "fill")
def _fill(dealer: DealerType, out: types.Type, start: types.Type) -> Callable[..., None]:
    if not (_is_writable_cards(out) and out.ndim in (1, 2)):
        raise TypingError(f"out must be a writable uint8 array of one or two axes, not {out}")
    if not isinstance(start, types.Integer):
        raise TypingError(f"start must be an integer, not {start}")

    def compiled(dealer: DealerType, out: types.Type, start: types.Type) -> None:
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
def _shuffle(
    typing: Context, dealer: DealerType, pile: types.Array, number: types.Type, k: types.Type
) -> _Intrinsic:
    """Shuffle a pile in place. Return 0, or an error below 0."""

    def generate(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        arguments: Sequence[ir.Value],
    ) -> ir.Value:
        dealer_value, pile_value, number_value, k_value = arguments
        array = context.make_array(pile)(context, builder, pile_value)
        handle = _handle_in(builder, dealer_value)
        return _call(
            builder, "fastdeck_reshuffle", handle, array.data, array.nitems, number_value, k_value
        )

    return types.int32(dealer, pile, types.uint64, types.uint32), generate


@overload_method(DealerType, "reshuffle")
def _reshuffle(
    dealer: DealerType, pile: types.Type, number: types.Type, k: types.Type
) -> Callable[..., None]:
    if not (_is_writable_cards(pile) and pile.ndim == 1):
        raise TypingError(f"pile must be a writable uint8 array of one axis, not {pile}")
    if not (isinstance(number, types.Integer) and isinstance(k, types.Integer)):
        raise TypingError(f"number and k must be integers, not {number} and {k}")

    def compiled(dealer: DealerType, pile: types.Type, number: types.Type, k: types.Type) -> None:
        if not pile.flags.c_contiguous:
            _refuse("pile must be C-contiguous, not strided")
        elif number < 0 or k < 0 or k > 2**32 - 1:
            _refuse("number must be at least 0, and k from 0 to 2**32 - 1")
        elif _shuffle(dealer, pile, np.uint64(number), np.uint32(k)):
            _refuse("a pile holds at most 4,096 cards")

    return compiled


@intrinsic
def _suit_number(typing: Context, index: IndexType, cards: types.Array) -> _Intrinsic:
    """Return 0 or an error below 0, and the deal's number."""
    result = types.Tuple([types.int32, types.uint64])

    def generate(
        context: BaseContext,
        builder: ir.IRBuilder,
        signature: Signature,
        arguments: Sequence[ir.Value],
    ) -> ir.Value:
        index_value, cards_value = arguments
        handle = _handle_in(builder, index_value)
        deal = _as_bytes(context, builder, cards, cards_value, PACK)
        number = cgutils.alloca_once(builder, ir.IntType(64), zfill=True)
        status = _call(builder, "fastdeck_suit_number", handle, deal.pointer, deal.length, number)
        return context.make_tuple(builder, result, [status, builder.load(number)])

    return result(index, cards), generate


@overload_method(IndexType, "number")
def _number(index: IndexType, cards: types.Type) -> Callable[..., np.uint64]:
    _check_row(cards, "number takes one deal")

    def compiled(index: IndexType, cards: types.Type) -> np.uint64:
        status, number = _suit_number(index, cards)
        if status == _BAD_SIZE:
            _refuse("a deal must have as many cards as the index's rounds")
        elif status < 0:
            _refuse("a card is in the deal twice, or is not in the deck")
        return np.uint64(2**64 - 1) if status else number

    return compiled
