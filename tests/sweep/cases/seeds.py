"""Under a graph seed, an op's own seed is the number of ops before it. A step gives that after each of some calls."""

import numpy as np

from tests.sweep.table import different, program, step

EARLY = different("2.0's checks make other ops", "A random op with no `seed=`", releases=("2.0", "2.7"))


def _datasets(tf):
    data, x = tf.data, tf.data.experimental
    numbers = data.Dataset.range(10)
    yield data.Dataset.from_tensor_slices((np.zeros((3, 2)), [1, 2, 3])).cache().repeat().take(2).skip(1).prefetch(1)
    yield data.Dataset.from_generator(lambda: iter([1]), tf.int32)
    yield data.Dataset.list_files("*", shuffle=False), data.Dataset.list_files("*")
    yield data.TFRecordDataset("a"), data.TextLineDataset(["a"]), data.FixedLengthRecordDataset("a", 3)
    yield data.TFRecordDataset("a", "GZIP", num_parallel_reads=2)
    yield x.CsvDataset("a", [tf.float32, [0]])
    yield numbers.map(lambda n: n / 2, 4).filter(lambda n: n > 1).shard(2, 0).batch(2).padded_batch(2, [None])
    yield numbers.map(lambda n: n, tf.constant(2))
    yield numbers.interleave(lambda n: numbers.take(n), 2), numbers.interleave(data.Dataset.range, 2, 1, 2)
    yield numbers.apply(x.parallel_interleave(data.Dataset.range, 3)).apply(x.map_and_batch(lambda n: n, 3))
    yield numbers.enumerate(), data.Dataset.zip((numbers, numbers)), x.sample_from_datasets([numbers, numbers])
    yield numbers.shuffle(3).with_options(data.Options()).make_initializable_iterator().get_next()
    yield numbers.make_one_shot_iterator().string_handle()
    yield data.Iterator.from_structure(tf.int64, []).make_initializer(numbers)


def _queues(tf):
    yield tf.TFRecordReader().read(tf.train.string_input_producer(["a"], 2))
    yield tf.train.shuffle_batch(tf.train.slice_input_producer([["a"], [1]]), 2, 10, 3)
    yield tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), 0).lookup(tf.constant("a"))
    yield tf.train.get_or_create_global_step(), tf.get_variable("weights", [3, 3])


def _parsing(tf):
    text, texts = tf.placeholder_with_default("", []), tf.placeholder_with_default([""], [None])
    features = {"a": tf.FixedLenFeature([2], tf.int64, [0, 0]), "b": tf.VarLenFeature(tf.float32)}
    yield tf.parse_single_example(text, features)
    yield tf.parse_example(texts, features)
    yield tf.parse_single_sequence_example(text, features, {"c": tf.FixedLenSequenceFeature([], tf.int64)})
    yield tf.io.parse_sequence_example(texts, None, {"c": tf.FixedLenSequenceFeature([], tf.int64)})
    yield tf.decode_csv(text, [[0.0], [""]]), tf.decode_raw(tf.read_file(text), tf.uint8)
    yield tf.string_to_number(tf.string_split(texts).values), tf.string_to_number("1")
    yield tf.image.decode_jpeg(text, 3), tf.image.decode_png(text, 3)
    png = tf.image.encode_png(tf.zeros([1, 1, 3], tf.uint8))
    yield tf.image.decode_image(png, 3), tf.image.decode_image(png, 3, tf.float32, expand_animations=False)
    yield tf.assert_equal(tf.size(texts), 1)


def _pictures(tf):
    image = tf.image
    for shape in ([None, None, 3], [8, 8, 3]):
        pixels = tf.placeholder_with_default(np.zeros([8, 8, 3], np.float32), shape)
        side = tf.placeholder_with_default(4, [])
        yield (pixels / 255.0 - 0.5) * 2 * 3, tf.cast(pixels, tf.uint8)
        yield image.convert_image_dtype(pixels, tf.uint8, saturate=True)
        yield pixels[:, :side], pixels[side:, 1:side, ::2], pixels[side, ..., None], pixels[: tf.constant(2)]
        yield image.resize_images(pixels, [4, 4]), tf.random_crop(pixels, [2, 2, 3])
        yield image.resize_image_with_crop_or_pad(pixels, 4, 12)
        yield image.crop_to_bounding_box(pixels, 1, 1, 4, 4), image.crop_to_bounding_box(pixels, side, 1, side, 4)
        yield image.pad_to_bounding_box(pixels, 1, 1, 12, 12), image.rot90(pixels)
        yield image.random_flip_left_right(pixels), image.flip_up_down(pixels), tf.split(pixels, 3, 2)
        yield image.random_brightness(pixels, 0.1), image.random_contrast(pixels, 0.1, 0.2)
        yield image.random_hue(pixels, 0.1), image.random_saturation(pixels, 0.1, 0.2)
        yield tf.random_uniform([]), tf.random_uniform([], 0, 2), tf.random_uniform([], 0, 3, tf.int32)


@program("set_random_seed get_seed", ways=["graph"])
def counts(tf, run):
    def after_each(made):
        return [tf.get_seed(None) for _ in made(tf)]

    def in_the_graph(made):
        tf.set_random_seed(1)
        return after_each(made)

    def in_a_function(made):
        tf.set_random_seed(1)
        unconverted = tf.autograph.experimental.do_not_convert()
        return tf.data.Dataset.range(1).map(unconverted(lambda _: tf.constant(after_each(made))))

    for made in (_datasets, _queues, _parsing, _pictures):
        yield step(made.__name__, in_the_graph, made).expect(EARLY).quick()
    for made in (_parsing, _pictures):
        yield step(made.__name__ + " in a function", in_a_function, made).expect(EARLY).quick()


@program("set_random_seed")
def draws(tf, run):
    def held_out():
        tf.set_random_seed(1)
        data = tf.data.Dataset.range(30).map(lambda n: n * 2).shuffle(30)
        return data.take(6), data.skip(6).map(lambda n: tf.random_uniform([]))

    yield step("a split, and draws after it", held_out)
