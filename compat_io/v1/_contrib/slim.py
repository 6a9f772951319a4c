"""tf-slim's image decoder calls ``control_flow_ops.case``, which later releases of TensorFlow have moved."""

from typing import Any

from tf_slim.data import tfexample_decoder

from compat_io._tf import tf, v1
from compat_io.v1._resolve import resolve


class Image(tfexample_decoder.Image):  # type: ignore[misc]
    """``slim.tfexample_decoder.Image``, on TensorFlow's public API."""

    def _decode(self, image_buffer: Any, image_format: Any) -> Any:
        def jpeg() -> Any:
            return resolve("image.decode_jpeg")(image_buffer, channels=self._channels, dct_method=self._dct_method)

        def other() -> Any:
            return resolve("image.decode_image")(image_buffer, channels=self._channels)

        image = v1.cond(
            tf.equal(image_format, "raw") | tf.equal(image_format, "RAW"),
            lambda: v1.decode_raw(image_buffer, self._dtype),
            lambda: tf.cast(v1.cond(v1.image.is_jpeg(image_buffer), jpeg, other), self._dtype),
        )
        if self._shape is not None:
            return tf.reshape(image, self._shape)
        image.set_shape([None, None, self._channels])
        return image
