"""Every tensor of one run, as a sketch. It lets a comparison find the line at which two runs part."""

import json
from typing import Any, Dict, List

import numpy as np

from compat_io._types import Operation, Tensor
from compat_io.verify import graphs, sketches
from compat_io.verify.capture.lockstep import Values
from compat_io.verify.capture.outputs import Outputs
from compat_io.verify.graphs import Flow, notes


def tensors(flow: Flow) -> List[Tensor]:
    """The tensors of numbers that the run uses or returns, but for the inner ones of its gradients."""
    ops = [op for op in flow.ops if not graphs.is_backward(op)]
    found = [each for op in ops for each in op.outputs if each.value_index == 0 or flow.users(each)]
    # What a fetch of a variable shows, the value before its update or after, is a matter of timing.
    found = [each for each in found if graphs.root(each).type not in graphs.VARIABLES]
    return [each for each in found if graphs.is_number(each) and flow.can_fetch(each)]


def record(flow: Flow, outputs: Outputs, values: Values) -> Dict[str, Any]:
    """The sketches, and as ``graph`` what each tensor is made from and where each result and update comes from."""
    sites = notes(flow.graph).sites
    numbers = {each.name: number for number, each in enumerate(each for op in flow.ops for each in op.outputs)}

    def inputs(op: Operation) -> List[int]:
        return [numbers[each.name] for each in flow.inputs(op)]

    nodes = [
        {
            "where": sites[op.name].where if op.name in sites else None,
            "type": op.type,
            "inputs": [] if graphs.is_backward(op) else inputs(op),
            "from_gradient": op in flow.from_gradients,
        }
        for op in flow.ops
        for _ in op.outputs
    ]
    starts = {outputs.keys[each.name]: [numbers[each.name]] for each in outputs.results if each.name in numbers}
    starts.update((outputs.keys[op.name], inputs(op)) for op in outputs.choices)
    starts.update((each.name, [n for op in flow.writes[each] for n in inputs(op)]) for each in outputs.written)
    sketched = {
        numbers[each.name]: [np.array(np.shape(values[each.name]), np.int64), sketches.sketch(values[each.name])]
        for each in tensors(flow)
    }
    return {"graph": json.dumps({"nodes": nodes, "starts": starts}), "tensor": sketched}
