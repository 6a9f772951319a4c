"""Loading an export in a new process, and comparing what it gives there with what its function gives here."""

import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, Dict, List, Optional

import numpy as np

from compat_io._tf import devices, tf
from compat_io._types import Array, Leaf, Nest, Tensor
from compat_io.models._private import served

#: Calls the function on its examples, and gives the results by name.
Call = Callable[[], Dict[str, Leaf]]


def _run_server(folder: str, exchange: str) -> None:
    # On the CPU, since this process may hold all of a GPU's memory.
    environment = {**os.environ, "CUDA_VISIBLE_DEVICES": "-1", "TF_CPP_MIN_LOG_LEVEL": "2"}
    done = subprocess.run(
        [sys.executable, served.__file__, folder, exchange],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        said = done.stdout.decode("utf-8", "replace")[-2000:]
        raise RuntimeError(f"export: the model fails in a new process, with status {done.returncode}:\n{said}")


def _difference(here: Array, there: Array) -> str:
    """Says how two arrays differ, if they do."""
    here, there = np.asarray(here), np.asarray(there)
    if here.shape != there.shape:
        return f"the shape {there.shape}, and not {here.shape}"
    if here.dtype.kind in "fc" or here.dtype.name == "bfloat16":
        # The graph optimiser regroups arithmetic, so only half of the digits have to agree.
        digits = np.sqrt(np.finfo(here.dtype).eps if here.dtype.kind in "fc" else 2.0**-7)
        here, there = here.astype(np.complex128), there.astype(np.complex128)
        same = np.isclose(there, here, 0, digits * np.abs(here[np.isfinite(here)]).max(initial=1), equal_nan=True)
        here, there = np.real_if_close(here), np.real_if_close(there)
    else:
        same = np.asarray(here == there)
    return "" if same.all() else f"{there[~same].tolist()[0]!r} in place of {here[~same].tolist()[0]!r}"


def _first_difference(here: List[Tensor], there: List[Tensor]) -> str:
    return next(filter(None, (_difference(a.numpy(), b.numpy()) for a, b in zip(here, there))), "")


def _tensors(value: Nest) -> List[Tensor]:
    return [tf.convert_to_tensor(leaf) for leaf in tf.nest.flatten(value, expand_composites=True)]


def check(folder: str, model: Any, call: Optional[Call], examples: Nest) -> None:
    """Raises unless ``folder`` loads, has the tables of ``model``, and gives for ``examples`` what ``call`` does."""
    with tempfile.TemporaryDirectory() as exchange, devices.cpu():

        def theirs(name: str, ours: List[Tensor]) -> List[Tensor]:
            files = [Path(exchange, f"{name}.{at}") for at in range(len(ours))]
            return [tf.io.parse_tensor(file.read_bytes(), like.dtype) for file, like in zip(files, ours)]

        results, tables = call() if call else {}, model.table_digests.get_concrete_function()()
        if call:
            Path(exchange, "run").touch()
            for at, tensor in enumerate(_tensors(examples)):
                Path(exchange, f"input.{at}").write_bytes(tf.io.serialize_tensor(tensor).numpy())
        _run_server(folder, exchange)
        if _first_difference(tables, theirs("tables", tables)):
            raise RuntimeError("export: a vocabulary file has changed since its table was made, and gives other ids")
        served_results = tf.nest.pack_sequence_as(results, theirs("results", _tensors(results)), expand_composites=True)
        for name, result in results.items():
            difference = _first_difference(_tensors(result), _tensors(served_results[name]))
            if difference and call and _first_difference(_tensors(result), _tensors(call()[name])):
                logging.getLogger("compat_io").warning("export: %s differs at each call, so it is not checked", name)
            elif difference:
                raise RuntimeError(f"export: in a new process the model's {name} has {difference}, which fn gives")
