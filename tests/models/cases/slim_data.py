"""slim's decoders, readers and providers."""

import os
import tempfile

import numpy as np
import tensorflow as tf

from tests.models.calls import calls
from tests.models.cases._slim import error_of

slim = tf.contrib.slim
decoders = slim.tfexample_decoder
FOLDER = tempfile.TemporaryDirectory()
PIXELS = np.arange(48, dtype=np.uint8).reshape(4, 4, 3) * 5
SIDES = ("ymin", "xmin", "ymax", "xmax")
FEATURES = {
    "label": tf.FixedLenFeature([], tf.int64),
    "words": tf.VarLenFeature(tf.string),
    "indices": tf.VarLenFeature(tf.int64),
    "values": tf.VarLenFeature(tf.float32),
    "absent": tf.VarLenFeature(tf.float32),
    **{"box/" + side: tf.VarLenFeature(tf.float32) for side in SIDES},
}


def example(label=3):
    made = tf.train.Example()
    feature = made.features.feature
    feature["label"].int64_list.value.append(label)
    feature["words"].bytes_list.value.extend([b"b", b"z", b"a"])
    feature["indices"].int64_list.value.extend([1, 3])
    feature["values"].float_list.value.extend([0.5, 1.5])
    for number, side in enumerate(SIDES):
        feature["box/" + side].float_list.value.extend([number / 8, number / 4])
    return made.SerializeToString()


def decoder(handler=None):
    return decoders.TFExampleDecoder(FEATURES, {"item": handler or decoders.Tensor("label")})


def _handler(name, make):
    calls("contrib.slim.tfexample_decoder." + name)(lambda kind: decoder(make(kind)).decode(example(), ["item"]))


def _table():
    return tf.contrib.lookup.index_table_from_tensor(tf.constant(["a", "b"]))


def _doubling(base):
    return type("Doubling", (base,), {"tensors_to_item": lambda self, parsed: parsed["label"] * 2})("label")


_handler("Tensor", lambda kind: kind("values", shape=[2, 1]))
_handler("SparseTensor", lambda kind: kind(shape=[5], densify=True))
_handler("LookupTensor", lambda kind: kind("words", _table()))
_handler("BoundingBox", lambda kind: kind(prefix="box/"))
_handler("BackupHandler", lambda kind: kind(decoders.Tensor("absent"), decoders.Tensor("values")))
_handler("ItemHandlerCallback", lambda kind: kind(["label"], lambda parsed: parsed["label"] + 1))
_handler("ItemHandler", _doubling)


@calls("contrib.slim.tfexample_decoder.TFExampleDecoder")
def _(kind):
    made = kind(FEATURES, {"label": decoders.Tensor("label"), "words": decoders.Tensor("words", default_value="")})
    return sorted(made.list_items()), made.decode(example(), ["words", "label"])


@calls("contrib.slim.tfexample_decoder.Image")
def _(kind):
    def decode(encoded, format, **options):
        image = kind(**options).tensors_to_item({"image/encoded": encoded, "image/format": tf.constant(format)})
        return image, str(image.shape.as_list())

    png = tf.image.encode_png(PIXELS)
    return (
        decode(png, "png"),
        decode(png, "jpg", channels=1, dtype=tf.float32),
        decode(tf.image.encode_jpeg(PIXELS), "jpeg", dct_method="INTEGER_ACCURATE"),
        decode(tf.constant(PIXELS.tobytes()), "raw", shape=[4, 4, 3]),
        decode(tf.stack([png, png]), "png", repeated=True),
    )


def records():
    """The pattern of two files, with two examples in each."""
    for number in (0, 1):
        with tf.python_io.TFRecordWriter(os.path.join(FOLDER.name, f"part-{number}")) as writer:
            for label in (2 * number, 2 * number + 1):
                writer.write(example(label))
    return os.path.join(FOLDER.name, "part-*")


def drained(tensor, runners=slim.queues.QueueRunners):
    """Four values, sorted because threads decide their order."""

    def run(session):
        with runners(session):
            return sorted(session.run(tensor).tolist() for _ in range(4))

    return run


def _label(serialized):
    return decoder().decode(serialized, ["item"])[0]


@calls("contrib.slim.parallel_reader.get_data_files")
def _(find):
    return sorted(map(os.path.basename, find([records()]))), error_of(find, FOLDER.name + "/none-*")


@calls("contrib.slim.parallel_reader.parallel_read")
def _(read):
    return drained(_label(read(records(), tf.TFRecordReader, num_epochs=1, num_readers=2)[1]))


@calls("contrib.slim.parallel_reader.single_pass_read")
def _(read):
    return drained(_label(read(records(), tf.TFRecordReader)[1]))


@calls("contrib.slim.parallel_reader.ParallelReader")
def _(kind):
    files = tf.train.string_input_producer(tf.gfile.Glob(records()), num_epochs=1)
    return drained(_label(kind(tf.TFRecordReader, tf.FIFOQueue(8, [tf.string] * 2), num_readers=2).read(files)[1]))


def _provided(dataset=slim.dataset.Dataset, provider=slim.dataset_data_provider.DatasetDataProvider):
    made = dataset(records(), tf.TFRecordReader, decoder(), 4, {"item": "a label"}, num_classes=4)
    return provider(made, num_epochs=made.num_samples // made.num_classes).get(["item"])[0]


calls("contrib.slim.dataset.Dataset")(lambda kind: drained(_provided(dataset=kind)))
calls("contrib.slim.dataset_data_provider.DatasetDataProvider")(lambda kind: drained(_provided(provider=kind)))
calls("contrib.slim.prefetch_queue.prefetch_queue")(lambda prefetch: drained(prefetch([_provided()]).dequeue()))
calls("contrib.slim.queues.QueueRunners")(lambda runners: drained(_provided(), runners))


@calls("contrib.slim.queues.NestedQueueRunnerError")
def _(error):
    def run(session):
        with slim.queues.QueueRunners(session):
            try:
                slim.queues.QueueRunners(session).__enter__()
            except error as raised:
                return str(raised)

    return run


@calls("contrib.slim.data_provider.DataProvider")
def _(kind):
    provider = kind({"one": tf.constant(1)}, 5)
    return provider.get(["one"]), provider.num_samples(), list(provider.list_items()), error_of(provider.get, ["two"])


@calls("contrib.slim.data_decoder.DataDecoder")
def _(base):
    class Length(base):
        def decode(self, data, items):
            return [tf.strings.length(data)]

        def list_items(self):
            return ["length"]

    return Length().decode("abc", ["length"]), error_of(base), isinstance(decoder(), base)
