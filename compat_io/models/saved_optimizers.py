"""Finds the optimisers of the TF1 program that wrote a checkpoint.

The checkpoint has their slots. Which optimiser a slot belongs to, and that one's settings, are only in the graph in the
.meta file. Without that file, the names of the slots say what they can.
"""

import collections
import re
from typing import Container, Dict, Iterable, Iterator, List, NamedTuple, Optional, Set, Tuple

import numpy as np

from compat_io._tf import tf
from compat_io._types import Proto
from compat_io.models.checkpoints import Checkpoint

_APPLY = re.compile(r"(?:Resource)?(?:Sparse)?Apply(?:Centered)?(\w+)")
_SLOT = re.compile(r"(.+)/(Adam|Momentum|RMSProp|Adagrad|Adadelta|Ftrl|ProximalAdagrad|AdagradDA|AdaMax)(?:_(\d+))?")
_POWER = re.compile(r"(.*/)?beta1_power(_\d+)?")
#: A strategy updates each copy of a variable in a scope of its own.
_REPLICA = re.compile(r"/update_\d+(_\d+)?$")
_VARIABLES = ("Variable", "VariableV2", "VarHandleOp")
#: Keras's name for each constant that an optimiser leaves in the graph.
_CONSTANTS = {"beta1": "beta_1", "beta2": "beta_2", "epsilon": "epsilon", "momentum": "momentum", "decay": "rho"}


class Saved(NamedTuple):
    #: The name of its training op, or without a graph that of its ``beta1_power`` or its kind.
    name: str
    #: TF1's name, without "Optimizer".
    kind: str
    #: The names of each variable's slots, in the order of their making.
    slots: Dict[str, List[str]]
    #: The names of Adam's two powers.
    powers: Tuple[str, ...] = ()
    #: By Keras's names. None without a graph. A setting that was no constant is left out.
    settings: Optional[Dict[str, float]] = None
    #: The variable that it added 1 to.
    counter: Optional[str] = None
    #: Its learning rate, if that was a constant, and whether it was worked out from a count of steps.
    rate: Optional[float] = None
    has_schedule: bool = False


def find(checkpoint: Checkpoint) -> List[Saved]:
    graph = checkpoint.graph()
    return (graph and _merged(_in_graph(graph))) or list(_by_names(checkpoint))


def _in_graph(graph: Proto) -> Iterator[Saved]:
    nodes = {node.name: node for node in graph.node}
    # In the order of their making. A strategy's other copies are in no checkpoint.
    variables = {
        name: index
        for index, (name, node) in enumerate(nodes.items())
        if node.op in _VARIABLES and "/replica_" not in name
    }

    def variables_of(inputs: Iterable[str]) -> Iterator[str]:
        for name in inputs:
            source = nodes.get(name.partition(":")[0])
            if source is not None and source.name in variables:
                yield source.name
            elif source is not None and source.op in (
                "Identity",
                "ReadVariableOp",
                "Switch",
                "RefSwitch",
                "Enter",
                "RefEnter",
            ):
                yield from variables_of(source.input)

    # Each variable is updated in the scope "<training op>/update_<variable>".
    updates: Dict[str, Dict[str, List[Proto]]] = collections.defaultdict(lambda: collections.defaultdict(list))
    for node in graph.node:
        for mark in re.finditer("/update_", node.name):
            variable = _longest_start(node.name[mark.end() :], variables)
            if variable is not None:
                updates[_REPLICA.sub("", node.name[: mark.start()])][variable].append(node)

    for scope, by_variable in updates.items():
        steps = [node for each in by_variable.values() for node in each]
        slots, powers = {}, set()
        for variable, own in by_variable.items():
            read = sorted({name for node in own for name in variables_of(node.input)}, key=variables.__getitem__)
            slots[variable] = [name for name in read if f"/{variable}/" in f"/{name}"]
            powers |= {name for name in read if re.search(r"beta\d_power(_\d+)?$", name)}
        state = {*slots, *powers, *(name for each in slots.values() for name in each)}
        settings = {
            theirs: _number(nodes[f"{scope}/{ours}"])
            for ours, theirs in _CONSTANTS.items()
            if f"{scope}/{ours}" in nodes
        }
        rate = _number(nodes[scope + "/learning_rate"]) if scope + "/learning_rate" in nodes else None
        kernel = next((node for node in steps if _APPLY.fullmatch(node.op)), None)
        # A kernel's first input after the variable, its slots and its powers is the rate.
        rates = [name for name in kernel.input if not state.intersection(variables_of([name]))] if kernel else []
        has_schedule = _counts_steps(rates[:1], nodes)
        settings["nesterov"] = any("use_nesterov" in node.attr and node.attr["use_nesterov"].b for node in steps)
        settings["centered"] = any("Centered" in node.op for node in steps)
        ends = [nodes[name] for name in (scope, scope + "/AssignAddVariableOp") if name in nodes]
        counter = next((node.input[0] for node in ends if node.op.startswith("AssignAdd")), None)
        kind = _kind(scope, {node.op for node in steps}, bool(powers), bool(settings["nesterov"]))
        if any(map(_does_more, by_variable.values())):
            kind = f"a variant of {kind}"
        yield Saved(scope, kind, slots, tuple(sorted(powers)), settings, counter, rate, has_schedule)


def _number(constant: Proto) -> float:
    """As the program wrote it: 0.9, and not the float32 nearest to that."""
    return float(str(np.float32(tf.make_ndarray(constant.attr["value"].tensor))))


def _counts_steps(names: Iterable[str], nodes: Dict[str, Proto]) -> bool:
    """Whether the tensors in ``names`` are worked out from an integer variable."""
    waiting, seen = list(names), set()
    while waiting:
        name = waiting.pop().partition(":")[0]
        if name in nodes and name not in seen:
            seen.add(name)
            waiting += nodes[name].input
    return any(nodes[name].op in _VARIABLES and tf.as_dtype(nodes[name].attr["dtype"].type).is_integer for name in seen)


def _does_more(update: List[Proto]) -> bool:
    """Whether a variable's update does more than its kernel: AdamW also subtracts, and LARS works out a rate."""
    made = {
        node.name for node in update if node.op not in ("Cast", "ReadVariableOp", "Identity", "Switch", "RefSwitch")
    }
    kernels = [node for node in update if _APPLY.fullmatch(node.op) and "Sparse" not in node.op]
    subtracts = any(node.op.startswith("AssignSub") for node in update)
    return any(subtracts or not made.isdisjoint(kernel.input) for kernel in kernels)


def _longest_start(path: str, names: Container[str]) -> Optional[str]:
    parts = path.split("/")
    return next(filter(names.__contains__, ("/".join(parts[:end]) for end in range(len(parts) - 1, 0, -1))), None)


def _kind(scope: str, ops: Set[str], has_powers: bool, nesterov: bool) -> str:
    kinds = sorted({match[1] for match in map(_APPLY.fullmatch, ops) if match})
    scatters = {op.replace("Resource", "") for op in ops if "Scatter" in op}
    if has_powers and "ScatterUpdate" in scatters:
        return "LazyAdam"
    if kinds:
        return "Nadam" if kinds == ["Adam"] and nesterov else " and ".join(kinds)
    # With sparse gradients alone, these two are made of plain ops.
    if has_powers and scatters == {"ScatterAdd"}:
        return "Adam"
    return "GradientDescent" if scatters and not ops & {"Sqrt", "Rsqrt"} else scope.rpartition("/")[2]


def _merged(found: Iterator[Saved]) -> List[Saved]:
    """One optimiser may have made several training ops."""
    merged: Dict[object, Saved] = {}
    for saved in found:
        first = merged.setdefault(saved.powers or (saved.kind, str(sorted(saved.slots.items()))), saved)
        first.slots.update(saved.slots)
    return list(merged.values())


def _by_names(checkpoint: Checkpoint) -> Iterator[Saved]:
    slots: Dict[str, Dict[str, List[str]]] = collections.defaultdict(lambda: collections.defaultdict(list))
    for match in sorted(filter(None, map(_SLOT.fullmatch, checkpoint.shapes)), key=lambda match: int(match[3] or 0)):
        parts = match[1].split("/")  # the scope that minimize was called in comes before the variable's name
        owners = ("/".join(parts[start:]) for start in range(len(parts)))
        owner = next((name for name in owners if name in checkpoint.shapes), None)
        if owner is not None:
            slots[match[2]][owner].append(match[0])
            continue
        # For a partitioned variable, that scope garbles the key: "kernel/part_0/Adam" may become "kernel/t_0/Adam".
        whole = _longest_start(match[1], checkpoint.shapes)
        if whole is not None:
            owner = f"{whole}/part_{match[1].rpartition('_')[2]}"
            slots[match[2]][owner].append(owner + match[0][len(whole) :])
    for kind, own in slots.items():
        firsts = sorted(filter(_POWER.fullmatch, checkpoint.shapes)) if kind == "Adam" else []
        for first in firsts:
            yield Saved(first, kind, dict(own), (first, "beta2_power".join(first.rsplit("beta1_power", 1))))
        if not firsts:
            yield Saved(kind, kind, dict(own))
