"""A script that runs a SavedModel as a server would, without compat_io: ``served.py MODEL EXCHANGE``.

The folder EXCHANGE holds the example's tensors, as ``input.0`` and so on. The results are written beside them.
"""

import os
import sys


def main(folder: str, exchange: str) -> None:
    sys.modules["compat_io"] = None  # type: ignore[assignment]
    import tensorflow as tf

    def write(name: str, results: object) -> None:
        for at, tensor in enumerate(tf.nest.flatten(results, expand_composites=True)):
            if tensor is not None:
                tf.io.write_file(os.path.join(exchange, f"{name}.{at}"), tf.io.serialize_tensor(tensor))

    model = tf.saved_model.load(folder)
    write("tables", model.table_digests())
    if not os.path.exists(os.path.join(exchange, "run")):
        return
    specs = model.serve.concrete_functions[0].structured_input_signature[0]
    inputs = {
        spec.name: tf.io.parse_tensor(tf.io.read_file(os.path.join(exchange, f"input.{at}")), spec.dtype)
        for at, spec in enumerate(tf.nest.flatten(specs))
    }
    write("results", model.signatures["serving_default"](**inputs))


if __name__ == "__main__":
    main(*sys.argv[1:])
