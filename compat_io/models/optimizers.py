"""Makes a Keras optimiser go on where one of the TF1 program's stopped."""

import contextlib
import inspect
import math
from typing import Any, Collection, Dict, Iterator, List, Mapping, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import tf, v1
from compat_io._types import Array, DType, Leaf, Symbol, Tensor
from compat_io.models._private import keras_optimizers
from compat_io.models.checkpoints import Checkpoint, Place
from compat_io.models.saved_optimizers import Saved
from compat_io.models.update_rules import RULES, Settings

_BETAS = ("beta_1", "beta_2")


class OtherKind(ValueError):
    """The TF1 program trained with another kind of optimiser."""


def _refuse(why: str) -> ValueError:
    return ValueError("restore_optimizer: " + why)


def check(optimizer: Symbol) -> None:
    kind = type(optimizer)
    if kind.__name__ not in {rule.keras for rule in RULES.values()} or "keras" not in kind.__module__:
        raise TypeError(f"restore_optimizer: needs Keras's Adam, SGD, RMSprop or Adagrad, got {kind.__name__}")
    for option in ("amsgrad", "gradient_accumulation_steps"):
        if getattr(optimizer, option, None):
            raise _refuse(f"TF1's optimiser had no {option}. Leave it out.")
    if keras_optimizers.is_built(optimizer):
        raise _refuse("the optimiser has been built or used. Pass a new one.")


def anew(optimizer: Symbol) -> Saved:
    """The TF1 optimiser that a Keras one stands for, before its first step."""
    kinds = [kind for kind, rule in RULES.items() if rule.keras == type(optimizer).__name__]
    kind = kinds[-1] if keras_optimizers.setting(optimizer, "momentum") else kinds[0]
    return Saved(kind, kind, {})


def choose(
    found: Sequence[Saved], optimizer: Symbol, names: Collection[str], name: Optional[str], checkpoint: Checkpoint
) -> Optional[Saved]:
    """The one of ``found`` that trained the variables in ``names``, if any did."""
    if name is not None and name not in [saved.name for saved in found]:
        raise _refuse(f"the checkpoint has no optimiser named {name!r}. It has {[saved.name for saved in found]}.")
    found = [saved for saved in found if name in (None, saved.name) and not set(names).isdisjoint(saved.slots)]
    fitting = [each for each in found if each.kind in RULES and RULES[each.kind].keras == type(optimizer).__name__]
    if found and not fitting:
        kind = found[0].kind
        cure = f"Pass keras.optimizers.{RULES[kind].keras}." if kind in RULES else "Its state cannot be carried over."
        raise OtherKind(
            f"restore_optimizer: the TF1 program trained with {kind}, and this is {type(optimizer).__name__}. {cure} "
            "To change to this optimiser, pass fresh=True."
        )
    if len(fitting) > 1:
        exact = [saved for saved in fitting if saved.settings and set(saved.slots) <= set(names)]
        if len(exact) == 1 and all(set(other.slots) & set(names) <= set(exact[0].slots) for other in fitting):
            return exact[0]
        raise _refuse(
            f"the TF1 program had several optimisers: {', '.join(_describe(each, checkpoint) for each in fitting)}. "
            "Pass this one's variables=[...], and if that leaves several, its name=."
        )
    return fitting[0] if fitting else None


def _describe(saved: Saved, checkpoint: Checkpoint) -> str:
    if saved.settings is None and saved.powers:
        return f"{saved.name!r} (which is {checkpoint.read(saved.name):.6g})"
    return f"{saved.name!r} (for {next(iter(saved.slots))} and {len(saved.slots) - 1} more)"


def _settle(optimizer: Symbol, saved: Saved) -> None:
    """Gives each setting that was left out the TF1 program's value, or failing that TF1's default."""
    for name, default in RULES[saved.kind].defaults.items():
        known, ours = (saved.settings or {}).get(name), keras_optimizers.setting(optimizer, name)
        if name == "centered" and saved.settings is None and saved.slots:
            known = len(next(iter(saved.slots.values()))) == 3
        if keras_optimizers.was_passed(optimizer, name):
            if known is not None and not math.isclose(ours, known, rel_tol=1e-6):
                raise _refuse(f"the TF1 program had {name}={known}, and this has {ours}. Pass that, or leave it out.")
        elif known is None and (saved.settings is not None or math.isnan(default)):
            raise _refuse(f"the checkpoint does not say what {name} was. Pass the TF1 program's {name}= to Keras.")
        else:
            setattr(optimizer, name, default if known is None else known)


def _check_rate(optimizer: Symbol, saved: Saved) -> None:
    """The rate is the user's to choose. But Keras's default, where the TF1 program had another, was left out."""
    rate = keras_optimizers.constant_rate(optimizer)
    default = inspect.signature(type(optimizer).__init__).parameters["learning_rate"].default
    if rate is None or np.float32(rate) != np.float32(default):
        return
    if saved.has_schedule or (saved.rate is not None and np.float32(saved.rate) != np.float32(rate)):
        raise _refuse(
            f"the TF1 program's learning rate was {saved.rate or 'a schedule'}, and this has Keras's default, "
            f"{default}. Pass the program's. To change to that default, assign to optimizer.learning_rate afterwards."
        )


def _steps_behind(powers: Sequence[float], betas: Sequence[float], are_known: bool) -> int:
    """Adam keeps each beta to the power of its next step. In float32 that ends at 0, or just above."""
    counts = [math.log(power, beta) for power, beta in zip(powers, betas) if 1e-30 < power < 1 and 0 < beta < 1]
    if len(counts) == 2 and not are_known and not math.isclose(*counts, rel_tol=1e-3):
        raise _refuse(
            f"the TF1 program had other betas than {betas[0]} and {betas[1]}, and no .meta file says which. Pass them "
            f"to Keras. If beta_2 is right, then beta_1={powers[0] ** (1 / counts[1]):.3g}."
        )
    return round(counts[-1]) - 1 if counts else 0


class Continued:
    """``optimizer``, with the slots and the arithmetic of ``saved``.

    ``places`` has the model's variables by ``keras_optimizers.key``. Those named in ``barred`` may get no gradient.
    """

    def __init__(
        self,
        optimizer: Symbol,
        saved: Saved,
        checkpoint: Checkpoint,
        variables: Sequence[Symbol],
        places: Mapping[str, Tuple[str, Place]],
        barred: Collection[str],
        step: Optional[int],
        fresh: bool,
    ) -> None:
        self._optimizer, self.saved, self._rule = optimizer, saved, RULES[saved.kind]
        self._barred = {key: name for key, (name, _) in places.items() if name in barred}
        _settle(optimizer, saved)
        _check_rate(optimizer, saved)
        names = [name for name in self._rule.slots if name != "mg" or optimizer.centered]
        self.keys = keys = [keras_optimizers.key(variable) for variable in variables]
        slot_places = [self._places(*places[key], names) if key in places else [] for key in keys]
        wanted = [*(place.key for each in slot_places for place in each), *saved.powers]
        lacking = sorted({key for key in wanted if key not in checkpoint.shapes})
        if not fresh and (lacking or (names and not saved.slots) or (saved.kind == "Adam" and not saved.powers)):
            raise _refuse(
                f"the checkpoint lacks the state of {saved.kind}{': ' if lacking else ''}{', '.join(lacking[:4])}. "
                "To start that anew, as the TF1 program would have, pass fresh=True."
            )
        self._betas = [float(np.float32(keras_optimizers.setting(optimizer, name))) for name in _BETAS if "m" in names]
        is_kept = [key in checkpoint.shapes for key in saved.powers]
        self._powers = [float(checkpoint.read(key)) for key in saved.powers] if any(is_kept) else self._betas
        behind = _steps_behind(self._powers, self._betas, saved.settings is not None)
        self._start = behind if step is None else step

        self._slots = dict(zip(keys, keras_optimizers.build(optimizer, variables, names)))
        #: The slots that the TF1 program's Saver may ask for.
        self.slots: List[Tuple[Place, Symbol]] = []
        for key, own in zip(keys, slot_places):
            if "rms" in names:
                self._slots[key]["rms"].assign(tf.ones_like(self._slots[key]["rms"]))
            self.slots += zip(own, self._slots[key].values())
        for place, slot in self.slots:
            if checkpoint.misfit(place, slot.dtype) is None:
                slot.assign(checkpoint.read(place.key, place.spans))
        optimizer.iterations.assign(self._start)
        keras_optimizers.replace_update(optimizer, self._update)
        #: The settings of the step that is under way, by graph and dtype. Working them out for each variable is slow.
        self._in_use: Dict[object, Settings] = {}
        keras_optimizers.around_each_step(optimizer, self._one_step)

    def _places(self, name: str, place: Place, slots: Sequence[str]) -> List[Place]:
        if name in self.saved.slots:  # by the name of each part, if the variable is partitioned
            keys = [f"{place.key}/{slot[len(name) + 1 :]}" if place.spans else slot for slot in self.saved.slots[name]]
        else:
            keys = self.saved.slots.get(place.key, [])
        if keys and len(keys) != len(slots):
            raise _refuse(
                f"{name} has the slots {keys}. Put the checkpoint's .meta file beside it, to say whose they are."
            )
        return [place._replace(key=key) for key in keys]

    def steps(self) -> int:
        """How many steps it has taken since the checkpoint."""
        return int(self._optimizer.iterations.numpy()) - self._start

    def powers(self) -> Dict[str, Array]:
        now = [np.float32(power * beta ** self.steps()) for power, beta in zip(self._powers, self._betas)]
        return dict(zip(self.saved.powers, now))

    def _update(self, variable: Symbol, gradient: Leaf, rate: Tensor) -> None:
        key, dtype = keras_optimizers.key(variable), variable.dtype
        if key in self._barred:
            raise _refuse(
                f"{self._barred[key]} has a gradient, and the TF1 program's {self.saved.kind} did not train it. "
                "Leave it out of the step, or to train it from now on, name it in variables=[...]."
            )
        where = None if tf.executing_eagerly() else v1.get_default_graph(), dtype
        if where not in self._in_use:
            self._in_use[where] = self._settings(rate, dtype)
        self._rule.apply(variable, gradient, self._slots[key], self._in_use[where])

    @contextlib.contextmanager
    def _one_step(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._in_use.clear()

    def _settings(self, rate: Tensor, dtype: DType) -> Settings:
        use: Dict[str, Any] = {"rate": tf.cast(rate, dtype)}
        for name, default in self._rule.defaults.items():
            value = getattr(self._optimizer, name)
            use[name] = bool(value) if isinstance(default, bool) else tf.cast(value, dtype)
        if self._betas:
            steps = tf.cast(tf.maximum(tf.cast(self._optimizer.iterations, tf.int64) - self._start, 0), tf.float64)
            powers = tf.constant(self._powers, tf.float64) * tf.constant(self._betas, tf.float64) ** steps
            use["power_1"], use["power_2"] = tf.unstack(tf.cast(powers, dtype))
        return use
