"""How TF1's optimisers changed one variable. Keras's differ in epsilon, in what a slot holds, and in sparse steps."""

from typing import Callable, Dict, Mapping, NamedTuple, Sequence, Tuple

from compat_io._tf import tf
from compat_io._types import Leaf, Symbol, Tensor

#: The settings by Keras's names, with ``rate`` and Adam's ``power_1`` and ``power_2``. Numbers are tensors.
Settings = Mapping[str, Tensor]


def _summed(gradient: Leaf) -> Tuple[Tensor, Tensor]:
    """The rows that a sparse gradient touches, each once, and their gradients."""
    rows, positions = tf.unique(gradient.indices)
    return rows, tf.math.unsorted_segment_sum(gradient.values, positions, tf.size(rows))


def _set(slot: Symbol, rows: Tensor, values: Tensor) -> Tensor:
    slot.scatter_update(tf.IndexedSlices(values, rows))
    return values


def _descent(variable: Symbol, gradient: Leaf, slots: Mapping[str, Symbol], use: Settings) -> None:
    if isinstance(gradient, tf.IndexedSlices):
        variable.scatter_sub(tf.IndexedSlices(gradient.values * use["rate"], gradient.indices))
    else:
        tf.raw_ops.ResourceApplyGradientDescent(var=variable.handle, alpha=use["rate"], delta=gradient)


def _adam(variable: Symbol, gradient: Leaf, slots: Mapping[str, Symbol], use: Settings) -> None:
    tf.raw_ops.ResourceApplyAdam(
        var=variable.handle,
        m=slots["m"].handle,
        v=slots["v"].handle,
        beta1_power=use["power_1"],
        beta2_power=use["power_2"],
        lr=use["rate"],
        beta1=use["beta_1"],
        beta2=use["beta_2"],
        epsilon=use["epsilon"],
        grad=tf.convert_to_tensor(gradient),  # TF1's sparse step also moved every row
    )


def _momentum(variable: Symbol, gradient: Leaf, slots: Mapping[str, Symbol], use: Settings) -> None:
    total = slots["momentum"]
    if isinstance(gradient, tf.IndexedSlices):
        rows, values = _summed(gradient)
        step = _set(total, rows, tf.gather(total, rows) * use["momentum"] + values)
        step = values + step * use["momentum"] if use["nesterov"] else step
        variable.scatter_sub(tf.IndexedSlices(step * use["rate"], rows))
    else:
        tf.raw_ops.ResourceApplyMomentum(
            var=variable.handle,
            accum=total.handle,
            lr=use["rate"],
            grad=gradient,
            momentum=use["momentum"],
            use_nesterov=use["nesterov"],
        )


def _rms_prop(variable: Symbol, gradient: Leaf, slots: Mapping[str, Symbol], use: Settings) -> None:
    if isinstance(gradient, tf.IndexedSlices):
        rows, values = _summed(gradient)

        def average(slot: Symbol, new: Tensor) -> Tensor:
            return _set(slot, rows, tf.gather(slot, rows) * use["rho"] + new * (1 - use["rho"]))

        spread = average(slots["rms"], tf.square(values)) + use["epsilon"]
        if use["centered"]:
            spread -= tf.square(average(slots["mg"], values))
        step = tf.gather(slots["momentum"], rows) * use["momentum"] + tf.math.rsqrt(spread) * use["rate"] * values
        variable.scatter_sub(tf.IndexedSlices(_set(slots["momentum"], rows, step), rows))
        return
    shared = {name: use[name] for name in ("rho", "momentum", "epsilon")}
    shared.update(var=variable.handle, ms=slots["rms"].handle, mom=slots["momentum"].handle, lr=use["rate"])
    if use["centered"]:
        tf.raw_ops.ResourceApplyCenteredRMSProp(mg=slots["mg"].handle, grad=gradient, **shared)
    else:
        tf.raw_ops.ResourceApplyRMSProp(grad=gradient, **shared)


def _adagrad(variable: Symbol, gradient: Leaf, slots: Mapping[str, Symbol], use: Settings) -> None:
    total = slots["accumulator"]
    if isinstance(gradient, tf.IndexedSlices):
        rows, values = _summed(gradient)
        squares = _set(total, rows, tf.gather(total, rows) + tf.square(values))
        variable.scatter_sub(tf.IndexedSlices(use["rate"] * values * tf.math.rsqrt(squares), rows))
    else:
        tf.raw_ops.ResourceApplyAdagrad(var=variable.handle, accum=total.handle, lr=use["rate"], grad=gradient)


class Rule(NamedTuple):
    #: The name of Keras's class.
    keras: str
    #: In the order in which TF1 made them. Only a centred RMSProp has ``mg``.
    slots: Sequence[str]
    #: TF1's default for each setting, by Keras's name. Momentum had none.
    defaults: Dict[str, float]
    apply: Callable[[Symbol, Leaf, Mapping[str, Symbol], Settings], None]


RULES = {
    "Adam": Rule("Adam", ("m", "v"), {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 1e-8}, _adam),
    "GradientDescent": Rule("SGD", (), {}, _descent),
    "Momentum": Rule("SGD", ("momentum",), {"momentum": float("nan"), "nesterov": False}, _momentum),
    "RMSProp": Rule(
        "RMSprop",
        ("rms", "mg", "momentum"),
        {"rho": 0.9, "momentum": 0.0, "epsilon": 1e-10, "centered": False},
        _rms_prop,
    ),
    "Adagrad": Rule("Adagrad", ("accumulator",), {}, _adagrad),
}
