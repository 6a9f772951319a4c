"""The state of training that outlives the TF1 program: its optimisers and its global step."""

import contextlib
import os
from typing import Dict, Iterable, Iterator, List, Optional, Sequence, Set, Tuple

from compat_io._types import Array, Symbol
from compat_io.models import checkpoints, optimizers, saved_optimizers
from compat_io.models._private import keras_optimizers
from compat_io.models.program import Program
from compat_io.models.weights import Weights

#: For each prefix that was saved to: who did, from which checkpoint, and the keys that had changed since that.
_saved: Dict[str, Tuple[int, Optional[str], Set[str]]] = {}


class Training:
    def __init__(self, weights: Weights) -> None:
        self.weights, self._checkpoint = weights, weights.checkpoint
        self._programs: List[Program] = []
        self._continued: List[optimizers.Continued] = []
        #: Those of them whose steps the global step counts.
        self._counting: List[optimizers.Continued] = []
        self._step = _global_step(self._checkpoint.shapes)

    def add(self, programs: Sequence[Program], fresh: Sequence[str]) -> Dict[str, Symbol]:
        """Takes in a model's programs, the one for training first, and returns its variables."""
        step = self._step_now()
        variables = self.weights.add(programs, fresh)
        self._programs.append(programs[0])
        self._step = self._step or _global_step(variables)
        if step is not None and self._step in variables:
            variables[self._step].assign(step)  # a model that shares the weights may have trained already
        return variables

    def _model_counts(self) -> bool:
        return any(kind.startswith("Assign") for program in self._programs for kind in program.uses(self._step or ""))

    def check_step(self, program: Program) -> None:
        if not self._counting and self._step in program.read and not self._model_counts():
            raise RuntimeError(
                f"legacy_model: the model reads {self._step}, and nothing advances it. Call restore_optimizer before "
                "training, or in the function add the step's assign_add(1) to the collection UPDATE_OPS."
            )

    @contextlib.contextmanager
    def _then_advancing(self) -> Iterator[None]:
        yield
        if self._step in self.weights.by_name and not self._model_counts():
            self.weights.by_name[self._step].assign_add(1)

    def _step_now(self) -> Optional[Array]:
        if self._step in self.weights.by_name:
            return self.weights.by_name[self._step].numpy()
        if self._step not in self._checkpoint.shapes:
            return None
        first = self._checkpoint.read(self._step)
        return first + first.dtype.type(sum(each.steps() for each in self._counting))

    def restore(
        self, optimizer: Symbol, chosen: Sequence[Symbol], are_named: bool, name: Optional[str], fresh: bool
    ) -> None:
        """``chosen`` are the variables to train. ``are_named`` says that the user has listed them."""
        optimizers.check(optimizer)
        weights, checkpoint = self.weights, self._checkpoint
        places = {keras_optimizers.key(weights.by_name[each]): (each, place) for each, place in weights.places.items()}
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
        trained = saved.slots if saved and not are_named else None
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
            keras_optimizers.around_each_step(optimizer, self._then_advancing)

    def _refuse_to_split(self, saved: saved_optimizers.Saved, variables: Sequence[Symbol]) -> None:
        keys = set(map(keras_optimizers.key, variables))
        if any(each.saved.powers == saved.powers and keys.isdisjoint(each.keys) for each in self._continued):
            raise ValueError(
                f"restore_optimizer: in the TF1 program one Adam, {saved.name!r}, trained these variables and those of "
                "an optimiser that is already restored, and counted the steps of both. Use one Keras optimiser for all."
            )

    def save(self, prefix: str) -> None:
        variables = [(place, self.weights.by_name[name]) for name, place in self.weights.places.items()]
        numbers: Dict[str, Array] = {}
        for each in self._continued:
            variables += each.slots
            numbers.update(each.powers())
        step = self._step_now()
        if self._step and step is not None:
            numbers[self._step] = step
        arrays = {**checkpoints.joined(variables), **numbers}
        changed = {key for key, array in arrays.items() if self._checkpoint.differs(key, array)}
        saver, source, theirs = _saved.get(os.path.abspath(prefix), (id(self), None, set()))
        if saver != id(self) and source and source == self._checkpoint.prefix and theirs - changed and changed - theirs:
            raise ValueError(
                f"save_checkpoint: another model has saved its {min(theirs - changed)} at {prefix!r}, and this "
                "would put the old value back. Make the second model with share=the_first, and save either."
            )
        self._checkpoint.write(prefix, arrays)
        _saved[os.path.abspath(prefix)] = id(self), self._checkpoint.prefix, changed


def _global_step(names: Iterable[str]) -> Optional[str]:
    return min((name for name in names if name.rpartition("/")[2] == "global_step"), key=len, default=None)
