"""A function as a SavedModel that runs without compat_io."""

import inspect
import os
import re
from collections import abc
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import internals, require, tf
from compat_io._types import Graph, Leaf, Nest, PathLike, Table, Tensor
from compat_io.models import export_check, export_folder
from compat_io.models._private import saving
from compat_io.ops import arguments
from compat_io.runtime import values

_PYTHON_OPS = ("PyFunc", "PyFuncStateless", "EagerPyFunc")
_FILE_READERS = re.compile(r"ReadFile|InitializeTableFromTextFile|(TextLine|TFRecord|FixedLengthRecord|CSV)Dataset")


def _named(value: Nest, name: str) -> List[Tuple[str, Leaf]]:
    """The leaves of a nest, each with a name for a signature: its keys and positions, after ``name``."""
    if not tf.nest.is_nested(value):
        return [(name, value)]
    entries = value._asdict() if hasattr(value, "_fields") else value
    if not hasattr(entries, "keys"):
        return [leaf for at, item in enumerate(value) for leaf in _named(item, f"{name}_{at}")]
    keys = entries if hasattr(value, "_fields") else sorted(entries)  # in the order of tf.nest
    return [leaf for key in keys for leaf in _named(entries[key], f"{name}_{key}")]


def _names(value: Nest, name: str) -> List[str]:
    """At the top of a nest a key needs no ``name`` before it."""
    keyed = hasattr(value, "keys") or hasattr(value, "_fields")
    return [each[len(name) + 1 :] if keyed else each for each, _ in _named(value, name)]


def _distinct(names: List[str], what: str) -> List[str]:
    twice = sorted({name for name in names if names.count(name) > 1})
    if twice:
        raise ValueError(f"export: two {what} would both be called {twice[0]!r}; give them different names")
    return names


def _signature(fn: Callable[..., Nest], examples: Tuple[Nest, ...], any_length: bool) -> Tuple[Nest, ...]:
    """A named TensorSpec for each leaf. With ``any_length``, the first axis of a value may have any size."""
    parameters = [each.name for each in inspect.signature(fn).parameters.values() if each.kind < each.VAR_POSITIONAL]
    parameters += [f"input_{at}" for at in range(len(parameters), len(examples))]
    leaves = tf.nest.flatten(examples)
    names = [name for example, parameter in zip(examples, parameters) for name in _names(example, parameter)]
    names = [getattr(leaf, "name", None) or name for leaf, name in zip(leaves, names)]
    # Some releases would change a name that is no identifier, and others would not.
    names = _distinct([re.sub("^(?![A-Za-z])", "input_", re.sub(r"(?a)\W", "_", name)) for name in names], "inputs")

    def spec(leaf: Leaf, name: str) -> Any:
        is_free = any_length and isinstance(leaf, tf.Tensor) and leaf.shape.rank
        return tf.TensorSpec([None, *leaf.shape[1:]] if is_free else leaf.shape, leaf.dtype, name)

    return tuple(tf.nest.pack_sequence_as(examples, list(map(spec, leaves, names))))


def _traced(fn: Callable[..., Nest], examples: Tuple[Nest, ...]) -> Any:
    def trace(any_length: bool) -> Any:
        def serve(*inputs: Nest) -> Nest:
            return fn(*inputs)

        function = tf.function(serve, input_signature=_signature(fn, examples, any_length))
        function.get_concrete_function()
        return function

    try:
        return trace(any_length=True)
    except Exception:  # `fn` needs to know the size, or else it raises the same again.
        pass
    return trace(any_length=False)


def _by_name(results: Nest) -> Dict[str, Leaf]:
    results = results if tf.nest.is_nested(results) else [results]
    named = zip(_distinct(_names(results, "output"), "results"), tf.nest.flatten(results))
    return {name: result for name, result in named if result is not None}


def _faults(graph: Graph, parts: List[Any]) -> Iterator[str]:
    """What in ``graph``, or in a function that it calls, would not work on a server."""
    assets = [id(part.asset_path) for part in parts if isinstance(part, tf.saved_model.Asset)]
    moved = [inside.op.name for outside, inside in graph.captures if id(outside) in assets]
    definition = graph.as_graph_def()
    top = [node for node in definition.node if node.name not in moved]
    for nodes in (top, *(function.node_def for function in definition.library.function)):
        constants = {node.name: node.attr["value"].tensor.string_val for node in nodes if node.op == "Const"}
        for node in nodes:
            if node.op in _PYTHON_OPS:
                yield (
                    f"calls Python in the op {node.name!r}, and a SavedModel cannot. Write that step with TensorFlow's "
                    "ops. If it is one of compat_io's decoders, pass native_only=True."
                )
            for source in node.input if _FILE_READERS.match(node.op) else ():
                for path in filter(os.path.isfile, constants.get(source.partition(":")[0], ())):
                    yield (
                        f"reads {os.fsdecode(path)}, which a server will not have. "
                        "Make a tf.saved_model.Asset of the path outside fn, and give that to tf.io.read_file."
                    )


def _digest(table: Table) -> Tensor:
    """A number that depends on the entries of a table, and not on their order."""
    columns = [each if each.dtype == tf.string else tf.as_string(each) for each in table.export()]
    return tf.reduce_sum(tf.strings.to_hash_bucket_fast(tf.strings.join(columns, "\n"), 2**32))


def _module(fn: Callable[..., Nest], examples: Tuple[Nest, ...]) -> Tuple[Any, Any]:
    """The object to save, and its signature."""
    root = tf.Module()
    with saving.tracing():
        root.serve = _traced(fn, examples)
        traced = root.serve.get_concrete_function()
        if not traced.outputs:
            raise ValueError("export: fn returns no tensor")
        root.parts = saving.owners(traced.graph)
        for fault in _faults(traced.graph, root.parts):
            raise ValueError(f"export: fn {fault}")
        specs = root.serve.input_signature
        signature = tf.function(
            lambda *inputs: _by_name(root.serve(*tf.nest.pack_sequence_as(specs, inputs))),
            input_signature=tf.nest.flatten(specs),
            autograph=False,
        ).get_concrete_function()
    tables = [part for part in root.parts if isinstance(part, tf.lookup.StaticHashTable)]
    root.table_digests = tf.function(lambda: list(map(_digest, tables)), input_signature=[], autograph=False)
    return root, signature


def _as_tensors(example: Nest) -> Nest:
    """A list of numbers or strings is one tensor. A list of arrays, tensors or specs is a nest."""
    if isinstance(example, list) and not all(map(np.isscalar, tf.nest.flatten(example))):
        return list(map(_as_tensors, example))
    if isinstance(example, (tuple, abc.Mapping)):
        return values.map_leaves(_as_tensors, example, tuple)
    return example if isinstance(example, tf.TensorSpec) else values.as_tensor(example)


def _fitted(examples: Tuple[Nest, ...], specs: Tuple[Nest, ...]) -> Tuple[Nest, ...]:
    def fitted(spec: Any, example: Leaf) -> Leaf:
        if not spec.is_compatible_with(example):
            raise ValueError(f"export: an example of {example.dtype.name}{list(example.shape)} does not fit {spec}")
        return example

    return tuple(tf.nest.map_structure(fitted, specs, examples))


def export(
    fn: Callable[..., Nest], folder: PathLike, *examples: Nest, input_signature: Optional[Sequence[Nest]] = None
) -> None:
    """Writes ``fn`` to ``folder`` as a SavedModel, with the variables, tables and vocabularies that it uses.

    Each example is a value or a TensorSpec for one argument. The first axis of a value may have any size when served;
    ``input_signature`` gives other shapes. The model is loaded in a new process without compat_io, must give ``fn``'s
    results for the values, and only then takes the place of ``folder``, which must be new, empty or an earlier export.

    >>> cio.export(lambda line: cio.split(line, output="dense"), "serving/1", "a line of text")
    >>> tf.saved_model.contains_saved_model("serving/1")
    True
    """
    require("export")
    arguments.function("export", fn)
    with export_folder.replacing(folder) as staged, internals.eager_scope():
        examples = specs = _as_tensors(examples)
        if input_signature is not None:
            specs = tuple(input_signature)
            examples = _fitted(examples, specs) if examples else specs
        root, signature = _module(fn, specs)
        tf.saved_model.save(root, staged, signature)
        has_values = not any(isinstance(leaf, tf.TensorSpec) for leaf in tf.nest.flatten(examples))
        export_check.check(staged, root, (lambda: _by_name(fn(*examples))) if has_values else None, examples)
