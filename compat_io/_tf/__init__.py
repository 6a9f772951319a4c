"""The only package that knows which TensorFlow release is installed.

``release`` holds the version and the table of capabilities, ``names`` one spelling for what moved,
``backports`` what old releases lack, ``op_count`` the number that 1.15 seeded an op with, and ``internals`` the private
names that several packages share. A private name that only one package needs is in that package's ``_private``.
"""

from compat_io._tf.release import VERSION, has, require, tf, v1

__all__ = ["VERSION", "has", "require", "tf", "v1"]
