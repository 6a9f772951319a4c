"""One way into the three generations of Keras's optimisers: up to 2.10 (later named legacy), Keras 2.11 and Keras 3."""

import inspect
from typing import Any, Callable, ContextManager, Dict, Optional, Sequence

from compat_io._tf import internals, tf
from compat_io._types import Leaf, Symbol, Tensor

#: The list in which the later two keep the slot that the first has under each name.
_LISTS = {"m": "_momentums", "v": "_velocities", "rms": "_velocities", "mg": "_average_gradients"}
_LISTS.update(momentum="_momentums", accumulator="_accumulators")


def _is_first(optimizer: Symbol) -> bool:
    return hasattr(optimizer, "get_slot")


def plain(variable: Symbol) -> Symbol:
    """The ``tf.Variable`` inside one of Keras 3's variables."""
    return variable if isinstance(variable, tf.Variable) else variable.value


def is_built(optimizer: Symbol) -> bool:
    return any(vars(optimizer).get(flag) for flag in ("built", "_built", "_hypers_created"))


def setting(optimizer: Symbol, name: str) -> Any:
    """As it was passed. Asking the first generation for the attribute would make a variable of it."""
    return optimizer._hyper[name] if name in vars(optimizer).get("_hyper", ()) else getattr(optimizer, name, None)


def constant_rate(optimizer: Symbol) -> Optional[float]:
    """None for a schedule."""
    rate = setting(optimizer, "learning_rate") if _is_first(optimizer) else optimizer._learning_rate
    return None if callable(rate) else float(rate.numpy() if hasattr(rate, "numpy") else rate)


def was_passed(optimizer: Symbol, name: str) -> bool:
    """A float that the caller wrote is another object than the default, even if they are equal."""
    return setting(optimizer, name) is not inspect.signature(type(optimizer).__init__).parameters[name].default


def build(optimizer: Symbol, variables: Sequence[Symbol], names: Sequence[str]) -> Sequence[Dict[str, Symbol]]:
    """Makes the slots, and returns those in ``names`` for each variable. Keras would make none for a momentum of 0."""
    if _is_first(optimizer):
        optimizer._momentum = "momentum" in names
        with optimizer._distribution_strategy_scope():
            optimizer._create_all_weights(variables)
        return [{name: optimizer.get_slot(variable, name) for name in names} for variable in variables]
    momentum = setting(optimizer, "momentum")
    if "momentum" in names:
        optimizer.momentum = 1.0
    with optimizer._distribution_strategy.scope() if not tf.distribute.has_strategy() else tf.init_scope():
        optimizer.build(list(variables))
    if "momentum" in names:
        optimizer.momentum = momentum
    lists = {name: getattr(optimizer, _LISTS[name], None) or optimizer.momentums for name in names}
    return [{name: plain(lists[name][index]) for name in names} for index in range(len(variables))]


def key(variable: Symbol) -> str:
    """The same for a mirrored variable and for each replica's copy."""
    variable = plain(variable)
    owner: Symbol = variable if hasattr(variable, "_distributed_container") else getattr(variable, "_handle", None)
    whole = owner._distributed_container() if hasattr(owner, "_distributed_container") else variable
    return str(whole._unique_id)


def replace_update(optimizer: Symbol, update: Callable[[Symbol, Leaf, Tensor], None]) -> None:
    """From now on ``update(variable, gradient, rate)`` changes each variable. Clipping and the rest stay Keras's."""

    def step(gradient: Leaf, variable: Symbol, learning_rate: Any = None) -> None:
        update(plain(variable), gradient, optimizer.learning_rate if learning_rate is None else learning_rate)

    def dense(gradient: Leaf, variable: Symbol, apply_state: Any = None) -> Any:
        update(variable, gradient, optimizer._decayed_lr(variable.dtype))
        return tf.no_op()

    def sparse(values: Tensor, variable: Symbol, indices: Tensor, apply_state: Any = None) -> Any:
        return dense(tf.IndexedSlices(values, indices, tf.shape(variable)), variable)

    first = {"_resource_apply_dense": dense, "_resource_apply_sparse_duplicate_indices": sparse}
    optimizer.__dict__.update(first if _is_first(optimizer) else {"update_step": step})


def around_each_step(optimizer: Symbol, around: Callable[[], ContextManager[None]]) -> None:
    name = "apply" if hasattr(optimizer, "apply") else "apply_gradients"
    apply = getattr(optimizer, name)

    def step(*args: Any, **kwargs: Any) -> Any:
        with around():
            return apply(*args, **kwargs)

    optimizer.__dict__[name] = internals.no_autograph(step)
