"""The legacy names: the rows of each part of the table. A name with no row is ``tf.compat.v1``'s own."""

from compat_io.legacy_names.inputs import ROWS as INPUTS
from compat_io.legacy_names.loaders import ROWS as LOADERS
from compat_io.legacy_names.media import ROWS as MEDIA
from compat_io.legacy_names.models import ROWS as MODELS
from compat_io.legacy_names.moved import ROWS as MOVED
from compat_io.legacy_names.numbers import ROWS as NUMBERS
from compat_io.legacy_names.older import ROWS as OLDER

ROWS = (*INPUTS, *OLDER, *MEDIA, *LOADERS, *NUMBERS, *MOVED, *MODELS)
