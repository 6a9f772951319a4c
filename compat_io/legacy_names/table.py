"""The legacy names: the rows of ``inputs`` and of ``models``. A name with no row is ``tf.compat.v1``'s own."""

from compat_io.legacy_names.inputs import ROWS as INPUT_ROWS
from compat_io.legacy_names.models import ROWS as MODEL_ROWS

ROWS = (*INPUT_ROWS, *MODEL_ROWS)
