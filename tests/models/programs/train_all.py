"""``train_all.py FOLDER [OLD_FOLDER]`` trains each program, and trains on from the checkpoints in OLD_FOLDER."""

import os
import sys

import classifier
import convnet
import numpy as np
import tagger
import tensorflow as tf

STEPS = 60


def state(program, folder):
    scores = program.predict(folder)
    return {
        "variables": [f"{name} {shape}" for name, shape in tf.train.list_variables(folder)],
        "step": tf.train.load_variable(folder, "global_step"),
        "scores": scores,
        "accuracy": np.mean(scores.argmax(-1) == program.LABELS),
    }


def main(folder, old_folder=None):
    for program in (convnet, tagger, classifier):
        own = os.path.join(folder, program.__name__)
        program.train(own, STEPS)
        np.savez(own + "-trained.npz", **state(program, own))
        if old_folder:
            old = os.path.join(old_folder, program.__name__)
            np.savez(own + "-restored.npz", **state(program, old))
            program.train(old, STEPS + 20)
            np.savez(own + "-resumed.npz", **state(program, old))


if __name__ == "__main__":
    main(*sys.argv[1:])
