"""The graph that a TF1 model function builds, and what running it takes."""

import inspect
import types
from typing import Any, Callable, Dict, List, Mapping, Sequence, Set, Tuple

from compat_io._tf import internals, tf, v1
from compat_io._types import Nest, Operation, Symbol, Table, Tensor
from compat_io.models._private import copies, graphs
from compat_io.models.replay import Replay, Values

#: What TF1 code calls the flag. One that stayed at its default would give training's numbers in a prediction.
TRAINING = ("training", "is_training", "is_train", "phase_train", "train")
_KEYS = v1.GraphKeys
_FILLERS = ("InitializeTable", "LookupTableImport")
#: Ops that have a state, and yet give the same at each run for as long as the variables stay the same.
_READS = ("ReadVariableOp", "ResourceGather", "ResourceGatherNd", "VariableShape")


def wanted(fn: Callable[..., Nest], inputs: int, names: Sequence[str]) -> List[str]:
    """Those parameters of ``fn`` in ``names`` that neither the inputs nor a ``functools.partial`` have filled."""
    signature = inspect.signature(fn)
    filled = {*signature.bind_partial(*[None] * inputs).arguments, *getattr(fn, "keywords", ())}
    return [name for name in signature.parameters if name in names and name not in filled]


def _as_fetched(leaf: Any) -> Any:
    return tf.convert_to_tensor(leaf) if isinstance(leaf, tf.Variable) else leaf


def _parts(nest: Nest) -> List[Any]:
    return list(tf.nest.flatten(nest, expand_composites=True))


def _slots(specs: Sequence[Nest]) -> List[Tensor]:
    with v1.name_scope("legacy_model_inputs"):
        return [v1.placeholder(spec.dtype, spec.shape) for spec in _parts(specs)]


def _pairs(key: Any, value: Any) -> List[Tuple[Any, Any]]:
    """An entry of a ``feed_dict`` as entries for dense tensors. Its key may be an LSTM's state or a sparse tensor."""
    if isinstance(key, (tf.SparseTensor, tf.RaggedTensor)):
        return list(zip(_parts(key), _parts(value)))
    if not isinstance(key, tuple):
        return [(key, value)]
    if len(key) != len(value):
        raise ValueError(f"legacy_model: feed_dict gives {len(value)} values to the {len(key)} parts of {key}")
    return [pair for inner in zip(key, value) for pair in _pairs(*inner)]


def _as_resource(create: Callable[..., Symbol], **options: Any) -> Symbol:
    """Makes a variable that has a handle, for an eager one's to replace, and that some collection lists."""
    variable = create(**{**options, "use_resource": True, "caching_device": None})
    variable.graph.add_to_collection("legacy_model_variables", variable)
    return variable


class Program:
    """``fn`` is run once, in a graph of its own, so names, reuse and collections are what they were on TF1."""

    def __init__(self, fn: Callable[..., Nest], specs: Sequence[Nest], training: bool) -> None:
        self._feeds: Values = {}
        #: The inputs that are fed as they are, by their position, each with the tensor that it must fit.
        self._fed_inputs: List[Tuple[int, Tensor]] = []
        with graphs.as_tf1():
            self._build(fn, specs, training)
        self.trainable = {
            each.op.name for each in self._graph.get_collection(_KEYS.TRAINABLE_VARIABLES) if not each.dtype.is_integer
        }
        #: The variables that a Saver would keep.
        self.saved = {each.op.name for each in self._graph.get_collection(_KEYS.GLOBAL_VARIABLES)}
        self._handles = {variable.handle.name: name for name, variable in self.variables.items()}
        self._tables = [op for op in self._graph.get_operations() if op.type == "HashTableV2"]
        self._given = {*self._inputs, *self._handles, *(op.outputs[0].name for op in self._tables)}

        of_the_call = [not self._is_of_weights(loss) for loss in self._losses]
        self._weight_losses = self._replay([loss for loss, varies in zip(self._losses, of_the_call) if not varies])
        call_losses = [loss for loss, varies in zip(self._losses, of_the_call) if varies]
        self.has_call_losses = bool(call_losses)
        results = [*filter(graphs.is_symbolic, _parts(self._outputs)), *call_losses]
        effects = [leaf for leaf in _parts(self._outputs) if isinstance(leaf, tf.Operation)]
        self._calls = {False: self._replay(results, effects)}
        if training:
            self._calls[True] = self._replay(results, [*effects, *self._updates])
        needs = {name for replay in (*self._calls.values(), self._weight_losses) for name in replay.needs}
        #: The variables that a call or a loss reads or writes.
        self.read = {self._handles[name] for name in needs if name in self._handles}

    def _build(self, fn: Callable[..., Nest], specs: Sequence[Nest], training: bool) -> None:
        feed_dict: Dict[Any, Any] = {}
        offered = {"feed_dict": feed_dict, **dict.fromkeys(TRAINING, training)}
        with graphs.LegacyGraph().as_default() as first, v1.variable_creator_scope(_as_resource):
            internals.mark_for_model(first)
            slots = _slots(specs)
            inputs = tf.nest.pack_sequence_as(specs, slots, expand_composites=True)
            outputs = fn(*inputs, **{name: offered[name] for name in wanted(fn, len(specs), list(offered))})
        # A model object may have made a graph of its own. That one then gets the inputs.
        self._graph = next((leaf.graph for leaf in _parts(outputs) if graphs.is_symbolic(leaf)), first)
        with self._graph.as_default():
            moved = {id(slot): new for slot, new in zip(slots, slots if self._graph is first else _slots(specs))}
            self._inputs = [slot.name for slot in moved.values()]
            for key, value in (pair for item in feed_dict.items() for pair in _pairs(*item)):
                self._feed(key, moved.get(id(value), value))
            self._outputs = tf.nest.map_structure(_as_fetched, outputs)
            self._losses = [tf.convert_to_tensor(loss) for loss in v1.get_collection(_KEYS.REGULARIZATION_LOSSES)]
            updates = tf.nest.flatten(v1.get_collection(_KEYS.UPDATE_OPS))
        self._updates = [getattr(each, "op", each) for each in updates]
        collected = (each for key in self._graph.collections for each in self._graph.get_collection(key))
        # What an assignment returns is a Variable too, but has no initialiser.
        found = {each.op: each for each in collected if isinstance(each, tf.Variable) and each.initializer is not None}
        #: The graph's variables by name, in the order of their making. They hold no values.
        self.variables = {op.name: found[op] for op in sorted(found, key=graphs.age)}

    def _feed(self, key: Any, value: Any) -> None:
        if isinstance(key, tf.Variable):
            raise TypeError(f"legacy_model: feed_dict cannot feed the variable {key.name}. Assign to it instead.")
        key = self._graph.as_graph_element(key, allow_operation=False)
        value = tf.convert_to_tensor(value, key.dtype)
        if value.graph is not self._graph:
            raise ValueError(
                f"legacy_model: {key.name} is in the model's own graph, so feed it an input as it is, or a constant"
            )
        if not key.shape.is_compatible_with(value.shape):
            raise ValueError(f"legacy_model: feed_dict gives {key.name}, of shape {key.shape}, a {value.shape}")
        if value.name in self._inputs:
            self._fed_inputs.append((self._inputs.index(value.name), key))
        self._feeds[key.name] = graphs.fitted(value, key.shape)

    def _replay(self, results: Sequence[Tensor], effects: Sequence[Operation] = ()) -> Replay:
        for each in (*results, *effects):
            if each.graph is not self._graph:
                raise ValueError(
                    f"legacy_model: {each.name} is a result, an update op or a loss, but was made inside a tf.cond or "
                    "a tf.while_loop, or outside the function. No Session could fetch it either."
                )
        replay = Replay(results, self._given, effects, self._feeds)
        for op in replay.ops:
            if op.type == "Placeholder":
                raise ValueError(
                    f"legacy_model: nothing feeds the placeholder {op.name!r}. Give the function a parameter named "
                    "feed_dict, and fill it there: feed_dict[placeholder] = an input or a value."
                )
            if [each.dtype for each in op.outputs[:1]] == [tf.resource] and not op.inputs:
                raise ValueError(
                    f"legacy_model: {op.name} ({op.type}) has a state that is no variable and no fixed lookup table. "
                    "Keep it outside the function, and pass what it gives as an input."
                )
        return replay

    def _is_of_weights(self, loss: Tensor) -> bool:
        replay = self._replay([loss])
        varies = any(op.op_def.is_stateful and op.type not in _READS for op in replay.ops)
        return not varies and replay.needs <= set(self._handles)

    def _run(self, replay: Replay, state: Mapping[str, Any], inputs: Sequence[Tensor] = ()) -> List[Tensor]:
        """``state`` has the eager variables and tables, by the names of their ops."""
        values = dict(zip(self._inputs, inputs))
        for name in sorted(replay.needs.difference(self._inputs)):
            held = state[name.rpartition(":")[0]]
            values[name] = copies.handle_of(held) if name in self._handles else held.resource_handle
        return replay(values)

    def initial_value(self, name: str, state: Mapping[str, Any]) -> Tensor:
        replay = self._replay([self.variables[name].initializer.inputs[1]])
        if replay.needs.intersection(self._inputs):
            raise ValueError(f"legacy_model: the first value of {name} depends on an input, so it needs a checkpoint")
        return self._run(replay, state)[0]

    def tables(self, state: Mapping[str, Any]) -> Dict[str, Table]:
        """The lookup tables that a call reads, filled. They hold their entries, and no longer need a file."""
        tables = {}
        for op in self._tables:
            name, dtypes = op.outputs[0].name, (op.get_attr("key_dtype"), op.get_attr("value_dtype"))
            if any(name in replay.needs for replay in self._calls.values()):
                handle = tf.raw_ops.AnonymousHashTable(key_dtype=dtypes[0], value_dtype=dtypes[1])
                fillers = [each for each in op.outputs[0].consumers() if each.type.startswith(_FILLERS)]
                replay = self._replay([], fillers)
                self._run(replay, {**state, op.name: types.SimpleNamespace(resource_handle=handle)})
                keys, values = tf.raw_ops.LookupTableExportV2(table_handle=handle, Tkeys=dtypes[0], Tvalues=dtypes[1])
                entries = tf.lookup.KeyValueTensorInitializer(keys, values)
                tables[op.name] = tf.lookup.StaticHashTable(
                    entries, tf.zeros([], dtypes[1])
                )  # each lookup has a default
        return tables

    def uses(self, name: str) -> Set[str]:
        """The kinds of op that a training call applies to the variable ``name``."""
        users = self.variables[name].handle.consumers() if name in self.variables else ()
        return {op.type for op in {*self._calls[True].ops, *self._weight_losses.ops}.intersection(users)}

    def call(self, state: Mapping[str, Any], inputs: Nest, updating: bool) -> Tuple[Nest, List[Tensor]]:
        """The function's result, and those of its losses that depend on more than the variables."""
        inputs = _parts(inputs)
        for index, key in self._fed_inputs:
            if not key.shape.is_compatible_with(inputs[index].shape):
                raise ValueError(
                    f"legacy_model: an input of shape {inputs[index].shape} feeds {key.name}, which has {key.shape}"
                )
        results = iter(self._run(self._calls[updating], state, inputs))
        leaves = [
            next(results) if graphs.is_symbolic(leaf) else None if isinstance(leaf, tf.Operation) else leaf
            for leaf in _parts(self._outputs)
        ]
        return tf.nest.pack_sequence_as(self._outputs, leaves, expand_composites=True), list(results)

    def weight_losses(self, state: Mapping[str, Any]) -> List[Tensor]:
        return self._run(self._weight_losses, state)
