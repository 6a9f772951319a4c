"""``import compat_io.v1 as tf`` stands in for ``import tensorflow as tf`` of TensorFlow 1.

Names load on first use, as compat_io.legacy_names says. Every module in this folder is private, so that none hides
one of TensorFlow's.
"""

from compat_io import _imports
from compat_io.runtime import mode as _mode
from compat_io.v1 import _namespace, _original
from compat_io.v1._private import additions as _additions

_mode.start_as_tf1()
_additions.attributes()
_additions.gradient_of_abs()
_additions.keras_hooks()
_imports.before_import("tf_slim", _additions.for_tf_slim)
_imports.supply("tensorflow", _original.root)
_namespace.install()
_imports.after_import("tf_slim.layers.layers", _additions.in_tf_slim)
