"""What the legacy programs share: their data, and the Session loop of TF1's tutorials.

The programs are plain TensorFlow 1. A function named ``*_pipeline`` takes the data folder and returns its outputs,
the ops that initialise it, and what they are fed.
"""

import os

import numpy as np
import tensorflow as tf
from PIL import Image

JPEGS = ("420.jpg", "444.jpg")
SENTENCES = ["the cat", "a dog sat on the mat", "cat", "the zebra sat", "on a mat the dog sat down", "a cat sat", "mat"]


def pixels(seed, *shape):
    return np.random.RandomState(seed).randint(0, 256, shape).astype(np.uint8)


def _feature(value):
    if isinstance(value, bytes):
        return tf.train.Feature(bytes_list=tf.train.BytesList(value=[value]))
    if isinstance(value[0], float):
        return tf.train.Feature(float_list=tf.train.FloatList(value=value))
    return tf.train.Feature(int64_list=tf.train.Int64List(value=value))


def write_data(folder, jpeg_folder):
    def write(name, lines):
        with tf.gfile.GFile(os.path.join(folder, name), "w") as file:
            file.write("".join(line + "\n" for line in lines))

    for number in range(5):
        Image.fromarray(pixels(number, 20 + number, 30, 3)).save(os.path.join(folder, f"{number}.png"))
    for name in JPEGS:
        tf.gfile.Copy(os.path.join(jpeg_folder, name), os.path.join(folder, name), overwrite=True)
    write("table.csv", ["id,size,name"] + [f"{n},{n * 1.5 if n != 2 else ''},w{n}" for n in range(7)])
    write("text.txt", SENTENCES)
    write("words.txt", ["the", "a", "cat", "dog", "sat", "on", "mat"])
    with tf.python_io.TFRecordWriter(os.path.join(folder, "data.tfrecord")) as writer:
        for number, name in enumerate(["0.png", *JPEGS, "3.png", "raw"]):
            if name == "raw":
                encoded = pixels(9, 4, 4, 3).tobytes()
            else:
                with tf.gfile.GFile(os.path.join(folder, name), "rb") as file:
                    encoded = file.read()
            fields = {"image/encoded": encoded, "image/format": name[-3:].encode(), "label": [number]}
            fields["tags"] = list(range(number + 1))
            fields.update({"box/" + side: [0.125 * number, 0.5] for side in ("ymin", "xmin", "ymax", "xmax")})
            features = tf.train.Features(feature={key: _feature(value) for key, value in fields.items()})
            writer.write(tf.train.Example(features=features).SerializeToString())


def read_all(pipeline, folder):
    steps = []
    with tf.Graph().as_default():
        outputs, init, feed_dict = pipeline(folder)
        with tf.Session() as session:
            session.run([tf.local_variables_initializer(), tf.tables_initializer()])
            session.run(init, feed_dict)
            coordinator = tf.train.Coordinator()
            threads = tf.train.start_queue_runners(session, coordinator)
            try:
                while True:
                    steps.append(session.run(outputs))
            except tf.errors.OutOfRangeError:
                return steps
            finally:
                coordinator.request_stop()
                coordinator.join(threads)
