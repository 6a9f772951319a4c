"""The real values inside a TFRecord pipeline, where print would show one symbolic tensor."""

import io
import os
import tempfile

import tensorflow as tf
from PIL import Image

import compat_io as cio

v1 = getattr(tf.compat, "v1", tf)


def write_records(path):
    jpeg = io.BytesIO()
    Image.new("RGB", (6, 4), "white").save(jpeg, "JPEG")
    with v1.python_io.TFRecordWriter(path) as writer:
        for number, points in enumerate([[b"1 2", b"3 4 5"], [b"6 7"]]):
            example = tf.train.Example()
            example.features.feature["jpeg"].bytes_list.value.append(jpeg.getvalue())
            example.features.feature["id"].int64_list.value.append(number)
            example.features.feature["points"].bytes_list.value.extend(points)
            writer.write(example.SerializeToString())


def parse(record):
    features = {
        "jpeg": v1.FixedLenFeature([], tf.string),
        "id": v1.FixedLenFeature([], tf.int64),
        "points": v1.VarLenFeature(tf.string),
    }
    example = v1.parse_single_example(record, features)
    example["image"] = cio.decode_image(example["jpeg"])
    example["points"] = cio.split(
        example["points"].values, output="ragged" if hasattr(tf, "RaggedTensor") else "sparse"
    )

    example = cio.tap(example, label="parsed")  # use what it returns, or it does not run
    return example["image"], example["id"]


with tempfile.TemporaryDirectory() as folder:
    write_records(os.path.join(folder, "people.tfrecord"))
    for _ in cio.iterate(cio.records(os.path.join(folder, "people.tfrecord")).map(parse)):
        pass
