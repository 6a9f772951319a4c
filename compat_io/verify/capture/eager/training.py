"""Tells ``Steps`` of an eager program's variables, tapes and gradients, and puts the old side's values in place."""

import collections
import sys
from types import FrameType
from typing import Any, Callable, Dict, List, Optional

from compat_io._tf import internals, tf
from compat_io._types import Array, Symbol, Tensor
from compat_io.verify import graphs, sketches
from compat_io.verify._private import eager_points
from compat_io.verify._private.patch_points import GRADIENTS, resource_ops
from compat_io.verify.capture.eager.hooks import Hooks
from compat_io.verify.capture.eager.reading import Reading
from compat_io.verify.capture.lockstep import Values
from compat_io.verify.capture.steps import Steps
from compat_io.verify.patching import Plain
from compat_io.verify.pin.gradients import after, listed


class Training:
    def __init__(self, hooks: Hooks, steps: Steps, reading: Reading) -> None:
        self._hooks, self._job, self._tape, self._steps, self._reading = hooks, hooks.job, hooks.tape, steps, reading
        #: By key, which is its name and, for the second of one name, a number.
        self._variables: Dict[str, Symbol] = {}
        self._names: Dict[str, int] = collections.Counter()
        self._has_started = False

    def install(self) -> None:
        self._hooks.add(eager_points.TAPE_GRADIENTS, self._gradients)
        if self._job.inputs_only:
            return
        self._hooks.add(eager_points.NEW_VARIABLE, self._new_variable)
        self._hooks.add(eager_points.NEW_TAPE, self._new_tape)
        if not self._job.port:
            self._hooks.add(eager_points.APPLY, self._applied)
            eager_points.in_old_keras(eager_points.KERAS_APPLY, lambda found: self._hooks.add(found, self._applied))
            eager_points.in_old_keras(eager_points.KERAS_CALL, lambda found: self._hooks.add(found, self._keras_call))
            self._hooks.add(GRADIENTS, self._symbolic_gradients)

    def end(self) -> None:
        self._reading.keep(trains=False)
        if self._variables:
            with internals.eager_scope():
                self._sync(self._steps.saw)
        self._steps.close(always=not self._job.port)

    def _new_variable(self, plain: Plain, variable: Symbol, *args: Any, **kwargs: Any) -> None:
        plain(variable, *args, **kwargs)
        is_wanted = eager_points.is_eager_variable(variable) and graphs.is_number(variable)
        if not is_wanted or self._is_bookkeeping(sys._getframe()):
            return
        name = graphs.name_of(variable)
        self._names[name] += 1
        key = name if self._names[name] == 1 else f"{name}#{self._names[name]}"
        self._variables[key] = variable
        self._steps.describe(key, where=self._tape.sites.here().where, trainable=bool(variable.trainable))
        if self._has_started and internals.executing_eagerly() and eager_points.has_value(variable):
            self._hooks.call(lambda value: self._steps.saw({key: value}), [eager_points.value_of(variable)])

    def _is_bookkeeping(self, frame: Optional[FrameType]) -> bool:
        """Whether an optimiser, or one of our datasets, is making a variable. Those show in the updates and batches."""
        while frame is not None and not self._tape.sites.file_of(frame):
            module = str(frame.f_globals.get("__name__"))
            if "optimizer" in module or module.startswith("compat_io.data"):
                return True
            frame = frame.f_back
        return False

    def _sync(self, work: Callable[[Values], Values]) -> None:
        """Gives ``work`` the variables' values, and assigns those that it returns."""
        variables = {key: each for key, each in list(self._variables.items()) if eager_points.has_value(each)}

        def exchange(*arrays: Array) -> List[Array]:
            now = dict(zip(variables, arrays))
            wanted = work(now)
            return [wanted.get(key, value) for key, value in now.items()]

        if variables:
            values = self._hooks.call(exchange, list(map(eager_points.value_of, variables.values())), replaces=True)
            for variable, value in zip(variables.values(), values):
                resource_ops.assign_variable_op(variable.handle, value)

    def _new_tape(self, plain: Plain, *args: Any, **kwargs: Any) -> Any:
        if not eager_points.is_for_py_function(sys._getframe()):
            self._has_started = True
            self._sync(self._steps.turn)
        return plain(*args, **kwargs)

    def _applied(self, plain: Plain, *args: Any, **kwargs: Any) -> Any:
        """One script on both sides can end its step here, so that what it evaluates next is in step too."""

        def close(now: Values) -> Values:
            self._steps.saw(now)
            return self._steps.close(always=self._steps.has_moved)

        result = plain(*args, **kwargs)
        self._sync(close)
        return result

    def _gradients(self, plain: Plain, tape: Any, targets: List[Tensor], sources: Any, *args: Any, **more: Any) -> Any:
        with self._hooks.unwatched():  # a custom gradient may open tapes of its own
            found = plain(tape, targets, sources, *args, **more)
        own = {id(one): each for one, each in zip(sources, found) if each is not None and one.dtype == tf.resource}
        if own and self._job.probe:
            self._tape.stop("eager")
        if own and self._job.inputs_only:
            self._hooks.call(self._count, [])
        elif own and eager_points.replicas() > 1:
            self._hooks.process.leave(1, "it trains on several replicas, which cannot be kept in step: give it one")
        elif own:
            gradients = {key: own[id(each.handle)] for key, each in self._variables.items() if id(each.handle) in own}
            self._report(list(filter(graphs.is_float_scalar, targets)), gradients)
        return found

    def _keras_call(self, plain: Plain, function: Symbol, *args: Any) -> Any:
        if function.name != "train_function":
            return plain(function, *args)
        self._sync(self._steps.turn)
        return self._applied(plain, function, *args)

    def _symbolic_gradients(self, plain: Plain, ys: Any, xs: Any, *args: Any, **kwargs: Any) -> Any:
        """Keras runs only what its updates need, so the gradients wait for their report."""
        found, keys = plain(ys, xs, *args, **kwargs), {id(each): key for key, each in self._variables.items()}
        gradients = {keys[id(x)]: each for x, each in zip(listed(xs), found) if id(x) in keys and each is not None}
        if not gradients:
            return found
        reported = self._report(list(filter(graphs.is_float_scalar, listed(ys))), gradients)
        return [after(reported, each) for each in found]

    def _count(self) -> None:
        self._reading.keep(trains=True)
        self._tape.count_training_step()

    def _report(self, losses: List[Tensor], gradients: Dict[str, Tensor]) -> List[Tensor]:
        where = self._tape.sites.here().where
        is_sparse = {key: isinstance(each, tf.IndexedSlices) for key, each in gradients.items()}
        parts = [(each.values, each.indices) if is_sparse[key] else (each,) for key, each in gradients.items()]
        shapes, count = {key: self._variables[key].shape for key in gradients}, len(losses)

        def report(*arrays: Array) -> None:
            rest, dense = iter(arrays[count:]), {}
            for key, shape in shapes.items():
                dense[key] = (
                    sketches.total([(next(rest), next(rest))], shape.as_list()) if is_sparse[key] else next(rest)
                )
            self._reading.keep(trains=True)
            self._steps.gradients(where, [(where, each) for each in arrays[:count] if each.size == 1], dense)

        return self._hooks.call(report, [*losses, *(tensor for each in parts for tensor in each)])
