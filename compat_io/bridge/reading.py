"""Finds the iterators, queues, tables and placeholders that some tensors depend on: what lies *behind* them.

It works on any graph, a finalized one too: it adds no op and runs none.
"""

from typing import Any, Dict, Iterable, List, NamedTuple, Set

from compat_io._tf import v1
from compat_io._types import Graph, Operation, Tensor
from compat_io.bridge._private import legacy_graphs
from compat_io.runtime.graph import ancestors

#: A ``tf.train.QueueRunner``, or anything with its methods.
Runner = Any


class Behind(NamedTuple):
    """What it takes to compute some tensors. Each list of ops is in the order in which they were made."""

    #: Every op that the tensors, their initializers and their queue runners run.
    ops: Set[Operation]
    iterators: List[Operation]
    queues: List[Operation]
    tables: List[Operation]
    #: The placeholders that are not fed.
    placeholders: List[Operation]
    runners: List[Runner]
    #: The ops that start the variables, tables and iterators. An iterator that has several is left out.
    initializers: List[Operation]


def _is_queue(op: Operation) -> bool:
    return bool(op.type.endswith(("Queue", "QueueV2")))


def _is_iterator(op: Operation) -> bool:
    return op.type in ("Iterator", "IteratorV2", "OneShotIterator")


def _is_table(op: Operation) -> bool:
    return "Table" in op.type and not op.inputs


def _is_runner(item: object) -> bool:
    return hasattr(item, "create_threads") and hasattr(item, "enqueue_ops")


def _queues(ops: Iterable[Operation], *verbs: str) -> Set[Operation]:
    """The queues on which ``ops`` do one of ``verbs``. A handle may pass through a cond or a gather."""
    todo = [tensor for op in ops if op.type.startswith(verbs) for tensor in op.inputs[: 1 + ("Reader" in op.type)]]
    found = set()
    while todo:
        op = todo.pop().op
        if _is_queue(op):
            found.add(op)
        elif op.type != "NextIteration":
            todo += filter(legacy_graphs.is_handle, op.inputs)
    return found


def filled(ops: Iterable[Operation]) -> Set[Operation]:
    """The queues that ``ops`` add to."""
    return _queues(ops, "QueueEnqueue")


def drained(ops: Iterable[Operation]) -> Set[Operation]:
    """The queues that ``ops`` take from."""
    return _queues(ops, "QueueDequeue", "ReaderRead")


def initializers_of(iterator: Operation) -> List[Operation]:
    return [op for op in iterator.outputs[0].consumers() if op.type == "MakeIterator"]


class Reader:
    """Finds what tensors of ``graph`` depend on. The search stops at the tensors in ``fed``."""

    def __init__(self, graph: Graph, fed: Iterable[Tensor] = ()) -> None:
        self._graph, self._fed = graph, list(fed)
        collection = graph.get_collection
        variables = [*collection(v1.GraphKeys.GLOBAL_VARIABLES), *collection(v1.GraphKeys.LOCAL_VARIABLES)]
        #: The variable that each variable initializer starts.
        self.variables = {variable.initializer: variable.op for variable in variables}
        self._tables = [getattr(item, "op", item) for item in collection(v1.GraphKeys.TABLE_INITIALIZERS)]
        items = (item for key in graph.get_all_collection_keys() for item in collection(key))
        self._runners = list(dict.fromkeys(filter(_is_runner, items)))

    def ancestors(self, fetches: Iterable[Tensor]) -> Set[Operation]:
        return ancestors(fetches, self._fed)

    def starts(self, initializer: Operation, ops: Set[Operation]) -> bool:
        """Whether ``initializer`` sets up a table or an iterator that ``ops`` use."""
        if initializer.type == "MakeIterator":
            return initializer.inputs[1].op in ops
        return any("Table" in op.type for op in self.ancestors([initializer]) & ops)

    def _initializers(self, ops: Set[Operation]) -> List[Operation]:
        wanted = [op for op, variable in self.variables.items() if variable in ops]
        wanted += [op for op in self._tables if self.starts(op, ops)]
        return wanted + [each[0] for each in map(initializers_of, filter(_is_iterator, ops)) if len(each) == 1]

    def _feeds_into(self, runner: Runner, ops: Set[Operation]) -> bool:
        return runner.queue.queue_ref.op in ops or bool(filled(self.ancestors(runner.enqueue_ops)) & ops)

    def behind(self, roots: Iterable[Tensor], started: Iterable[Operation] = ()) -> Behind:
        """Returns what the tensors or ops ``roots`` need, without the initializers in ``started``: the caller's."""
        roots, started = list(roots), set(started)
        found: Dict[Operation, None] = {}
        runners: List[Runner] = []
        while True:  # An initializer or a runner may need others in turn.
            size = len(found) + len(runners)
            ops = self.ancestors([*roots, *found, *(op for runner in runners for op in runner.enqueue_ops)])
            found.update((op, None) for op in self._initializers(ops) if op not in started)
            runners = [runner for runner in self._runners if self._feeds_into(runner, ops)]
            if size == len(found) + len(runners):
                break
        # The order in which ops were made is one in which each comes after all that it reads.
        ordered = [op for op in self._graph.get_operations() if op in ops]
        given = {tensor.op for tensor in self._fed}
        return Behind(
            ops,
            iterators=list(filter(_is_iterator, ordered)),
            queues=list(filter(_is_queue, ordered)),
            tables=list(filter(_is_table, ordered)),
            placeholders=[op for op in ordered if op.type == "Placeholder" and op not in given],
            runners=runners,
            initializers=[op for op in ordered if op in found],
        )
