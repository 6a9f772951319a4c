"""Moves a legacy dataset out of its private graph, so that it runs as native tf.data in the caller's.

The ops that start it and the ops that make it are copied into the function of a one-element ``flat_map``.
tf.data calls that function at the start of each pass, so each pass gets new tables, variables and seeds.
"""

import contextlib
from typing import Dict, List, Set

from compat_io._tf import has, internals, tf
from compat_io._types import Array, Dataset, Operation, Proto, Tensor
from compat_io.bridge._private import legacy_graphs, nodes
from compat_io.bridge.pipeline import Pipeline

#: State that a pass cannot change, so that passes may share it.
_VARIABLES = {"Variable", "VariableV2"}
_TABLES = {"HashTable", "HashTableV2"}


def _state(pipeline: Pipeline) -> Set[Operation]:
    """Returns the ops that make tables, variables, queues and the like, except tf.data's own dummy resources."""
    return {
        op
        for op in pipeline.needed - {pipeline.start_dataset.inputs[1].op}
        if any(map(legacy_graphs.is_handle, op.outputs))
        and not any(map(legacy_graphs.is_handle, op.inputs))
        and not op.type.startswith("Dummy")
    }


def _has_nested_branches(pipeline: Pipeline) -> bool:
    functions = pipeline.graph.as_graph_def().library.function
    conds = [(function.signature.name, node) for function in functions for node in function.node_def if node.op == "If"]
    branches = {node.attr[side].func.name for _, node in conds for side in ("then_branch", "else_branch")}
    return any(name in branches for name, _ in conds)


def can_move(pipeline: Pipeline) -> bool:
    """Whether the pipeline can run as native tf.data: it is a dataset, and reads no queue, reader or other iterator."""
    if pipeline.dataset is None or pipeline.computed:
        return False
    if internals.executing_eagerly() and not has("optimised_eager_maps"):
        # A Session optimises the arithmetic in `map` and 1.12's eager mode does not: the bits would differ.
        return False
    if not has("moved_branches") and _has_nested_branches(pipeline):
        return False  # 1.14's optimiser may lose an inner branch's function, depending on the functions' names.
    if any(
        op.type == "LoopCond" or (op.type == "Switch" and legacy_graphs.is_handle(op.inputs[0]))
        for op in pipeline.needed
    ):
        return False  # A function's automatic control dependencies break TF1's while_loop, and its cond over a table.
    movable = _VARIABLES.union(
        _TABLES if has("table_restarts") else (), nodes.ANONYMOUS if has("anonymous_state") else ()
    )
    return all(op.type in movable for op in _state(pipeline))


def _staged(pipeline: Pipeline, variant: Tensor) -> Proto:
    """Returns a GraphDef that runs the pipeline's start-up steps in turn, and gives the dataset as the node "dataset".

    Each step is a *stage* with its own copy of the ops that it runs, as in a ``Session.run`` of its own, and waits for
    the stage before. State and feeds are shared.
    """
    graph_def = legacy_graphs.GraphDef()
    graph_def.versions.CopyFrom(pipeline.graph.graph_def_versions)
    graph_def.library.CopyFrom(legacy_graphs.library_for_import(pipeline.graph, variant))
    shared: Dict[str, str] = {}
    state = _state(pipeline)
    for op in sorted(state, key=lambda op: str(op.name)):
        nodes.make_private(nodes.copy(graph_def, op, "state/" + op.name))
        shared[op.outputs[0].name] = "state/" + op.name
    for index, key in enumerate(pipeline.feeds):
        # A stand-in for the import to replace. A Placeholder would stay behind, unfed.
        stub = graph_def.node.add(name=f"feed/{index}", op="Const")
        stub.attr["dtype"].type = stub.attr["value"].tensor.dtype = key.dtype.as_datatype_enum
        stub.attr["value"].tensor.tensor_shape.dim.add(size=0)
        shared[key.name] = stub.name

    gate: List[str] = []
    targets = [*(step for step in pipeline.steps if step is not pipeline.start_dataset), variant.op]
    for number, target in enumerate(targets):
        prefix = f"stage{number}/"
        for op in sorted(pipeline.ancestors([target]) - state, key=lambda op: str(op.name)):
            node = nodes.copy(graph_def, op, prefix + op.name)
            node.input.extend(shared.get(tensor.name, prefix + tensor.name) for tensor in op.inputs)
            node.input.extend("^" + prefix + before.name for before in op.control_inputs if before not in state)
            if not any(prefix in name for name in node.input):
                node.input.extend(gate)
        gate = ["^" + prefix + target.name]
    result = graph_def.node.add(name="dataset", op="Identity", input=[prefix + variant.name])
    result.attr["T"].type = variant.dtype.as_datatype_enum
    return graph_def


def _same_length_each_pass(pipeline: Pipeline) -> bool:
    """Whether the dataset is made of constants and feeds alone, and so not of files that may come and go."""
    for op in pipeline.ancestors([pipeline.start_dataset.inputs[0]]) - _state(pipeline):
        plain = not op.op_def.is_stateful and op.type not in ("MatchingFiles", "ReadFile", "PyFuncStateless")
        if not (plain or "Dataset" in op.type or op.type.startswith("Dummy")):
            return False
    return all("Table" in op.type for op in _state(pipeline))


def dataset(pipeline: Pipeline) -> Dataset:
    """Returns a copy of ``pipeline.dataset`` that runs in the caller's graph or mode."""
    with pipeline.graph.as_default():
        variant = legacy_graphs.optimized(pipeline.dataset, pipeline.start_dataset)
    graph_def = _staged(pipeline, variant)
    arrays, dtypes = list(pipeline.feeds.values()), [key.dtype for key in pipeline.feeds]
    # Eager tensors are captured by reference. A graph would hold the arrays as constants, so a Python op gives them.
    captured = has("captured_arrays") and internals.executing_eagerly()
    tensors = [tf.constant(array, dtype) for array, dtype in zip(arrays, dtypes)] if captured else []

    def supply() -> List[Array]:
        return arrays

    @internals.no_autograph
    def one_pass(_: Tensor) -> Dataset:
        fed = tensors
        if arrays and not captured:
            fed = legacy_graphs.py_func(supply, [], dtypes)
            for tensor, array in zip(fed, arrays):
                tensor.set_shape(array.shape)
        input_map = {f"feed/{index}:0": tf.identity(tensor) for index, tensor in enumerate(fed)}
        (imported,) = tf.import_graph_def(graph_def, input_map, ["dataset:0"], name="legacy")
        return legacy_graphs.from_variant(imported, pipeline.dataset)

    result = tf.data.Dataset.range(1).flat_map(one_pass)
    if has("cardinality") and _same_length_each_pass(pipeline):
        with contextlib.closing(legacy_graphs.private_session(pipeline.graph)) as session:
            length = legacy_graphs.known_length(session, pipeline.start_dataset.inputs[0], pipeline.feeds)
        if length is not None:
            result = result.apply(tf.data.experimental.assert_cardinality(length))
    return legacy_graphs.keep_alive(result, (pipeline, supply))
