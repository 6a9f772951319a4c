"""Small TensorFlow clusters, run as a script: ``cluster.py ROLE FOLDER [ARGS]``. Results go to FOLDER as .npz files.

TensorFlow's servers listen on every interface, so a cluster first moves to a network of its own that has
loopback alone. Exit status 77 says that this machine does not allow that.
"""

import contextlib
import fcntl
import json
import os
import pathlib
import socket
import struct
import subprocess
import sys

NO_PRIVATE_NETWORK = 77
SIZE = (6, 10)


def loopback_only():
    try:
        os.unshare(os.CLONE_NEWNET | (os.CLONE_NEWUSER if os.geteuid() else 0))
    except (AttributeError, OSError):
        sys.exit(NO_PRIVATE_NETWORK)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, 0x8914, struct.pack("16sh22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP


@contextlib.contextmanager
def started(*roles):
    processes = [
        subprocess.Popen([sys.executable, __file__, *map(str, role)], stdout=subprocess.PIPE) for role in roles
    ]
    try:
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def worker(_, dispatcher):
    sys.modules["compat_io"] = None
    import tensorflow as tf

    config = tf.data.experimental.service.WorkerConfig(dispatcher, worker_address="127.0.0.1:%port%")
    server = tf.data.experimental.service.WorkerServer(config)
    print("ready", flush=True)
    server.join()


def service(folder):
    loopback_only()
    import numpy as np
    import tensorflow as tf

    import compat_io as cio

    dispatcher = tf.data.experimental.service.DispatchServer()
    address = "127.0.0.1:" + dispatcher.target.rpartition(":")[2]
    paths = cio.list_files(folder, "*g")
    masks = cio.list_files(folder / "masks")
    options = {"size": SIZE, "batch_size": 3, "dtype": tf.float32, "native_only": True}
    pipelines = {
        "images": cio.image_dataset(paths, np.arange(len(paths)), shuffle_seed=1, **options),
        "folder": cio.image_folder(folder / "classes", **options),
        "shard": cio.image_folder(folder / "classes", shard=(1, 2), epochs=2, **options),
        "pairs": cio.image_dataset(paths[1::2], np.arange(1, 20, 2), masks=masks, shuffle_seed=1, **options),
        "mapped": tf.data.Dataset.from_tensor_slices((paths, np.arange(len(paths))))
        .map(lambda path, n: (cio.load_image(path, SIZE, dtype=tf.float32, native_only=True), n))
        .batch(3),
        "arrays": cio.map_seeded(
            cio.from_arrays(np.arange(20), shuffle_seed=1), lambda n, _: (tf.cast(n, tf.float32) / 4, n), 0
        ).batch(3),
        "text": cio.text_lines(cio.list_files(folder, "*.csv"), skip=1, skip_blank=True)
        .batch(2)
        .map(lambda lines: cio.split_columns(lines, ",", [tf.float32, tf.int64])),
        "legacy": cio.from_legacy(
            lambda: tf.compat.v1.data.Dataset.range(20).map(lambda n: (tf.cast(n, tf.float32) / 4, n)).batch(3)
        ),
    }
    with started(*[("worker", folder, address)] * 2) as workers:
        assert [process.stdout.readline() for process in workers] == [b"ready\n"] * 2
        for name, dataset in pipelines.items():
            if name in ("images", "arrays"):
                next(iter(dataset))  # This process's loops must not reach the workers.
            served = dataset.apply(tf.data.experimental.service.distribute("distributed_epoch", "grpc://" + address))
            np.savez(folder / name, *map(np.concatenate, zip(*cio.iterate(served))))


def replica(folder, index):
    cluster = {"worker": ["127.0.0.1:20001", "127.0.0.1:20002"]}  # free, in a network of their own
    os.environ["TF_CONFIG"] = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": int(index)}})
    import numpy as np
    import tensorflow as tf

    import compat_io as cio

    strategy = tf.distribute.MultiWorkerMirroredStrategy()
    paths = cio.list_files(folder, "*g")

    def batches(context):
        shard = (context.input_pipeline_id, context.num_input_pipelines)
        return cio.image_dataset(paths, np.arange(len(paths)), size=SIZE, batch_size=2, shard=shard)

    with strategy.scope():
        weight = tf.Variable(0.0, aggregation=tf.VariableAggregation.SUM)

    def step(images, labels):
        with tf.GradientTape() as tape:
            loss = weight * tf.reduce_sum(tf.cast(images, tf.float32))
        weight.assign_sub(tape.gradient(loss, weight))
        return labels

    batch = next(iter(strategy.distribute_datasets_from_function(batches)))
    labels = tf.function(lambda: strategy.run(step, batch))()
    np.savez(folder / f"replica{index}", labels=labels, weight=weight.numpy())


def mirrored(folder):
    loopback_only()
    with started(("replica", folder, 0), ("replica", folder, 1)) as replicas:
        assert [process.wait(240) for process in replicas] == [0, 0]


if __name__ == "__main__":
    globals()[sys.argv[1]](pathlib.Path(sys.argv[2]), *sys.argv[3:])
