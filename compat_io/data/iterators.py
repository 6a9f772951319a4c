"""Reading datasets, alike in both modes."""

import typing
import weakref
from typing import TYPE_CHECKING, Callable, Dict, List, Optional, Tuple

from compat_io._tf import devices, internals, names, tf, v1
from compat_io._types import Array, Dataset, Feeds, Graph, Nest, Session, Structure, Tensor
from compat_io.data.structure import require_dataset
from compat_io.ops import python_op
from compat_io.runtime import eager, graph, values
from compat_io.runtime.janitor import JANITOR
from compat_io.runtime.shutdown import EXIT

if TYPE_CHECKING:
    from typing import Protocol

    class _Side(Protocol):
        """What ``Iterator`` needs from its implementation for graph mode, and from that for eager mode."""

        #: The name of the dataset that is being read.
        current: str

        @property
        def session(self) -> Optional[Session]: ...

        def start(self, name: str) -> None: ...

        def restart(self, name: str, feed_dict: Feeds) -> None: ...

        def feed_dict(self) -> Dict[Tensor, bytes]: ...

        def get_next(self) -> Nest: ...

        def next_numpy(self) -> Nest: ...

        def close(self, dropped: bool) -> None:
            """Frees the iterators. ``dropped`` says that the garbage collector is closing it, and not its user."""


def _graph_of(call: str, dataset: Dataset) -> Optional[Graph]:
    require_dataset(call, dataset)
    if internals.building_function():
        raise TypeError(f"{call} runs the dataset, so it cannot be called inside Dataset.map or tf.function")
    return internals.graph_of_dataset(dataset)


def iterate(dataset: Dataset, feed_dict: Feeds = None, session: Optional[Session] = None) -> typing.Iterator[Nest]:
    """Returns a generator of the dataset's elements as NumPy.

    Graph mode uses an initializable iterator in ``session``, else in the default session, else in
    one of its own, which is closed when the generator ends or is dropped.

    >>> [batch.tolist() for batch in cio.iterate(tf.data.Dataset.range(3).batch(2))]
    [[0, 1], [2]]
    """
    home = _graph_of("iterate", dataset)
    if home is not None:
        return JANITOR.guard(graph.iterate(dataset, home, feed_dict, session))
    eager.refuse_feeds("iterate", feed_dict)
    return JANITOR.guard(eager.iterate(dataset))


def _common_structure(datasets: Dict[str, Dataset]) -> Structure:
    """The dtypes and classes that all share, and the most specific shapes that fit all."""

    def kinds(types: Nest, classes: Nest) -> Tuple[Nest, Nest]:
        return types, values.map_leaves(lambda kind: kind if isinstance(kind, type) else type(kind), classes)

    (first, dataset), *others = datasets.items()
    types, shapes, classes = names.structure(dataset)
    for name, other in others:
        other_types, other_shapes, other_classes = names.structure(other)
        if kinds(types, classes) != kinds(other_types, other_classes):
            raise TypeError(
                "Iterator: the datasets must agree in nesting, dtypes and kinds of tensor, "
                f"but {first!r} yields {types} and {name!r} yields {other_types}"
            )
        shapes = _loosen(shapes, other_shapes)
    return types, shapes, classes


def _loosen(shapes: Nest, others: Nest) -> Nest:
    rest = iter(values.leaves(others))
    return values.map_leaves(lambda shape: shape.most_specific_compatible_shape(next(rest)), shapes)


class _GraphSide:
    """``Iterator`` in graph mode: an initializable iterator for each dataset, chosen by feeding a string handle."""

    def __init__(
        self, datasets: Dict[str, Dataset], structure: Structure, home: Graph, session: Session, current: str
    ) -> None:
        self.current = current
        self._cursors = {name: graph.Cursor(dataset, home) for name, dataset in datasets.items()}
        self._datasets = datasets
        self._feeds: Dict[str, Feeds] = {}
        self._readers: Dict[str, Callable[[], Nest]] = {}
        self.session: Session = graph.existing_session(home, session)
        self._own = self.session is None
        with home.as_default():
            self._handle = v1.placeholder(tf.string, [], name="iterator_handle")
            self._element = names.iterator_from_handle(self._handle, *structure).get_next()
            handles = {name: cursor.iterator.string_handle() for name, cursor in self._cursors.items()}
        if self._own:
            self.session = devices.users_session(home)
        else:
            EXIT.expect_calls()  # That session may go on reading ahead when the iterator has been dropped.
        self._handles = self.session.run(handles)
        graph.supply(graph.Supply(self._handle, lambda: self._handles[self.current], self.session))

    def start(self, name: str) -> None:
        # A dataset over the user's own placeholders waits for restart(name, feed_dict).
        if not self._cursors[name].plan(None).unfed():
            self.restart(name, None)

    def restart(self, name: str, feed_dict: Feeds) -> None:
        cursor = self._cursors[name]
        plan = cursor.plan(feed_dict or self._feeds.get(name))
        graph.require_fed(plan, "Iterator.restart")
        plan.run(self.session)
        self._feeds[name] = feed_dict or self._feeds.get(name)
        if name not in self._readers:
            self._readers[name] = cursor.reader(self.session)

    def _require_started(self) -> None:
        if self.current not in self._readers:
            graph.require_fed(self._cursors[self.current].plan(None), f"Iterator.restart({self.current!r}, ...) first")

    def feed_dict(self) -> Dict[Tensor, bytes]:
        self._require_started()
        return {self._handle: self._handles[self.current]}

    def get_next(self) -> Nest:
        return self._element

    def next_numpy(self) -> Nest:
        self._require_started()
        return self._readers[self.current]()

    def close(self, dropped: bool) -> None:
        self._readers.clear()
        if self._own:
            self.session.close()
        elif dropped:
            return  # A model may go on reading through the handle, in the session that it owns.
        else:
            for name in self._feeds:
                self._cursors[name].release(self._datasets[name], self.session)
        graph.withdraw(self._handle)


class _EagerSide:
    """``Iterator`` in eager mode: one of TensorFlow's own iterators for each dataset."""

    session = None

    def __init__(self, datasets: Dict[str, Dataset], structure: Structure, current: str) -> None:
        self.current = current
        self._datasets = datasets
        self._structure = structure
        self._readers: Dict[str, Callable[[], Nest]] = {}

    def start(self, name: str) -> None:
        self._readers[name] = eager.reader(self._datasets[name])

    def restart(self, name: str, feed_dict: Feeds) -> None:
        eager.refuse_feeds("Iterator.restart", feed_dict)
        self.start(name)

    def feed_dict(self) -> Dict[Tensor, bytes]:
        return {}

    def get_next(self) -> Nest:
        if internals.executing_eagerly():
            return self._readers[self.current]()
        # Under tf.function, the current iterator would be baked into the trace and outlast `switch`.
        with tf.Graph().as_default():
            layout = names.iterator_from_handle("", *self._structure).get_next()
        parts = values.components(layout)
        read = python_op.call(self._next_parts, (), [p.dtype for p in parts], [p.shape for p in parts])
        return values.rebuild_tensors(layout, read)

    def _next_parts(self, _: Tuple[()]) -> List[Array]:
        try:
            return [part.numpy() for part in values.components(self._readers[self.current]())]
        except tf.errors.OutOfRangeError:
            raise python_op.EndOfData from None

    def next_numpy(self) -> Nest:
        return eager.to_numpy(self._readers[self.current]())

    def close(self, dropped: bool) -> None:
        if not dropped:
            self._readers.clear()


class Iterator:
    """Reads one or several datasets through one ``get_next()``, and switches between them by name.

    It starts on the first dataset. An unnamed one is called ``"default"``.

    >>> with cio.Iterator(train=cio.from_arrays([1, 2]), valid=cio.from_arrays([8, 9])) as it:
    ...     it.switch("valid")
    ...     cio.evaluate(it.get_next()).tolist()
    8
    """

    def __init__(
        self, dataset: Optional[Dataset] = None, *, session: Optional[Session] = None, **named: Dataset
    ) -> None:
        if dataset is not None and "default" in named:
            raise ValueError("Iterator: 'default' is the name of the unnamed dataset")
        datasets = named if dataset is None else {"default": dataset, **named}
        if not datasets:
            raise ValueError("Iterator: give a dataset, or several by name: Iterator(train=..., valid=...)")
        home, *others = {_graph_of("Iterator", each) for each in datasets.values()}
        if others:
            raise ValueError("Iterator: the datasets were made in different graphs or modes")
        self.names = tuple(datasets)
        structure = _common_structure(datasets)
        self._side: _Side = (
            _EagerSide(datasets, structure, self.names[0])
            if home is None
            else _GraphSide(datasets, structure, home, session, self.names[0])
        )
        self._finalizer = weakref.finalize(self, self._side.close, True)
        self._finalizer.atexit = False  # Other atexit handlers and daemon threads may still read.
        JANITOR.guard(self)
        for name in self.names:
            self._side.start(name)

    def _open(self) -> "_Side":
        if not self._finalizer.alive:
            raise ValueError("Iterator: it has been closed")
        return self._side

    def _known(self, name: str) -> str:
        if name not in self.names:
            raise ValueError(f"Iterator: no dataset is called {name!r}; there are {', '.join(self.names)}")
        return name

    @property
    def current(self) -> str:
        """The name of the dataset that is being read."""
        return self._side.current

    @property
    def session(self) -> Session:
        """The session that holds the iterators; None in eager mode."""
        return self._side.session

    @property
    def feed_dict(self) -> Dict[Tensor, bytes]:
        """What ``session.run`` needs to read the current dataset; empty in eager mode."""
        return dict(self._open().feed_dict())

    @internals.no_autograph
    def get_next(self) -> Nest:
        """The next element as tensors. At the end, evaluating them raises OutOfRangeError."""
        return self._open().get_next()

    def switch(self, name: str) -> None:
        """Reads from another dataset. Each keeps its position."""
        self._open().current = self._known(name)

    def restart(self, name: Optional[str] = None, feed_dict: Feeds = None) -> None:
        """Rewinds one dataset, by default the current one. Without ``feed_dict`` it is fed as last time."""
        self._open().restart(self.current if name is None else self._known(name), feed_dict)

    def close(self) -> None:
        if self._finalizer.detach():
            self._side.close(False)

    def __iter__(self) -> "Iterator":
        return self

    def __next__(self) -> Nest:
        try:
            return self._open().next_numpy()
        except tf.errors.OutOfRangeError:
            raise StopIteration from None

    def __enter__(self) -> "Iterator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
