"""Runs part of a TF1 graph as TF2 code: what ``Session.run`` would run, op by op, where the caller is.

So a tape or a ``tf.function`` sees plain ops, as if the model had been written there. A call of a wrapped function
would give zeros where a variable has no gradient, and could make a sparse gradient dense.
"""

import contextlib
import functools
from typing import Any, Callable, Dict, Iterable, List, Mapping, Optional, Sequence, Set

from compat_io._tf import internals, tf, v1
from compat_io._types import Graph, Operation, Tensor
from compat_io.models._private import copies, graphs

#: What each tensor of a graph stands for in one run, by its name.
Values = Dict[str, Tensor]


class Replay:
    """Computes ``results`` and runs ``effects``, from the tensors named in ``given``.

    ``feeds`` gives, by name, the tensors that other tensors of the graph take the place of.
    """

    def __init__(
        self,
        results: Sequence[Tensor],
        given: Iterable[str],
        effects: Sequence[Operation] = (),
        feeds: Optional[Mapping[str, Tensor]] = None,
    ) -> None:
        self._feeds, self._given = feeds or {}, set(given)
        results = [self._fed(tensor) for tensor in results]
        self._results = [tensor.name for tensor in results]
        self.ops = self._in_order([*self._makers(results), *filter(self._runs, effects)])
        inputs = [[self._fed(tensor).name for tensor in op.inputs] for op in self.ops]
        #: The names in ``given`` that it reads.
        self.needs: Set[str] = self._given & {*self._results, *(name for names in inputs for name in names)}
        self._steps = [_Step(op, names, self._feeds) for op, names in zip(self.ops, inputs)]
        if not any(step.closed for step in self._steps):  # such a gradient may read any tensor, later
            last_use = {name: step for step in self._steps for name in (*step.outputs, *step.inputs)}
            for name in set(last_use) - set(self._results):
                last_use[name].frees.append(name)

    def _fed(self, tensor: Tensor) -> Tensor:
        return self._feeds.get(tensor.name, tensor)

    def _makers(self, tensors: Iterable[Tensor]) -> List[Operation]:
        return [tensor.op for tensor in map(self._fed, tensors) if tensor.name not in self._given]

    def _runs(self, op: Operation) -> bool:
        return not op.outputs or any(
            each.name not in self._given and each.name not in self._feeds for each in op.outputs
        )

    def _before(self, op: Operation) -> List[Operation]:
        return [*self._makers(op.inputs), *filter(self._runs, op.control_inputs)]

    def _in_order(self, last: List[Operation]) -> List[Operation]:
        """The ops that ``last`` needs, in the order of their making, except where one needs a later one."""
        before: Dict[Operation, List[Operation]] = {}
        waiting = list(last)
        while waiting:
            op = waiting.pop()
            if op not in before:
                before[op] = self._before(op)
                waiting += before[op]
        waiting = sorted(before, key=graphs.age, reverse=True)
        ordered: Dict[Operation, None] = {}
        while waiting:
            if waiting[-1] in before:
                waiting += before.pop(waiting[-1])
            else:
                ordered.setdefault(waiting.pop())
        return list(ordered)

    def __call__(self, given: Mapping[str, Tensor]) -> List[Tensor]:
        values = dict(given)
        made: Dict[str, Operation] = {}
        in_graph = not tf.executing_eagerly()
        for step in self._steps:
            after = [made[name] for name in step.after if name in made]
            with tf.control_dependencies(after) if after else contextlib.ExitStack():
                copy = step.run(values)
            if in_graph:
                made[step.name] = copy
            for name in step.frees:
                del values[name]
        return [values[name] for name in self._results]


class _Step:
    def __init__(self, op: Operation, inputs: List[str], feeds: Mapping[str, Tensor]) -> None:
        self._op, self._feeds = op, feeds
        self.name, self.inputs, self.outputs = op.name, inputs, [tensor.name for tensor in op.outputs]
        self.after = [other.name for other in op.control_inputs]
        self.frees: List[str] = []
        self.closed = copies.closed_gradient(op)
        self._bodies = [
            _Body(graph, "While" in op.type and index == 1) for index, graph in enumerate(graphs.bodies(op))
        ]
        self._copy = copies.Copier(op)
        self._backward: Optional[Any] = None

    def run(self, values: Values) -> Optional[Operation]:
        """Adds the op's outputs to ``values``. In a graph, returns an op to wait for."""
        inputs = [values[name] for name in self.inputs]
        if not self._bodies:
            copy = self._copy(inputs, functools.partial(self._gradient, values) if self.closed else None)
            values.update(zip(self.outputs, copy.outputs))
            return copy
        outputs = _CONTROL[self._op.type.replace("Stateless", "").replace("Stateful", "")](
            self._op, self._bodies, inputs
        )
        for source, output in zip(self._op.outputs, outputs):
            copies.describe_like(source, output)
        values.update(zip(self.outputs, outputs))
        # A loop passes some inputs on, and a function that waits for a tensor from outside cannot be saved.
        made = [each for each in outputs if not any(each is given for given in inputs)]
        return None if tf.executing_eagerly() else tf.group(made)

    def _gradient(self, values: Values, copy: Operation, *upstream: Tensor) -> List[Optional[Tensor]]:
        """Builds the gradient once in the op's own graph, and replays that on the values of the forward run."""
        if self._backward is None:
            with self._op.graph.as_default(), graphs.as_tf1():
                slots = [v1.placeholder(output.dtype, output.shape) for output in self._op.outputs]
                found = tf.nest.flatten(self.closed(self._op, *slots))  # type: ignore[misc]
                self._backward = slots, [each if each is None else tf.convert_to_tensor(each) for each in found]
        slots, found = self._backward
        values = dict(values)
        for slot, output, each in zip(slots, copy.outputs, upstream):
            values[slot.name] = tf.zeros_like(output) if each is None else tf.convert_to_tensor(each)
        results = iter(Replay([each for each in found if each is not None], values, feeds=self._feeds)(values))
        return [each if each is None else next(results) for each in found]


class _Body:
    """A branch of a cond, a part of a loop or a called function, as a Python function of its inputs."""

    def __init__(self, graph: Graph, is_repeated: bool) -> None:
        self.inputs, self.outputs = list(graph.inputs), list(graph.outputs)
        self._names = [tensor.name for tensor in self.inputs]
        # A loop reads once the variables that it only reads. Else its gradient would keep each round's reading.
        self._reads = [read for handle in self.inputs if is_repeated for read in self._only_reads(handle)]
        self._read = Replay(self._reads, self._names)
        given = [*self._names, *(tensor.name for tensor in self._reads)]
        self._replay = Replay(self.outputs, given, list(graph.control_outputs))

    def _only_reads(self, handle: Tensor) -> List[Tensor]:
        users = [op for op in handle.consumers() if op.type != "Identity" or op.outputs[0].consumers()]
        is_read = all(op.type == "ReadVariableOp" and not op.control_inputs for op in users)
        return [op.outputs[0] for op in users] if is_read else []

    def read(self, inputs: Sequence[Tensor]) -> Values:
        return dict(zip((tensor.name for tensor in self._reads), self._read(dict(zip(self._names, inputs)))))

    def __call__(self, inputs: Sequence[Tensor], read: Optional[Values] = None) -> List[Tensor]:
        return self._replay({**dict(zip(self._names, inputs)), **(read or {})})

    def passes_on(self, index: int) -> bool:
        """Whether a loop's body leaves that input as it is."""
        tensor = self.outputs[index]
        while tensor.op.type == "Identity" and not tensor.op.control_inputs:
            tensor = tensor.op.inputs[0]
        return bool(tensor.name == self._names[index])


def _branches(op: Operation, bodies: List[_Body], inputs: List[Tensor]) -> List[Callable[[], List[Tensor]]]:
    """They learn no more of a shape than the graph knew. The branch that is not taken may not fit this call's."""
    passed = inputs[1:]
    if not tf.executing_eagerly():
        passed = [
            value
            if value.shape == source.shape or source.dtype in (tf.resource, tf.variant)
            else v1.placeholder_with_default(value, source.shape)
            for source, value in zip(op.inputs[1:], passed)
        ]
    return [functools.partial(body, passed) for body in bodies]


def _cond(op: Operation, bodies: List[_Body], inputs: List[Tensor]) -> List[Tensor]:
    return list(v1.cond(inputs[0], *_branches(op, bodies, inputs), strict=True))


def _switch(op: Operation, bodies: List[_Body], inputs: List[Tensor]) -> List[Tensor]:
    return list(tf.nest.flatten(tf.switch_case(inputs[0], _branches(op, bodies, inputs))))


def _loop(op: Operation, bodies: List[_Body], inputs: List[Tensor]) -> List[Tensor]:
    test, body = bodies
    read = body.read(inputs)
    changing = [index for index in range(len(inputs)) if not body.passes_on(index)]

    def among_the_rest(state: Sequence[Tensor]) -> List[Tensor]:
        changed = dict(zip(changing, state))
        return [changed.get(index, value) for index, value in enumerate(inputs)]

    def step(*state: Tensor) -> List[Tensor]:
        outputs = body(among_the_rest(state), read)
        return [outputs[index] for index in changing]

    def run(shapes: Sequence[Tensor]) -> List[Tensor]:
        last = v1.while_loop(
            lambda *state: test(among_the_rest(state))[0],
            step,
            [inputs[index] for index in changing],
            [shapes[index].shape for index in changing],
            op.get_attr("parallel_iterations"),
            # A loop's second input is its limit, or -1. XLA needs it for the gradient.
            maximum_iterations=None if internals.constant_value(op.inputs[1]) == -1 else inputs[1],
            return_same_structure=True,
        )
        return among_the_rest(tf.nest.flatten(last))

    if not tf.executing_eagerly():
        # Most loops keep the shapes that they start with, such as this call's batch size. That makes a faster gradient.
        with contextlib.suppress(ValueError):
            return run(inputs)
    return run(body.inputs)


_CONTROL: Dict[str, Callable[[Operation, List[_Body], List[Tensor]], List[Tensor]]] = {
    "If": _cond,
    "Case": _switch,
    "While": _loop,
    "PartitionedCall": lambda op, bodies, inputs: bodies[0](inputs),
}
