"""The state of training that outlives the TF1 program: its optimisers and its global step."""

from typing import Dict, List, Optional, Sequence

from compat_io._types import Array, Symbol
from compat_io.models import optimizers, saved_optimizers
from compat_io.models._private import keras_optimizers
from compat_io.models.checkpoints import Checkpoint
from compat_io.models.program import Program
from compat_io.models.weights import Weights


class Training:
    def __init__(self, program: Program, weights: Weights, checkpoint: Checkpoint) -> None:
        self._program, self._weights, self._checkpoint = program, weights, checkpoint
        self._continued: List[optimizers.Continued] = []
        #: Those of them whose steps the global step counts.
        self._counting: List[optimizers.Continued] = []
        names = [name for name in (*weights.by_name, *checkpoint.shapes) if name.rpartition("/")[2] == "global_step"]
        self._step = min(names, key=len, default=None)
        self._step_stands_still = bool(self._step and program.uses(self._step)) and not self._model_counts()

    def _model_counts(self) -> bool:
        return any(kind.startswith("Assign") for kind in self._program.uses(self._step or ""))

    def check_step(self) -> None:
        if self._step_stands_still and not self._counting:
            raise RuntimeError(
                f"legacy_model: the model reads {self._step}, and nothing advances it. Call restore_optimizer before "
                "training, or in the function add the step's assign_add(1) to the collection UPDATE_OPS."
            )

    def _step_now(self) -> Optional[Array]:
        if self._step in self._weights.by_name:
            return self._weights.by_name[self._step].numpy()
        if self._step not in self._checkpoint.shapes:
            return None
        first = self._checkpoint.read(self._step)
        return first + first.dtype.type(sum(each.steps() for each in self._counting))

    def restore(
        self, optimizer: Symbol, variables: Optional[Sequence[Symbol]], name: Optional[str], fresh: bool
    ) -> None:
        optimizers.check(optimizer)
        weights, checkpoint = self._weights, self._checkpoint
        places = {keras_optimizers.key(weights.by_name[each]): (each, place) for each, place in weights.places.items()}
        chosen = [each for each in weights.by_name.values() if each.trainable] if variables is None else list(variables)
        own = dict(places[key] for key in map(keras_optimizers.key, chosen) if key in places)
        found = saved_optimizers.find(checkpoint)
        try:
            saved = optimizers.choose(
                found, optimizer, {*own, *(place.key for place in own.values())}, name, checkpoint
            )
        except optimizers.OtherKind:
            if not fresh:
                raise
            saved = None
        if saved and saved.powers:
            self._refuse_to_split(saved, chosen)
        trained = saved.slots if saved and variables is None else None
        barred = [] if trained is None else [n for n, p in own.items() if not {n, p.key} & {*trained, *weights.fresh}]
        counters = [each.counter for each in found if each.counter]
        self._step = (saved and saved.counter) or (counters[0] if counters else self._step)
        step = self._step_now()
        continued = optimizers.Continued(
            optimizer,
            saved or optimizers.anew(optimizer),
            checkpoint,
            chosen,
            places,
            barred,
            None if step is None else int(step),
            fresh or checkpoint.prefix is None,
        )
        self._continued.append(continued)
        if saved.counter if saved and counters else not self._counting:
            self._counting.append(continued)
            if self._step in weights.by_name and not self._model_counts():
                variable = weights.by_name[self._step]
                keras_optimizers.after_each_step(optimizer, lambda: variable.assign_add(1))

    def _refuse_to_split(self, saved: saved_optimizers.Saved, variables: Sequence[Symbol]) -> None:
        keys = set(map(keras_optimizers.key, variables))
        if any(each.saved.powers == saved.powers and keys.isdisjoint(each.keys) for each in self._continued):
            raise ValueError(
                f"restore_optimizer: in the TF1 program one Adam, {saved.name!r}, trained these variables and those of "
                "an optimiser that is already restored, and counted the steps of both. Use one Keras optimiser for all."
            )

    def save(self, prefix: str) -> None:
        variables = [(place, self._weights.by_name[name]) for name, place in self._weights.places.items()]
        numbers: Dict[str, Array] = {}
        for each in self._continued:
            variables += each.slots
            numbers.update(each.powers())
        step = self._step_now()
        if self._step and step is not None:
            numbers[self._step] = step
        self._checkpoint.write(prefix, variables, numbers)
