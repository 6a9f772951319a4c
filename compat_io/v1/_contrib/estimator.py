"""The parts of ``tf.contrib.estimator`` that only pass arguments on to tensorflow-estimator."""

from typing import Any, Callable, Dict, Optional, Sequence, Union

from compat_io._tf import tf, v1
from compat_io._types import Nest, Symbol, Tensor
from compat_io.v1._mends.moved import keras
from compat_io.v1._private import estimator_heads
from compat_io.v1._resolve import resolve

Function = Optional[Callable[..., Tensor]]
Words = Optional[Sequence[str]]
#: contrib's heads average the loss over a batch, where the canned estimators add it up.
_MEAN: str = v1.losses.Reduction.SUM_OVER_BATCH_SIZE


def in_keras(name: str) -> Symbol:
    """``tf.keras.estimator.<name>``. It comes through this module so that a missing package explains itself."""
    return keras("estimator." + name)


def multi_class_head(
    n_classes: int,
    weight_column: Symbol = None,
    label_vocabulary: Words = None,
    loss_reduction: str = _MEAN,
    loss_fn: Function = None,
    name: Optional[str] = None,
) -> Symbol:
    """Softmax cross entropy."""
    return estimator_heads.multi_class(n_classes, weight_column, label_vocabulary, loss_reduction, loss_fn, name)


def binary_classification_head(
    weight_column: Symbol = None,
    thresholds: Optional[Sequence[float]] = None,
    label_vocabulary: Words = None,
    loss_reduction: str = _MEAN,
    loss_fn: Function = None,
    name: Optional[str] = None,
) -> Symbol:
    """Sigmoid cross entropy."""
    return estimator_heads.binary(weight_column, thresholds, label_vocabulary, loss_reduction, loss_fn, name)


def regression_head(
    weight_column: Symbol = None,
    label_dimension: int = 1,
    loss_reduction: str = _MEAN,
    loss_fn: Function = None,
    inverse_link_fn: Function = None,
    name: Optional[str] = None,
) -> Symbol:
    """Squared error."""
    return estimator_heads.regression(weight_column, label_dimension, loss_reduction, loss_fn, inverse_link_fn, name)


def poisson_regression_head(
    weight_column: Symbol = None,
    label_dimension: int = 1,
    loss_reduction: str = _MEAN,
    compute_full_loss: bool = True,
    name: Optional[str] = None,
) -> Symbol:
    """For counts, of which the logits are the logarithm."""

    def loss(labels: Tensor, logits: Tensor) -> Tensor:
        return tf.nn.log_poisson_loss(labels, logits, compute_full_loss)

    return regression_head(weight_column, label_dimension, loss_reduction, loss, tf.exp, name)


def logistic_regression_head(
    weight_column: Symbol = None, loss_reduction: str = _MEAN, name: Optional[str] = None
) -> Symbol:
    """For labels from 0 to 1."""

    def loss(labels: Tensor, logits: Tensor) -> Tensor:
        labels = estimator_heads.checked_labels(labels, 2, "a label is not between 0 and 1")
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

    return regression_head(weight_column, 1, loss_reduction, loss, tf.sigmoid, name)


def forward_features(
    estimator: Symbol, keys: Union[str, Words] = None, sparse_default_values: Optional[Dict[str, Any]] = None
) -> Symbol:
    """``estimator``, with the features ``keys``, or all of them, among its predictions."""
    chosen = [keys] if isinstance(keys, str) else keys
    defaults = sparse_default_values or {}

    def dense(features: Nest, key: str) -> Tensor:
        if key not in features:
            raise ValueError(f"cannot forward {key!r}: the features are {sorted(features)}")
        feature = v1.convert_to_tensor_or_sparse_tensor(features[key])
        if isinstance(feature, tf.SparseTensor) != (key in defaults):
            raise ValueError(f"cannot forward {key!r}: sparse_default_values is for each sparse feature, and no other")
        return tf.sparse.to_dense(feature, defaults[key]) if key in defaults else feature

    def model_fn(features: Nest, labels: Nest, mode: str, config: Symbol) -> Symbol:
        spec = estimator.model_fn(features, labels, mode, config)
        if spec.predictions is None:
            return spec
        forwarded = {key: dense(features, key) for key in (features if chosen is None else chosen)}
        if not isinstance(spec.predictions, dict) or set(forwarded) & set(spec.predictions):
            raise ValueError(f"the predictions must be a dict that has none of {sorted(forwarded)} yet")
        spec.predictions.update(forwarded)
        for signature, output in (spec.export_outputs or {}).items():
            predicts = isinstance(output, resolve("estimator.export.PredictOutput"))
            if predicts and signature in ("predict", "serving_default"):
                output.outputs.update(forwarded)
        return spec

    return resolve("estimator.Estimator")(model_fn, estimator.model_dir, estimator.config)


def export_saved_model_for_mode(
    estimator: Symbol,
    export_dir_base: str,
    input_receiver_fn: Function,
    assets_extra: Optional[Dict[str, str]] = None,
    as_text: bool = False,
    checkpoint_path: Optional[str] = None,
    mode: str = "infer",
) -> Symbol:
    """A SavedModel with the graph of one mode."""
    return estimator.export_saved_model(
        export_dir_base, input_receiver_fn, assets_extra, as_text, checkpoint_path, mode
    )


def export_all_saved_models(
    estimator: Symbol,
    export_dir_base: str,
    input_receiver_fn_map: Dict[str, Function],
    assets_extra: Optional[Dict[str, str]] = None,
    as_text: bool = False,
    checkpoint_path: Optional[str] = None,
) -> Symbol:
    """A SavedModel with a graph for each mode in ``input_receiver_fn_map``."""
    return estimator.experimental_export_all_saved_models(
        export_dir_base, input_receiver_fn_map, assets_extra, as_text, checkpoint_path
    )
