"""Trains a small Keras 3 model to find a bright box. A picture and its mask are flipped and cropped together."""

import pathlib
import tempfile

import keras
import numpy as np
import tensorflow as tf
from PIL import Image

import compat_io as cio

SIZE, CROP = (40, 40), (32, 32)


def write_pairs(folder):
    draw = np.random.RandomState(0)
    for number in range(32):
        mask = np.zeros((40, 60), "uint8")
        top, left = draw.randint(0, 20), draw.randint(10, 30)
        mask[top : top + 20, left : left + 20] = 1
        picture = draw.randint(0, 80, (40, 60, 3)) + 160 * mask[..., None]
        Image.fromarray(picture.astype("uint8")).save(pathlib.Path(folder, f"{number}.jpg"))
        Image.fromarray(mask).save(pathlib.Path(folder, f"{number}.png"))


def flip_and_crop(pair, seed):
    """Stacked as one picture, the two cannot get different draws."""
    image, mask = pair
    flip_seed, crop_seed = tf.unstack(tf.random.split(seed, 2))
    both = tf.concat([image, tf.cast(mask, tf.float32)], -1)
    both = tf.image.stateless_random_flip_left_right(both, flip_seed)
    both = tf.image.stateless_random_crop(both, (*CROP, 4), crop_seed)
    return both[..., :3], tf.cast(both[..., 3:], tf.int32)


with tempfile.TemporaryDirectory() as folder:
    write_pairs(folder)
    paths = cio.list_files(folder, "*.jpg")
    masks = [pathlib.Path(path).with_suffix(".png") for path in paths]

    # Each of fit's epochs has a new order and new draws.
    pairs = cio.image_dataset(
        paths, masks=masks, size=SIZE, fit="crop", dtype=tf.float32, batch_size=None, shuffle_seed=0
    )
    batches = cio.map_seeded(pairs, flip_and_crop, seed=0).batch(4)

    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.layers.Conv2D(8, 3, padding="same", activation="relu"), keras.layers.Conv2D(2, 1)])
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(0.03), loss, metrics=["accuracy"])
    history = model.fit(batches, epochs=5, shuffle=False, verbose=0).history
    print(f"pixel accuracy {history['accuracy'][-1]:.3f}")
