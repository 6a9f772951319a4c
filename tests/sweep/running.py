"""Runs calls and steps with a given ``tf``, in each way, and gives their outcomes."""

import contextlib
import os
import tempfile
from typing import Callable, NamedTuple

from tests.sweep import outcomes
from tests.sweep.table import Fed, Made, Trial

#: No dataset of a case is longer.
LONGEST = 2000


def _is_dataset(value):
    return hasattr(value, "_variant_tensor") and hasattr(value, "prefetch")


def _static(shape):
    return "unknown" if shape.ndims is None else str(shape.as_list())


def flatten(tf, value, read=None, place="result"):
    """A result as a flat dict of dense tensors and plain values. ``read`` turns a dataset into its elements."""
    notes = {}
    if isinstance(value, tf.SparseTensor):
        notes = {place + " is": f"sparse, static shape {_static(value.shape)}"}
        value = {"indices": value.indices, "values": value.values, "dense_shape": value.dense_shape}
    elif isinstance(value, tf.RaggedTensor):
        notes = {place + " is": f"ragged, static shape {_static(value.shape)}"}
        value = {"values": value.values, "row_splits": value.row_splits}
    elif isinstance(value, tf.ragged.RaggedTensorValue):
        value = {"values": value.values, "row_splits": value.row_splits}
    elif _is_dataset(value):
        value = {
            "types": tf.data.get_output_types(value),
            "shapes": tf.data.get_output_shapes(value),
            "elements": read(value),
        }
    elif isinstance(value, tf.TensorShape):
        return {place: _static(value)}
    elif isinstance(value, tf.DType):
        return {place: value.name}
    elif tf.is_tensor(value):
        return {place + " is": f"{value.dtype.name}, static shape {_static(value.shape)}", place: value}
    members = outcomes.parts(value)
    if not members:
        return {place: value if members is None else "empty"}
    for word, member in members:
        notes.update(flatten(tf, member, read, place + word))
    return notes


def _tensors(tf, flat):
    return {place: value for place, value in flat.items() if tf.is_tensor(value)}


def _outcome(flat, values, count):
    return {place: outcomes.leaf(values.get(place, value), count) for place, value in flat.items()}


def _session(tf):
    # A sum's order, and so its last bit, can depend on the number of threads.
    return tf.Session(config=tf.ConfigProto(intra_op_parallelism_threads=1, device_count={"GPU": 0}))


class Run:
    """What a program is given. It serves the step that is running."""

    def __init__(self, tf):
        self._tf, self._session = tf, None
        self.eager = tf.executing_eagerly()

    @property
    def session(self):
        """The step's Session, in graph mode."""
        if self._session is None:
            self._session = _session(self._tf)
        return self._session

    def __call__(self, fetches, feed_dict=None):
        """``Session.run``, and the same values in eager mode."""
        return self._numpy(fetches) if self.eager else self.session.run(fetches, feed_dict)

    def _numpy(self, value):
        tf = self._tf
        if isinstance(value, tf.SparseTensor):
            return tf.SparseTensorValue(*self._numpy([value.indices, value.values, value.dense_shape]))
        if isinstance(value, tf.RaggedTensor):
            return tf.ragged.RaggedTensorValue(*self._numpy([value.values, value.row_splits]))
        if isinstance(value, dict):
            return {key: self._numpy(item) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            items = [self._numpy(item) for item in value]
            return type(value)(*items) if hasattr(value, "_fields") else items
        return value.numpy() if tf.is_tensor(value) else value

    def tables(self):
        """Initialises the tables and variables that the step has made so far."""
        if not self.eager:
            tf = self._tf
            self([tf.tables_initializer(), tf.global_variables_initializer(), tf.local_variables_initializer()])

    def elements(self, dataset):
        """One pass over a dataset. If an error ends it, the last element is the name of its class."""
        tf, found = self._tf, []
        try:
            if self.eager:
                iterator = tf.data.make_one_shot_iterator(dataset)
            else:
                iterator = tf.data.make_initializable_iterator(dataset)
                element = iterator.get_next()
                self(iterator.initializer)
            while len(found) <= LONGEST:
                found.append(self(iterator.get_next() if self.eager else element))
        except tf.errors.OutOfRangeError:
            return found
        except tf.errors.OpError as error:
            return [*found, type(error).__name__]
        raise NotImplementedError(f"a case's dataset has over {LONGEST} elements")

    def attempt(self, function, *args, **kwargs):
        """What a function returns, or the name of the class of what it raises."""
        try:
            return function(*args, **kwargs)
        except (Exception, SystemExit) as error:
            return "raises " + type(error).__name__

    def outcome(self, trial, count):
        tf = self._tf
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            stack.callback(os.chdir, os.getcwd())
            os.chdir(folder)
            stack.callback(self._close)
            if self.eager:
                stack.callback(tf.set_random_seed, None)
                tf.set_random_seed(None)  # also forgets how far each seeded kernel has drawn
            else:
                stack.enter_context(tf.Graph().as_default())
            try:
                flat = flatten(tf, trial.function(*trial.args, **trial.kwargs), self.elements)
                tensors = _tensors(tf, flat)
                values = self(tensors) if tensors else {}
            except (Exception, SystemExit) as error:
                trial.error = error
                return outcomes.raised(error)
        return _outcome(flat, values, count)

    def _close(self):
        if self._session is not None:
            self._session.close()
        self._session = None


class Job(NamedTuple):
    """A call to make."""

    function: Callable
    trial: Trial
    #: How many values of each array to keep.
    count: int


def _replace(value, fed, made):
    if isinstance(value, Fed):
        return fed(value.value)
    if isinstance(value, Made):
        return made(value.function, _replace(value.args, fed, made))
    if type(value) is dict:
        return {key: _replace(value[key], fed, made) for key in sorted(value)}
    return type(value)(_replace(item, fed, made) for item in value) if type(value) in (list, tuple) else value


def _arrays(job):
    found = []
    _replace((job.trial.args, job.trial.kwargs), found.append, lambda function, args: None)
    return found


def _build(tf, job, fed):
    """The flat result of a call, or the outcome if it raises."""
    try:
        args, kwargs = _replace((job.trial.args, job.trial.kwargs), fed, lambda function, args: function(tf, *args))
        return flatten(tf, job.function(*args, **kwargs))
    except Exception as error:
        job.trial.error = error
        return outcomes.raised(error)


def _dtype(tf, array):
    return tf.string if array.dtype == object else tf.as_dtype(array.dtype)


def _in_graph(tf, jobs, way):
    feeds = {}

    def fed(array):
        shape = {"static": array.shape, "dynamic": [None] * array.ndim, "unknown": None}[way]
        placeholder = tf.placeholder(_dtype(tf, array), shape)
        feeds[placeholder] = array
        return placeholder

    with tf.Graph().as_default(), _session(tf) as session:
        flats = [_build(tf, job, fed) for job in jobs]
        fetches = [_tensors(tf, flat) for flat in flats]
        return flats, session.run(fetches, feeds) if any(fetches) else fetches


def _eagerly(tf, jobs, way):
    flats = []
    for job in jobs:
        tf.set_random_seed(None)
        flats.append(_build(tf, job, lambda array: tf.constant(array, _dtype(tf, array))))
    return flats, [{place: tensor.numpy() for place, tensor in _tensors(tf, flat).items()} for flat in flats]


def _in_map(tf, jobs, way):
    flats = []

    def function(_, *tensors):
        waiting = list(tensors)

        def fed(array):
            tensor = mine.pop(0)
            return tf.placeholder_with_default(tensor, [None] * array.ndim) if way == "map-dynamic" else tensor

        del flats[:]
        for job in jobs:
            mine = [waiting.pop(0) for _ in _arrays(job)]
            flats.append(_build(tf, job, fed))
        return (0, *(tensor for flat in flats for tensor in _tensors(tf, flat).values()))

    with contextlib.ExitStack() as stack:
        if way != "eager-map":
            stack.enter_context(tf.Graph().as_default())
        inputs = [tf.constant(array, _dtype(tf, array)) for job in jobs for array in _arrays(job)]
        dataset = tf.data.Dataset.from_tensors((0, *inputs)).map(tf.autograph.experimental.do_not_convert()(function))
        if not any(_tensors(tf, flat) for flat in flats):
            values = [0]
        elif way == "eager-map":
            values = [tensor.numpy() for tensor in tf.data.make_one_shot_iterator(dataset).get_next()]
        else:
            iterator, session = tf.data.make_initializable_iterator(dataset), stack.enter_context(_session(tf))
            element = iterator.get_next()
            session.run(iterator.initializer)
            values = session.run(element)
    rest = iter(values[1:])
    return flats, [{place: next(rest) for place in _tensors(tf, flat)} for flat in flats]


def together(tf, jobs, way):
    """The outcome of each job. They share one graph and one run; if that fails, each half is tried afresh."""
    try:
        flats, values = (_in_map if "map" in way else _eagerly if way == "eager" else _in_graph)(tf, jobs, way)
    except (tf.errors.OpError, ValueError) as error:
        if len(jobs) == 1:
            jobs[0].trial.error = error
            return [outcomes.raised(error)]
        return together(tf, jobs[: len(jobs) // 2], way) + together(tf, jobs[len(jobs) // 2 :], way)
    return [
        flat if "raises" in flat else _outcome(flat, found, job.count) for job, flat, found in zip(jobs, flats, values)
    ]
