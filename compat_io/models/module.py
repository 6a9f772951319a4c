"""The ``tf.Module`` that ``legacy_model`` returns."""

import importlib
import os
import threading
from typing import Any, Callable, Dict, List, Optional, Sequence, Tuple

from compat_io._tf import internals, tf, v1
from compat_io._types import Leaf, Nest, PathLike, Symbol, Tensor
from compat_io.models._private import graphs
from compat_io.models.checkpoints import Checkpoint
from compat_io.models.program import TRAINING, Program, wanted
from compat_io.models.training import Training
from compat_io.models.weights import Weights


def _programs(fn: Callable[..., Nest], specs: Sequence[Nest]) -> Tuple[Program, Program]:
    """The programs for ``training=False`` and for ``training=True``."""
    training = Program(fn, specs, training=True)
    if not wanted(fn, len(specs), TRAINING):
        return training, training
    try:
        return Program(fn, specs, training=False), training
    except ValueError as error:
        raise ValueError(
            f"{error}\nlegacy_model ran the function with training=True, and got this from training=False in a new "
            "graph. A layer, template or model object that keeps variables or `reuse` must be made inside the function."
        ) from error


def _as_input(spec: Any, value: Any) -> Leaf:
    if not isinstance(spec, tf.TensorSpec):
        if not spec.is_compatible_with(value):
            raise ValueError(f"legacy_model: an input must fit {spec}, got {tf.type_spec_from_value(value)}")
        return value
    if tf.is_tensor(value) and value.dtype != spec.dtype:
        raise TypeError(f"legacy_model: an input must be {spec.dtype.name}, got {value.dtype.name}")
    tensor = tf.convert_to_tensor(value, spec.dtype)
    if not spec.shape.is_compatible_with(tensor.shape):
        raise ValueError(f"legacy_model: an input must have the shape {spec.shape}, got {tensor.shape}")
    return graphs.fitted(tensor, spec.shape)


def _as_inputs(specs: Nest, values: Any) -> Nest:
    """Follows the nest of ``specs``, so a list may stand for a tuple, and below a spec for a tensor."""
    if not tf.nest.is_nested(specs):
        return _as_input(specs, values)
    keys = sorted(specs) if isinstance(specs, dict) else range(len(specs))
    if not tf.nest.is_nested(values) or set(values if isinstance(values, dict) else range(len(values))) != set(keys):
        raise TypeError(f"legacy_model: the model takes {specs}, got {values!r:.200}")
    return [_as_inputs(specs[key], values[key]) for key in keys]


class _Parts:
    """What a ``tf.Module`` must not look into, or wrap."""

    def __init__(self, fn: Callable[..., Nest], specs: Sequence[Nest], training: Training, fresh: List[str]) -> None:
        self.specs, self.programs, self.training = specs, _programs(fn, specs), training
        self.variables = training.add(self.programs[::-1], fresh)
        tables = {program: program.tables(self.variables) for program in set(self.programs)}
        self.tables = [table for program in self.programs for table in tables[program].values()]
        self.states = [{**self.variables, **tables[program]} for program in self.programs]
        #: Each replica of a strategy has a thread.
        self.last_call = threading.local()


@internals.no_autograph  # AutoGraph looks for the mark on the object that is called
class LegacyModel(tf.Module):  # type: ignore[misc]
    def __init__(
        self,
        fn: Callable[..., Nest],
        specs: Sequence[Nest],
        checkpoint: Optional[PathLike],
        fresh: List[str],
        share: Optional["LegacyModel"],
    ) -> None:
        super().__init__(name="legacy_model")
        if share is not None and (checkpoint is not None or not isinstance(share, LegacyModel)):
            raise TypeError("legacy_model: share= takes another legacy_model, whose checkpoint replaces checkpoint=")
        training = Training(Weights(Checkpoint(checkpoint))) if share is None else share._parts.training
        self._parts: _Parts = _Parts(fn, specs, training, fresh)
        #: The variables by their TF1 names, without ``:0``.
        self.variables_by_name: Dict[str, Symbol] = dict(self._parts.variables)
        self._tables = list(self._parts.tables)

    @property
    def variables(self) -> Tuple[Symbol, ...]:
        """In the order in which TF1 listed them."""
        return tuple(self._parts.variables.values())

    @property
    def trainable_variables(self) -> Tuple[Symbol, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    def __call__(self, *inputs: Nest, training: bool = False) -> Nest:
        """The function's result. With ``training=True`` the update ops run too."""
        parts = self._parts
        if len(inputs) != len(parts.specs):
            raise TypeError(f"legacy_model: the model takes {len(parts.specs)} inputs and training=, got {len(inputs)}")
        if tf.is_tensor(training) and not internals.is_eager_tensor(training):
            raise TypeError("legacy_model: training must be a Python bool, and not a tensor")
        training = bool(training)
        if training:
            parts.training.check_step(parts.programs[True])
        outputs, parts.last_call.losses = parts.programs[training].call(
            parts.states[training], _as_inputs(parts.specs, inputs), training
        )
        return outputs

    @property
    def losses(self) -> List[Tensor]:
        """The regularisation losses: those of the weights as they are now, then those of the last call's inputs."""
        parts = self._parts
        of_the_call = getattr(parts.last_call, "losses", None)
        if parts.programs[True].has_call_losses and (of_the_call is None or not all(map(_is_in_reach, of_the_call))):
            raise RuntimeError(
                "legacy_model: some losses depend on the inputs. Read `losses` after a call, in the same tf.function."
            )
        return [*parts.programs[True].weight_losses(parts.states[True]), *(of_the_call or ())]

    def restore_optimizer(
        self,
        optimizer: Symbol,
        variables: Optional[Sequence[Symbol]] = None,
        *,
        name: Optional[str] = None,
        fresh: bool = False,
    ) -> Symbol:
        """Gives a new Keras optimiser the slots, step, settings and arithmetic of the TF1 program's, and returns it.

        The learning rate stays the one that was passed. ``variables`` are those that it will train, and ``name`` picks
        among several that trained them. With ``fresh``, state that the checkpoint lacks starts as it did on TF1.
        """
        chosen = list(self.trainable_variables if variables is None else variables)
        with tf.init_scope():
            self._parts.training.restore(optimizer, chosen, variables is not None, name, fresh)
        return optimizer

    def save_checkpoint(self, prefix: PathLike) -> str:
        """Writes a checkpoint that the TF1 program restores, as the latest in its folder. Returns ``prefix``."""
        path = os.fsdecode(prefix)
        if not tf.executing_eagerly():
            raise RuntimeError("save_checkpoint: call it outside tf.function")
        if not os.path.basename(path) or tf.io.gfile.isdir(path):
            raise ValueError(f"save_checkpoint: {path!r} is a folder. Give a prefix, such as 'runs/2/model.ckpt'.")
        self._parts.training.save(path)
        return path

    def as_keras(self, **options: Any) -> Symbol:
        """A Keras layer with these variables. Several inputs go in as one list. ``options`` may give a ``name``."""
        return importlib.import_module("compat_io.models.keras_layer").LegacyLayer(self, self._parts.specs, **options)


def _is_in_reach(tensor: Tensor) -> bool:
    if internals.is_eager_tensor(tensor) or tf.executing_eagerly():
        return internals.is_eager_tensor(tensor) and bool(tf.executing_eagerly())
    graph = v1.get_default_graph()
    while graph is not tensor.graph and graph.building_function:
        graph = graph.outer_graph
    return graph is tensor.graph
