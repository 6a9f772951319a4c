"""Makes a script's run independent of chance and of timing, by patching TensorFlow and Python in its own process.

The patches go in as soon as TensorFlow has been imported, which may be in the middle of importing any module of
compat_io. So these modules, and those of ``capture`` that watch a script, import nothing above ``_tf`` until a
session runs.
"""
