"""What is judged of one kind of run: its results, its variables, and the choices that they depend on.

A *choice* is an op that turns floats into one of a few answers, as ``argmax`` does. On a near tie, rounding alone can
flip it. So its inputs and its output are recorded too, to tell such a flip from a difference.
"""

import collections
import re
from typing import Callable, Dict, Iterable, Iterator, List, Pattern, Sequence, Set

from compat_io._types import Operation, Tensor
from compat_io.verify import graphs
from compat_io.verify.graphs import Flow, Gradient, notes, root
from compat_io.verify.pairing import About
from compat_io.verify.pin import races
from compat_io.verify.sites import Site

_CHOICES = re.compile(
    r"(Arg(Max|Min)|(In)?TopK|Multinomial|(Combined)?NonMaxSuppression|Greater|Less|(Not)?Equal|Round|Rint|Floor$|Ceil"
    r"|Sign|Bucketize|CTC\w+Decoder)"
)
#: The search for choices stops at the model itself, whose own are too many, and are mostly those of dropout.
_MODEL = re.compile(r"(Batch|Sparse\w*)?MatMul|Conv|Depthwise|Einsum|FusedBatchNorm|Random|Exit|Shape")
#: Batch norm in training sums in float32, and each further one enlarges that error. More than this many is "deep".
_MANY_NORMS = 20
_LEVELS = re.compile(r"(Queue|Stage|(Ordered)?Map(Incomplete)?|Barrier\w+)Size|ReaderNum")


def _is_choice(op: Operation) -> bool:
    if not op.inputs or not op.inputs[0].dtype.base_dtype.is_floating:
        return False
    return bool(_CHOICES.match(op.type)) or (op.type == "Cast" and not op.outputs[0].dtype.is_floating)


def _is_copy(tensor: Tensor, original: Tensor) -> bool:
    """Whether ``tensor`` only passes ``original`` on, as slim's training op does with the loss."""
    while tensor is not original and tensor.op.type in ("Identity", "CheckNumerics"):
        tensor = tensor.op.inputs[0]
    return tensor is original


def _origins(tensor: Tensor, *stops: Pattern[str]) -> List[Operation]:
    """The ops that ``tensor`` starts from, other than constants. The search ends at ops of the types ``stops``."""

    def earlier(op: Operation) -> List[Operation]:
        return [] if any(stop.match(op.type) for stop in stops) else [each.op for each in op.inputs]

    return [op for op in graphs.reached([tensor.op], earlier) if not earlier(op) and op.type != "Const"]


def _is_level(tensor: Tensor) -> bool:
    """Whether a number tells only how full a queue is. That races with the run's own dequeue, and with any thread."""
    origins = _origins(tensor, _LEVELS, _MODEL)
    return bool(origins) and all(_LEVELS.match(op.type) for op in origins)


def _form(variable: Operation) -> str:
    shape = variable.get_attr("shape")
    sizes = "?" if shape.unknown_rank else [dimension.size for dimension in shape.dim]
    return f"{variable.get_attr('dtype').name} {sizes}"


class Outputs:
    def __init__(self, flow: Flow, losses: List[Tensor], fetched: List[Tensor], trainable: Set[Operation]) -> None:
        self._flow, self.losses, self._trainable = flow, losses, trainable
        #: By the name of each number that a summary shows, its tag. Gradients are judged with the updates.
        self._tags = {
            op.inputs[1].name: graphs.constant(op.inputs[0])
            for op in flow.ops
            if op.type == "ScalarSummary" and op.inputs[0].op.type == "Const" and op not in flow.from_gradients
            if flow.can_fetch(op.inputs[1]) and not any(op.inputs[1] is each for each in (*losses, *fetched))
        }
        shown = map(flow.graph.get_tensor_by_name, self._tags)
        numbers = filter(self.can_judge, [*losses, *fetched, *shown])
        self.results = flow.in_order(each for each in numbers if not _is_level(each))
        #: Those that the run reads or writes. The few that hold text are left out.
        self.variables = [
            op for op in flow.ops if op.type in graphs.VARIABLES and op.get_attr("dtype").name != "string"
        ]
        self.written = [op for op in self.variables if op in flow.writes]
        self.races = list(races.racing_reads(flow))
        #: For a weight, and for the optimiser's variables that go with it, the gradients that its update follows.
        self.gradients = self._gradients()
        self._behind = {each.op: self._choices_behind([each.op]) for each in self.results}
        for variable in self.written:
            self._behind[variable] = (
                set() if variable in self.gradients else self._choices_behind(flow.writes[variable])
            )
        self.choices = sorted({op for ops in self._behind.values() for op in ops}, key=flow.place.__getitem__)
        #: By the name of a result or of a choice, the key under which it is recorded. ``describe`` fills it.
        self.keys: Dict[str, str] = {}

    @staticmethod
    def can_judge(tensor: Tensor) -> bool:
        """Whether a fetch is numbers or text. A summary is neither: its bytes hold floats, and differ by release."""
        if tensor.dtype.name != "string":
            return graphs.is_number(tensor)
        makers = graphs.reached([tensor.op], lambda op: [each.op for each in op.inputs if each.dtype.name == "string"])
        return not any("Summary" in op.type for op in makers)

    def _own_gradients(self, variable: Operation) -> List[Gradient]:
        found = list(notes(variable.graph).gradients.get(variable.name, ()))
        for op in self._flow.writes[variable] if not found else ():  # in a graph from a file, the optimiser's input
            inputs = dict(zip((each.name for each in op.op_def.input_arg), op.inputs))
            if "Apply" in op.type and root(op.inputs[0]) is variable:
                found += [Gradient(inputs[name], inputs.get("indices")) for name in ("grad", "delta") if name in inputs]
        return [each for each in found if all(part is None or self._flow.can_fetch(part) for part in each)]

    def _gradients(self) -> Dict[Operation, List[Gradient]]:
        own = {variable: self._own_gradients(variable) for variable in self.written}
        weights = {variable.name: variable for variable, found in own.items() if found}
        makers = {each.values.op: name for name, variable in weights.items() for each in own[variable]}
        linked = {}
        for variable in self.written:
            # An optimiser's variable has its weight's name in its own, is written by the op that writes that weight,
            # or, as in Keras, is computed from that weight's gradient and no other.
            parts = variable.name.split("/")
            names = ["/".join(parts[start:end]) for end in range(len(parts), 0, -1) for start in range(end)]
            names += [root(op.inputs[0]).name for op in self._flow.writes[variable]]
            names += self._only_gradient_behind(variable, makers)
            kin = [weights[name] for name in names if name in weights and _form(weights[name]) == _form(variable)]
            if kin:
                linked[variable] = own[kin[0]]
        return linked

    def _only_gradient_behind(self, variable: Operation, makers: Dict[Operation, str]) -> List[str]:
        """``makers`` has the weight of each gradient's op. Scalars, such as the norm that clips, are not followed."""

        def earlier(op: Operation) -> List[Operation]:
            inputs = () if op in makers else self._flow.inputs(op)
            arrays = (each.op for each in inputs if each.shape.ndims != 0)
            return [each for each in arrays if each in makers or each in self._flow.from_gradients]

        found = {makers[op] for op in graphs.reached(self._flow.writes[variable], earlier) if op in makers}
        return list(found) if len(found) == 1 else []

    def _choices_behind(self, ops: Iterable[Operation]) -> Set[Operation]:
        def earlier(op: Operation) -> List[Operation]:
            stops = _MODEL.match(op.type) or graphs.is_backward(op)
            return [] if stops else [each.op for each in self._flow.inputs(op)]

        found = filter(_is_choice, graphs.reached(ops, earlier))
        return {op for op in found if self._flow.can_fetch(op.outputs[0]) and self._flow.can_fetch(op.inputs[0])}

    def ends_of(self, choice: Operation) -> List[Tensor]:
        """A choice's answer, the floats that it is made from, and its other inputs, such as a threshold or an axis."""
        answer = choice.outputs[1 if choice.type.startswith(("TopK", "CTC")) else 0]
        return [answer, *filter(self._flow.can_fetch, choice.inputs)]

    def needed(self) -> Iterator[Tensor]:
        """The tensors to fetch, besides the variables."""
        yield from self.results
        for op in self.choices:
            yield from self.ends_of(op)
        yield from (part for found in self.gradients.values() for each in found for part in each if part is not None)

    def _is_count(self, tensor: Tensor) -> bool:
        """Whether a fetch is made of nothing but a counter that the run adds to, as an Estimator reads its step."""
        if tensor.shape.ndims != 0 or not tensor.dtype.is_integer:
            return False
        read = _origins(tensor)
        return bool(read) and all(op in self._flow.writes and op.get_attr("dtype").is_integer for op in read)

    def _is_moving_average(self, variable: Operation) -> bool:
        """Standalone Keras tells TensorFlow that all its variables are trainable, those of batch norm too."""
        return any("AssignMovingAvg" in op.name for op in self._flow.writes.get(variable, ()))

    def _role(self, tensor: Tensor) -> str:
        if any(tensor is loss for loss in self.losses):
            return "loss"
        if root(tensor) in self._flow.writes or self._is_count(tensor):
            return "variable"  # Its update is judged. The fetch itself may race with that.
        if any(_is_copy(tensor, loss) for loss in self.losses):
            return "copy"
        return "summary" if tensor.name in self._tags else "result"

    def describe(self, site_of: Callable[[Operation], Site]) -> About:
        """The description that a recording keeps. Keys count within a function, so adding lines changes none."""
        counts: Dict[str, int] = collections.Counter()
        norms = [op for op in self._flow.ops if re.fullmatch(r"FusedBatchNorm(V\d)?", op.type)]
        is_deep = sum(op.get_attr("is_training") for op in norms) > _MANY_NORMS

        def entry(name: str, op: Operation, form: str) -> About:
            kind = f"{site_of(op).scope} {form}"
            counts[kind] += 1
            self.keys[name] = f"{kind}#{counts[kind]}"
            return {"form": form, "deep": is_deep, **facts(op, [op])}

        def facts(op: Operation, makers: Sequence[Operation]) -> About:
            return {
                "where": site_of(makers[0]).where,
                "from_gradient": any(each in self._flow.from_gradients for each in makers),
                "choices": sorted(self.keys[each.name] for each in self._behind.get(op, ()) if each.name in self.keys),
            }

        choices = [
            {**entry(op.name, op, re.sub(r"V\d$", "", op.type)), "dtype": op.inputs[0].dtype.base_dtype.name}
            for op in self.choices
        ]
        results = []
        for tensor in self.results:
            role, is_float = self._role(tensor), tensor.dtype.base_dtype.is_floating
            forms = {"result": "float" if is_float else "discrete", "summary": f"tag {self._tags.get(tensor.name)}"}
            form = forms.get(role, role)
            results.append({**entry(tensor.name, tensor.op, form), "role": role})
        return {
            "choices": {self.keys[op.name]: each for op, each in zip(self.choices, choices)},
            "results": {self.keys[tensor.name]: each for tensor, each in zip(self.results, results)},
            "variables": {
                op.name: {
                    "form": _form(op),
                    "trainable": op in self._trainable and not self._is_moving_average(op),
                    "deep": is_deep,
                    "clipped": not self._flow.from_lengths.isdisjoint(self._flow.writes.get(op, ())),
                    **facts(op, self._flow.writes.get(op, [op])),
                }
                for op in self.variables
            },
        }
