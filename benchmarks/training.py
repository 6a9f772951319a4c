"""What a training step costs under `compat-io run`, beside the same program on tf.compat.v1."""

import pathlib
import subprocess
import sys
from typing import Iterator, List

from benchmarks.timing import Contest, Work

#: It trains for 300 steps each time that it reads a line, so that starting TensorFlow is not timed.
PROGRAM = """
import sys
import numpy as np
{imports}

pictures = np.random.RandomState(0).randint(0, 256, (256, 20, 20, 3)).astype(np.uint8)
rows = tf.data.Dataset.from_tensor_slices((pictures, np.arange(256) % 2)).shuffle(256).repeat()
rows = rows.map(lambda picture, label: (tf.cast(tf.random_crop(picture, [16, 16, 3]), tf.float32) / 255.0, label))
batch, labels = tf.data.make_one_shot_iterator(rows.batch(16)).get_next()
features = tf.nn.relu(tf.nn.conv2d(batch, tf.get_variable("kernel", [3, 3, 3, 8]), [1, 1, 1, 1], "SAME"))
logits = tf.matmul(tf.reduce_mean(features, [1, 2]), tf.get_variable("weights", [8, 2]))
step = tf.train.AdamOptimizer().minimize(tf.losses.sparse_softmax_cross_entropy(labels, logits))
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for line in sys.stdin:
        for _ in range(300):
            session.run(step)
        print(flush=True)
"""


def trainer(script: pathlib.Path, imports: str, launcher: List[str]) -> Work:
    script.write_text(PROGRAM.format(imports=imports), encoding="utf-8")
    started: List[subprocess.Popen[bytes]] = []

    def train() -> None:
        if not started:  # it ends when this process does, and its input closes
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            started.append(subprocess.Popen([sys.executable, *launcher, str(script)], bufsize=0, **pipes))
        started[0].stdin.write(b"\n")
        if not started[0].stdout.readline():
            raise RuntimeError(f"{script.name} ended early")

    return train


def contests(scratch: pathlib.Path) -> Iterator[Contest]:
    ours = trainer(scratch / "unedited.py", "import tensorflow as tf", ["-m", "compat_io", "run", "--mode", "graph"])
    peer = trainer(scratch / "edited.py", "import tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()", [])
    yield Contest("a training step under compat-io run", "tf.compat.v1", ours, peer, 0.95)
