"""Makes the eager variables of a model: one for each TF1 name, with the checkpoint's value."""

import fnmatch
from typing import Dict, List, Sequence, Set, Tuple

from compat_io._tf import tf
from compat_io._types import Symbol
from compat_io.models._private import graphs
from compat_io.models.checkpoints import Checkpoint, Place
from compat_io.models.program import Program


class Weights:
    def __init__(self, programs: Sequence[Program], checkpoint: Checkpoint, fresh: Sequence[str]) -> None:
        makers: Dict[str, Program] = {}
        for program in programs:
            for name, variable in program.variables.items():
                first = makers.setdefault(name, program).variables[name]
                if (first.shape.as_list(), first.dtype) != (variable.shape.as_list(), variable.dtype):
                    raise ValueError(
                        f"legacy_model: {name} has the shape {first.shape} in training and {variable.shape} outside "
                        "it. If one layer is made only in training, those after it need names."
                    )
        if checkpoint.prefix:  # A function may build its optimiser too. What no call reads stays in the checkpoint.
            kept = {name for program in programs for name in (*program.trainable, *program.read)}
            kept |= {name for name in makers if any(_matches(name, pattern) for pattern in fresh)}
            makers = {name: program for name, program in makers.items() if name in kept}
        #: Where a checkpoint keeps each variable. Local variables have no place.
        self.places = {
            name: Place(*graphs.place_of(program.variables[name]))
            for name, program in makers.items()
            if name in program.saved
        }
        misfits = {
            name: checkpoint.misfit(place, makers[name].variables[name].dtype) for name, place in self.places.items()
        }
        #: The variables that did not come from the checkpoint.
        self.fresh = {name for name in makers if misfits.get(name, "is local")}
        faults = [
            (self.places[name].key, why)
            for name, why in misfits.items()
            if why and checkpoint.prefix and not any(_matches(self.places[name].key, pattern) for pattern in fresh)
        ]
        if faults:
            raise ValueError(_explain(faults, checkpoint, {place.key for place in self.places.values()}))
        self.by_name: Dict[str, Symbol] = {}
        for name, program in makers.items():
            self.by_name[name] = self._make(name, program, checkpoint)

    def _make(self, name: str, program: Program, checkpoint: Checkpoint) -> Symbol:
        model, trainable = program.variables[name], name in program.trainable
        if name in self.fresh:
            value = program.initial_value(name, self.by_name)
        else:
            value = checkpoint.read(self.places[name].key, self.places[name].spans)
        # Under a strategy each replica updates its own moving averages, and a reader gets their mean.
        joined = tf.VariableAggregation.MEAN if model.dtype.is_floating else tf.VariableAggregation.ONLY_FIRST_REPLICA
        sharing = {} if trainable else {"synchronization": tf.VariableSynchronization.ON_READ, "aggregation": joined}
        # A name that ends in a slash is taken whole, whatever scope the caller is in.
        return tf.Variable(value, trainable, name=name + "/", dtype=model.dtype, constraint=model.constraint, **sharing)


def _matches(name: str, pattern: str) -> bool:
    return fnmatch.fnmatchcase(name, pattern) or fnmatch.fnmatchcase(name, pattern.rstrip("/") + "/*")


def _explain(faults: List[Tuple[str, str]], checkpoint: Checkpoint, used: Set[str]) -> str:
    lines = [f"legacy_model: in the checkpoint {checkpoint.prefix!r},"]
    unused = sorted(set(checkpoint.shapes) - used, key=len)
    for key, why in dict(faults).items():
        alike = [other for other in unused if other.endswith("/" + key) or key.endswith("/" + other)]
        lines.append(f"  {key} {why}" + (f" (there is {alike[0]}: is the variable_scope the same?)" if alike else ""))
    return "\n".join([*lines, "To let some variables start anew, name them: fresh=['logits/*']."])
