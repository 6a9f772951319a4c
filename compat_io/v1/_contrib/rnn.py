"""The parts of ``tf.contrib.rnn`` that only arrange calls of ``tf.nn``. Their scopes name variables as 1.15's did."""

import abc
from typing import Any, Callable, List, Optional, Sequence, Tuple

from compat_io._tf import tf, v1
from compat_io._types import Nest, Symbol, Tensor
from compat_io.v1._resolve import resolve

States = Optional[Sequence[Nest]]
Stacked = Tuple[Nest, Tuple[Nest, ...], Tuple[Nest, ...]]


def layer_cell(name: str) -> Symbol:
    """The base class of the built-in cells, which has no public name of its own."""
    return next(base for base in resolve("nn.rnn_cell.GRUCell").__mro__ if base.__name__ == name)


def _stack(
    layer: Callable[..., Tuple[Nest, Nest, Nest]],
    cells: Tuple[Sequence[Symbol], Sequence[Symbol]],
    inputs: Nest,
    states: Tuple[States, States],
    scope: Any,
) -> Stacked:
    """Feeds each ``layer(inputs, scope, forward cell, backward cell, forward state, backward state)`` to the next."""
    depth = len(cells[0]) if isinstance(cells[0], list) else 0
    given = [*cells, *(each for each in states if each is not None)]
    if not depth or not all(isinstance(each, list) and len(each) == depth for each in given):
        raise ValueError("the cells, and any initial states, must be lists with one item for each layer")
    finals: List[Tuple[Nest, Nest]] = []
    with v1.variable_scope(scope or "stack_bidirectional_rnn"):
        for number, parts in enumerate(zip(*cells, *(each or [None] * depth for each in states))):
            with v1.variable_scope(f"cell_{number}") as inner:
                inputs, forward, backward = layer(inputs, inner, *parts)
            finals.append((forward, backward))
    return inputs, tuple(final[0] for final in finals), tuple(final[1] for final in finals)


def stack_bidirectional_rnn(
    cells_fw: Sequence[Symbol],
    cells_bw: Sequence[Symbol],
    inputs: Sequence[Tensor],
    initial_states_fw: States = None,
    initial_states_bw: States = None,
    dtype: Any = None,
    sequence_length: Optional[Tensor] = None,
    scope: Any = None,
) -> Stacked:
    """Layers of ``tf.nn.static_bidirectional_rnn``."""

    def layer(steps: Nest, inner: Any, forward: Symbol, backward: Symbol, *states: Nest) -> Tuple[Nest, Nest, Nest]:
        return v1.nn.static_bidirectional_rnn(forward, backward, steps, *states, dtype, sequence_length, inner)

    return _stack(layer, (cells_fw, cells_bw), inputs, (initial_states_fw, initial_states_bw), scope)


def stack_bidirectional_dynamic_rnn(
    cells_fw: Sequence[Symbol],
    cells_bw: Sequence[Symbol],
    inputs: Tensor,
    initial_states_fw: States = None,
    initial_states_bw: States = None,
    dtype: Any = None,
    sequence_length: Optional[Tensor] = None,
    parallel_iterations: Optional[int] = None,
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> Stacked:
    """Layers of ``tf.nn.bidirectional_dynamic_rnn``, each given both outputs of the one before."""

    def layer(steps: Nest, inner: Any, forward: Symbol, backward: Symbol, *states: Nest) -> Tuple[Nest, Nest, Nest]:
        outputs, finals = v1.nn.bidirectional_dynamic_rnn(
            forward, backward, steps, sequence_length, *states, dtype, parallel_iterations, swap_memory, time_major
        )
        return tf.concat(outputs, 2), finals[0], finals[1]

    return _stack(layer, (cells_fw, cells_bw), inputs, (initial_states_fw, initial_states_bw), scope)


class FusedRNNCell(abc.ABC):
    """A cell that takes a whole sequence, with time first, and returns ``(outputs, final state)``."""

    @abc.abstractmethod
    def __call__(
        self,
        inputs: Nest,
        initial_state: Nest = None,
        dtype: Any = None,
        sequence_length: Any = None,
        scope: Any = None,
    ) -> Tuple[Nest, Nest]:
        """``inputs`` is one tensor, or a list with one for each step. The outputs take the same form."""


class FusedRNNCellAdaptor(FusedRNNCell):
    """An ordinary cell, run over a whole sequence."""

    def __init__(self, cell: Symbol, use_dynamic_rnn: bool = False) -> None:
        self._cell, self._dynamic = cell, use_dynamic_rnn

    def __call__(
        self,
        inputs: Nest,
        initial_state: Nest = None,
        dtype: Any = None,
        sequence_length: Any = None,
        scope: Any = None,
    ) -> Tuple[Nest, Nest]:
        listed = isinstance(inputs, list)
        options = {"initial_state": initial_state, "dtype": dtype, "sequence_length": sequence_length, "scope": scope}
        if self._dynamic:
            whole, state = v1.nn.dynamic_rnn(
                self._cell, tf.stack(inputs) if listed else inputs, time_major=True, **options
            )
            return tf.unstack(whole) if listed else whole, state
        steps, state = v1.nn.static_rnn(self._cell, inputs if listed else tf.unstack(inputs), **options)
        return steps if listed else tf.stack(steps), state


class TimeReversedFusedRNN(FusedRNNCell):
    """A fused cell, run from the end of each sequence to its start."""

    def __init__(self, cell: FusedRNNCell) -> None:
        self._cell = cell

    def __call__(
        self,
        inputs: Nest,
        initial_state: Nest = None,
        dtype: Any = None,
        sequence_length: Any = None,
        scope: Any = None,
    ) -> Tuple[Nest, Nest]:
        def backwards(steps: Nest) -> Nest:
            if isinstance(steps, list):  # as on 1.15, a list is turned whole, whatever the lengths
                return steps[::-1]
            if sequence_length is None:
                return tf.reverse(steps, [0])
            return tf.reverse_sequence(steps, sequence_length, seq_axis=0, batch_axis=1)

        outputs, state = self._cell(
            backwards(inputs), initial_state=initial_state, dtype=dtype, sequence_length=sequence_length, scope=scope
        )
        return backwards(outputs), state
