"""Stands in for the files of contrib that a compiler wrote: those of ops, and those of protocol buffers."""

import ast
import importlib.util
import re
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Dict

from google.protobuf import descriptor_pool, message_factory

from compat_io._tf import VERSION
from compat_io._types import Symbol
from compat_io.v1._private.original import kernels
from compat_io.v1._private.original.stand_ins import refusing

PATTERN = re.compile(r"^contrib\..*(\.gen_\w+|_pb2)$")


def _ops(source: str) -> Dict[str, Symbol]:
    gone = "the op {} is compiled code of TensorFlow 1.15's contrib; found " + VERSION
    return {op: getattr(kernels, op, refusing(gone.format(op))) for op in re.findall(r"(?m)^def ([a-z]\w*)\(", source)}


def _messages(source: str) -> Dict[str, Symbol]:
    """Today's protobuf refuses the code, and takes the description of the messages that is in it."""
    (literal,) = re.findall(r"serialized_pb=_b\((.*)\)", source)
    pool = descriptor_pool.Default()
    described = pool.AddSerializedFile(ast.literal_eval(literal).encode("latin-1"))
    make = getattr(message_factory, "GetMessageClass", None) or message_factory.MessageFactory(pool).GetPrototype
    return {name: make(message) for name, message in described.message_types_by_name.items()}


def module(spec: ModuleSpec) -> ModuleType:
    source = spec.loader.get_source(spec.name)  # type: ignore[union-attr]
    made = importlib.util.module_from_spec(spec)
    if spec.name.endswith("_pb2"):  # first, the messages that these are made of
        exec("\n".join(re.findall(r"(?m)^from (?:tensorflow|google)\S* import \w+_pb2", source)), vars(made))
    vars(made).update(_messages(source) if spec.name.endswith("_pb2") else _ops(source))
    return made
