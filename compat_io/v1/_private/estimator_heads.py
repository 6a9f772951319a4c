"""tensorflow-estimator's private builders of TF1's heads. Importing this imports that package."""

import importlib

from compat_io._types import Symbol

_heads = importlib.import_module("tensorflow_estimator.python.estimator.canned.head")

multi_class: Symbol = _heads._multi_class_head_with_softmax_cross_entropy_loss
binary: Symbol = _heads._binary_logistic_head_with_sigmoid_cross_entropy_loss
regression: Symbol = _heads._regression_head
#: Passes labels on, and raises if one is below 0 or above ``n_classes - 1``.
checked_labels: Symbol = _heads._assert_range
