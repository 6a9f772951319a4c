"""Copying ops between graphs, which rests on attributes and names that TensorFlow does not document."""

import uuid

from compat_io._tf import has
from compat_io._types import Operation, Proto

#: Tables and variables, and the ops that make a new one on each call.
ANONYMOUS = {
    "HashTableV2": "AnonymousHashTable",
    "MutableHashTableV2": "AnonymousMutableHashTable",
    "MutableHashTableOfTensorsV2": "AnonymousMutableHashTableOfTensors",
    "VarHandleOp": "VarHandleOp",
}
#: The name by which TensorFlow knows to make a variable that lives as long as its handle.
_ANONYMOUS_VARIABLE = b"cd2c89b7-88b7-44c8-ad83-06c2a9158347"


def copy(graph_def: Proto, op: Operation, name: str) -> Proto:
    """Adds a node like ``op`` to ``graph_def``, with no inputs and tied to no device or other op."""
    node = graph_def.node.add()
    node.CopyFrom(op.node_def)
    node.name, node.device = name, ""
    del node.input[:]
    for hint in ("_class", "_output_shapes"):
        if hint in node.attr:
            del node.attr[hint]
    return node


def make_private(node: Proto) -> None:
    """Edits the node of a table or a variable so that it shares no state with others of its name in the process."""
    if node.op == "VarHandleOp":
        node.attr["shared_name"].s = _ANONYMOUS_VARIABLE
    elif node.op.startswith("Variable"):
        node.attr["shared_name"].s = f"compat_io_{uuid.uuid4().hex}".encode()
    elif has("anonymous_state") and node.op in ANONYMOUS:
        node.op = ANONYMOUS[node.op]
        for attr in ("container", "shared_name", "use_node_name_sharing"):
            if attr in node.attr:
                del node.attr[attr]
    else:
        node.attr["shared_name"].s, node.attr["use_node_name_sharing"].b = b"", False
