"""Running in graph mode: sessions, placeholders, tables and initializable iterators.

A *supply* is a placeholder that compat_io made and feeds by itself, such as the one for an array of ``from_arrays``.
``supply`` registers one with its graph and ``withdraw`` removes it. A *cursor* is a reusable iterator over a dataset.
"""

import contextlib
import sys
import threading
import weakref
from typing import (
    Any,
    Callable,
    Dict,
    Hashable,
    Iterable,
    Iterator,
    List,
    NamedTuple,
    Optional,
    Set,
    Tuple,
    Union,
)

import numpy as np

from compat_io._tf import devices, has, internals, names, tf, v1
from compat_io._types import Array, Dataset, Feeds, Graph, Nest, Operation, Session, Tensor, TensorLike
from compat_io.runtime import values

_ready_tables: "weakref.WeakKeyDictionary[Any, Set[str]]" = weakref.WeakKeyDictionary()
#: Held while compat_io changes what it keeps in a graph, or adds the ops that threads will share.
BUILDING = threading.RLock()


class Supply(NamedTuple):
    """A placeholder that compat_io feeds by itself, how to get its value, and the session it is valid in, if any."""

    placeholder: Tensor
    value: Callable[[], TensorLike]
    session: Session = None
    #: If true, ``value`` is called for each ``Plan.run`` that needs it. If not, once when the plan is made.
    fresh: bool = False


def supply(entry: Supply) -> None:
    store(entry.placeholder.graph, "supplies", dict)[entry.placeholder.name] = entry


def withdraw(placeholder: Tensor) -> None:
    store(placeholder.graph, "supplies", dict).pop(placeholder.name, None)


def store(graph: Graph, name: str, make: Callable[[], Any]) -> Any:
    """Returns the object that ``graph`` keeps under ``name``, made by ``make`` on first use. It dies with the graph."""
    box = graph.get_collection_ref(("compat_io", name))  # A key that is no string stays out of exported graphs.
    if not box:
        box.append(make())  # If two threads get here at once, both use the first one's object.
    return box[0]


def shared(key: Hashable, fn: Callable[[Tensor], Nest], text: Tensor) -> Nest:
    """Returns ``fn(text)``. Later calls with the same ``key`` add one function call to the graph, not all its ops."""
    if key is None or internals.executing_eagerly() or internals.building_function():
        return fn(text)
    known = store(v1.get_default_graph(), "subroutines", dict)
    if key in known:
        return known[key](text)
    known[key] = internals.subroutine(fn)
    return fn(text)


def ancestors(fetches: Iterable[Union[Tensor, Operation]], fed: Iterable[Tensor] = ()) -> Set[Operation]:
    """The operations that running ``fetches`` runs."""
    given = {tensor.name for tensor in fed}
    todo: List[Operation] = [getattr(fetch, "op", fetch) for fetch in fetches]
    seen = set()
    while todo:
        op = todo.pop()
        if op not in seen:
            seen.add(op)
            todo += [tensor.op for tensor in op.inputs if tensor.name not in given]
            todo += op.control_inputs
    return seen


def _checked(graph: Graph, feed_dict: Feeds) -> Dict[Tensor, TensorLike]:
    """Returns ``feed_dict`` with plain tensors as its keys, and raises if a value has the wrong shape."""
    feeds: Dict[Tensor, TensorLike] = {}
    for key, value in (feed_dict or {}).items():
        if isinstance(key, tuple):
            feeds.update(_checked(graph, dict(zip(key, value))))
        elif isinstance(key, tf.SparseTensor):
            feeds.update(zip(values.components(key), value))
        elif isinstance(key, names.RAGGED):
            feeds.update(zip(values.components(key), values.components(value)))
        else:
            tensor = graph.as_graph_element(key, allow_operation=False)
            if not tensor.shape.is_compatible_with(np.shape(value)):
                raise ValueError(f"feed_dict: {tensor.name} has shape {tensor.shape}, but was fed {np.shape(value)}")
            feeds[tensor] = value
    return feeds


class Plan:
    """What must be fed and initialised before ``fetches`` can run."""

    def __init__(self, graph: Graph, fetches: List[Union[Tensor, Operation]], feed_dict: Feeds = None) -> None:
        self.graph = graph
        self.feeds = _checked(graph, feed_dict)
        self.session: Session = None
        self._fetches = fetches
        self._tables: List[Operation] = []
        self._fresh: List[Supply] = []
        supplies = store(graph, "supplies", dict).copy().values()
        tables = graph.get_collection(v1.GraphKeys.TABLE_INITIALIZERS)
        if not supplies and not tables:
            return
        needed = ancestors(fetches, self.feeds)
        for initializer in tables:
            before = ancestors([initializer], self.feeds)
            if any("Table" in op.type for op in before & needed):
                self._tables.append(initializer)
                needed |= {op for op in before if op.type == "Placeholder"}
        for entry in supplies:
            if entry.placeholder in self.feeds:
                pass
            elif entry.placeholder.op not in needed:
                continue
            elif entry.fresh:
                self._fresh.append(entry)
            else:
                self.feeds[entry.placeholder] = entry.value()
            self.session = entry.session or self.session

    def unfed(self) -> List[str]:
        """The names of the placeholders that nothing feeds."""
        given = {tensor.name for tensor in self.feeds} | {entry.placeholder.name for entry in self._fresh}
        ops = ancestors(self._fetches, self.feeds)
        return sorted(op.name for op in ops if op.type == "Placeholder" and op.outputs[0].name not in given)

    def start_tables(self, session: Session) -> None:
        """Initialises the tables that the fetches read, once per session. Other tables may not be ready to start."""
        for initializer in self._tables:
            ready = _ready_tables.setdefault(session, set())
            if initializer.name not in ready:
                try:
                    session.run(initializer, self.feeds)
                except tf.errors.FailedPreconditionError as error:
                    if "already initialized" not in error.message:
                        raise
                ready.add(initializer.name)

    def run(self, session: Session) -> List[Array]:
        self.feeds.update({entry.placeholder: entry.value() for entry in self._fresh})
        self.start_tables(session)
        return list(session.run(self._fetches, self.feeds))


def existing_session(graph: Graph, session: Optional[Session] = None) -> Optional[Session]:
    """The given session, else the default one if it runs ``graph``, else None."""
    if session is not None:
        return session
    default = v1.get_default_session()
    return default if default is not None and default.graph is graph else None


@contextlib.contextmanager
def _session(graph: Graph, session: Session) -> Iterator[Session]:
    # Not `with Session()`: that would make it the default in the caller of a generator.
    if session is not None:
        yield session
        return
    own, exiting = devices.reading_session(graph), sys.is_finalizing
    try:
        yield own
    finally:
        if not exiting():  # by then TensorFlow's own modules may be gone
            own.close()


def evaluate(tensors: List[Union[Tensor, Operation]], feed_dict: Feeds, session: Session) -> List[Array]:
    plan = Plan(tensors[0].graph, tensors, feed_dict)
    with _session(plan.graph, existing_session(plan.graph, session or plan.session)) as running:
        return plan.run(running)


def cursor_starts(graph: Graph) -> Set[Operation]:
    """Returns the initializers of all the graph's cursors. None of them is run again once its dataset is gone."""
    starts: Set[Operation] = store(graph, "cursor_starts", set)
    return starts


class Cursor:
    """An initializable iterator over one dataset, and the ops to drive it."""

    def __init__(self, dataset: Dataset, graph: Graph) -> None:
        self.graph = graph
        self._release: Operation = None
        with graph.as_default(), graph.control_dependencies(None):
            self.iterator = names.initializable_iterator(dataset)
            self._element = self.iterator.get_next()
        cursor_starts(graph).add(self.iterator.initializer)
        if not has("later_functions"):  # There an iterator can call only functions made before its first run.
            self._release_op(dataset)

    def plan(self, feed_dict: Feeds) -> Plan:
        return Plan(self.graph, [self.iterator.initializer], feed_dict)

    def reader(self, session: Session) -> Callable[[], Nest]:
        """A function that gives the next element as NumPy, and OutOfRangeError at the end."""
        fetch, build = internals.fetcher(session, values.components(self._element)), values.numpy_builder(self._element)
        return lambda: build(fetch())

    def release(self, dataset: Dataset, session: Session) -> None:
        """Stops the threads of a pass, and frees its buffers and fed arrays, in a session that lives on."""
        if not internals.session_is_closed(session) and not self.graph.finalized:
            session.run(self._release_op(dataset))

    def _release_op(self, dataset: Dataset) -> Operation:
        if self._release is None:
            with self.graph.as_default(), self.graph.control_dependencies(None):
                self._release = internals.initializer(self.iterator, _empty_like(dataset))
        return self._release


def _empty_like(dataset: Dataset) -> Dataset:
    """Returns an empty dataset of the same structure. Unlike ``take(0)``, it keeps no part of ``dataset`` alive."""
    structure = names.structure(dataset)
    never_called = internals.no_autograph(lambda _: names.iterator_from_handle("", *structure).get_next())
    return tf.data.Dataset.range(0).map(never_called)


def _idle_cursors(dataset: Dataset, graph: Graph) -> List[Cursor]:
    """Returns the cursors that earlier passes over ``dataset`` have finished with. Reusing one adds no ops."""
    return store(graph, "cursors", weakref.WeakKeyDictionary).setdefault(dataset, [])


def require_fed(plan: Plan, call: str) -> None:
    missing = plan.unfed()
    if missing:
        raise ValueError(f"{call}: the dataset reads the placeholders {', '.join(missing)}; pass them in feed_dict")


def iterate(dataset: Dataset, graph: Graph, feed_dict: Feeds, session: Session) -> Iterator[Nest]:
    """Returns a generator of one pass. A placeholder that nothing feeds raises now, not at the first element."""
    idle = _idle_cursors(dataset, graph)
    cursor = idle.pop() if idle else Cursor(dataset, graph)
    elements = _one_pass(dataset, cursor, feed_dict, existing_session(graph, session))
    next(elements)  # Once started, the generator gives its cursor back even if it is never read.
    return elements


def _one_pass(dataset: Dataset, cursor: Cursor, feed_dict: Feeds, session: Session) -> Iterator[Nest]:
    """Yields None once the feeds have been checked, and then the elements."""
    graph = cursor.graph
    idle = _idle_cursors(dataset, graph)
    # Looked up now: a generator that is still held at exit is closed after this module has been cleared.
    the_end, exiting = tf.errors.OutOfRangeError, sys.is_finalizing
    try:
        plan = cursor.plan(feed_dict)
        require_fed(plan, "iterate")
        yield None
        with _session(graph, session) as running:
            plan.run(running)
            read = cursor.reader(running)
            try:
                while True:
                    yield read()
            except the_end:
                if session is not None and plan.feeds:
                    cursor.release(dataset, session)
            except GeneratorExit:
                if session is not None and not exiting():
                    cursor.release(dataset, session)
                raise
            finally:
                del read
    finally:
        idle.append(cursor)


class _Trace(NamedTuple):
    placeholders: List[Tensor]
    result: Nest


class Function:
    """Runs ``fn`` through placeholders, built once for each structure, dtype and rank of its arguments.

    Threads may share it. Only a call that has something to build takes the lock.
    """

    def __init__(self, fn: Callable[..., Nest]) -> None:
        self._fn = fn
        self._own: Session = None

    def _trace(self, graph: Graph, arguments: Nest) -> _Trace:
        known: Dict[str, _Trace] = store(graph, "traces", weakref.WeakKeyDictionary).setdefault(self, {})
        arrays = values.components(arguments)
        kinds = values.map_leaves(lambda leaf: type(leaf).__name__, arguments)
        signature = repr((kinds, [(array.dtype.str, array.ndim) for array in arrays]))
        if signature not in known:
            # As default again, because threads that all ask for the first default graph may each make one.
            with BUILDING, graph.as_default():
                if signature not in known:
                    placeholders = [v1.placeholder(values.dtype_of(array), [None] * array.ndim) for array in arrays]
                    args, kwargs = values.rebuild_tensors(arguments, placeholders)
                    known[signature] = _Trace(placeholders, self._fn(*args, **kwargs))
        return known[signature]

    def _session(self, graph: Graph) -> Session:
        """Returns our session for ``graph``. One for an earlier graph is dropped, and closes when no thread runs it."""
        own = self._own
        if own is None or own.graph is not graph:
            with BUILDING:
                if self._own is own or self._own.graph is not graph:
                    self._own = devices.reading_session(graph)
                return self._own
        return own

    def feed(self, arguments: Nest) -> Tuple[Nest, Feeds, Session]:
        """Returns the tensors, feeds and session that ``evaluate`` needs to call ``fn`` with ``(args, kwargs)``."""
        graph = v1.get_default_graph()
        placeholders, result = self._trace(graph, arguments)
        feeds = dict(zip(placeholders, values.components(arguments)))
        return result, feeds, existing_session(graph) or self._session(graph)
