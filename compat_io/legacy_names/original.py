"""Which modules are the *original*: TensorFlow 1.15's own Python, which ``compat-io setup`` fetches."""

#: The package that they are loaded under.
ROOT = "tensorflow._tf1"
#: Packages beside TensorFlow. The user's ``import keras`` is standalone Keras.
PACKAGES = ("keras", "keras_applications", "keras_preprocessing", "tensorflow_estimator")
#: Modules under ``tensorflow``, for which today's release has other classes or none.
MODULES = (
    "python.keras",
    "python.layers",
    "python.estimator",
    "python.ops.rnn",
    "python.ops.rnn_cell",
    "python.ops.rnn_cell_impl",
    "python.ops.rnn_cell_wrapper_impl",
    "python.ops.distributions.transformed_distribution",
)
