"""The parts of tf.contrib that no published package has kept."""
