"""A Keras layer around a ``legacy_model``. It holds the model's own variables, and no copies."""

import contextlib
from typing import Any, Callable, NoReturn, Sequence, Tuple

from compat_io._tf import internals, tf
from compat_io._types import Nest, Symbol

keras = tf.keras


class _Constraint(keras.constraints.Constraint):  # type: ignore[misc,name-defined]
    def __init__(self, project: Symbol) -> None:
        self._project = project

    def __call__(self, weight: Symbol) -> Symbol:
        return self._project(tf.convert_to_tensor(weight))


def _weight(name: str, variable: Symbol) -> Symbol:
    """Keras 3 has variables of its own, which can wrap TensorFlow's. The TF1 name becomes the ``path``."""
    if not hasattr(keras, "Variable"):
        return variable
    *scopes, last = name.split("/")
    with contextlib.ExitStack() as stack:
        for scope in scopes:
            stack.enter_context(keras.name_scope(scope))
        weight = keras.Variable(
            variable, dtype=variable.dtype.name, trainable=variable.trainable, autocast=False, name=last
        )
    if variable.constraint is not None:
        weight.constraint = _Constraint(variable.constraint)
    return weight


class LegacyLayer(keras.layers.Layer):  # type: ignore[misc,name-defined]
    def __init__(self, model: Symbol, specs: Sequence[Nest], **options: Any) -> None:
        super().__init__(autocast=False, **options)
        # In a function, so that Keras neither counts the variables twice nor wraps the nests.
        self._hidden: Callable[[], Tuple[Symbol, Sequence[Nest]]] = lambda: (model, specs)
        self.legacy_weights = [_weight(name, variable) for name, variable in model.variables_by_name.items()]
        self.built = True

    def get_config(self) -> NoReturn:
        raise NotImplementedError("A .keras file cannot hold TF1 code. Use save_weights, or compat_io.export.")

    @internals.no_autograph
    def call(self, inputs: Nest, training: Any = False) -> Nest:
        model, specs = self._hidden()
        # Keras gives float32 where it is not told a dtype, even for token numbers.
        leaves = [
            tf.cast(leaf, spec.dtype) if leaf.dtype != spec.dtype and spec.dtype != tf.string else leaf
            for leaf, spec in zip(tf.nest.flatten(inputs), tf.nest.flatten(specs))
        ]
        if len(tf.nest.flatten(inputs)) != len(tf.nest.flatten(specs)):
            raise ValueError(f"the model takes {specs}, and the layer got {inputs}")
        outputs = model(*tf.nest.pack_sequence_as(specs, leaves), training=bool(training) and self.trainable)
        for loss in model.losses:
            self.add_loss(loss)
        return outputs
