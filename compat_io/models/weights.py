"""Makes the eager variables of a model: one for each TF1 name, with the checkpoint's value."""

import fnmatch
from typing import Dict, Sequence, Set

from compat_io._tf import tf
from compat_io._types import Symbol
from compat_io.models._private import graphs
from compat_io.models.checkpoints import Checkpoint, Place
from compat_io.models.program import Program


class Weights:
    """The variables of one model, or of several that share them."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.by_name: Dict[str, Symbol] = {}
        #: Where a checkpoint keeps each variable. Local variables have no place.
        self.places: Dict[str, Place] = {}
        #: The variables that did not come from the checkpoint.
        self.fresh: Set[str] = set()

    def add(self, programs: Sequence[Program], fresh: Sequence[str]) -> Dict[str, Symbol]:
        """Returns the variables of ``programs``, and makes those that are new. The first to have one defines it."""
        makers: Dict[str, Program] = {}
        for program in programs:
            for name, variable in program.variables.items():
                first = self.by_name.get(name, makers.setdefault(name, program).variables[name])
                _check_same(name, first, variable, name in self.by_name and name in program.trainable)
        if self.checkpoint.prefix:  # A function may build its optimiser too. What no call reads stays where it is.
            kept = {name for program in programs for name in (*program.trainable, *program.read)}
            makers = {name: each for name, each in makers.items() if name in kept or _matches(name, fresh)}
        new = {name: program for name, program in makers.items() if name not in self.by_name}
        places = {
            name: Place(*graphs.place_of(each.variables[name])) for name, each in new.items() if name in each.saved
        }
        misfits = {
            name: self.checkpoint.misfit(place, new[name].variables[name].dtype) for name, place in places.items()
        }
        faults = {
            places[name].key: why for name, why in misfits.items() if why and not _matches(places[name].key, fresh)
        }
        if faults and self.checkpoint.prefix:
            raise ValueError(_explain(faults, self.checkpoint, {place.key for place in places.values()}))
        self.places.update(places)
        self.fresh.update(name for name in new if name not in places or misfits[name])
        for name, program in new.items():
            self.by_name[name] = self._make(name, program)
        return {name: self.by_name[name] for name in makers}

    def _make(self, name: str, program: Program) -> Symbol:
        model, trainable = program.variables[name], name in program.trainable
        if name in self.fresh:
            value = program.initial_value(name, self.by_name)
        else:
            value = self.checkpoint.read(self.places[name].key, self.places[name].spans)
        # Under a strategy each replica updates its own moving averages, and a reader gets their mean.
        joined = tf.VariableAggregation.MEAN if model.dtype.is_floating else tf.VariableAggregation.ONLY_FIRST_REPLICA
        sharing = {} if trainable else {"synchronization": tf.VariableSynchronization.ON_READ, "aggregation": joined}
        # A name that ends in a slash is taken whole, whatever scope the caller is in.
        return tf.Variable(value, trainable, name=name + "/", dtype=model.dtype, constraint=model.constraint, **sharing)


def _check_same(name: str, first: Symbol, later: Symbol, must_train: bool) -> None:
    if (first.shape.as_list(), first.dtype) != (later.shape.as_list(), later.dtype):
        raise ValueError(
            f"legacy_model: {name} is a {first.dtype.name} {first.shape} in one graph, and a {later.dtype.name} "
            f"{later.shape} in another. If a layer is made in only one of them, the later layers need names."
        )
    if must_train and not first.trainable:
        raise ValueError(f"legacy_model: {name} is not trainable in the model given as share=. Make this model first.")


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, form) for each in patterns for form in (each, each.rstrip("/") + "/*"))


def _explain(faults: Dict[str, str], checkpoint: Checkpoint, used: Set[str]) -> str:
    lines = [f"legacy_model: in the checkpoint {checkpoint.prefix!r},"]
    unused = sorted(set(checkpoint.shapes) - used, key=len)
    for key, why in faults.items():
        alike = [other for other in unused if other.endswith("/" + key) or key.endswith("/" + other)]
        hint = (
            f" (there is {alike[0]}: is the variable_scope the same?)" if alike and key not in checkpoint.shapes else ""
        )
        lines.append(f"  {key} {why}{hint}")
    example = key.rpartition("/")[0] or key
    return "\n".join([*lines, f"To let some start anew, name them or their scopes, as in fresh=[{example!r}]."])
