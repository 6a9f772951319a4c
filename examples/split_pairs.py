"""A column of "0,1" strings as two numeric columns."""

import tensorflow as tf

import compat_io as cio

v1 = getattr(tf.compat, "v1", tf)
rows = ['a,"0,1"', 'b,"1,0"']

# The column has to be read as text: its record default is "", not 0.0.
_, pairs = v1.decode_csv(rows, record_defaults=[[""], [""]])
first, second = cio.split_columns(pairs, ",", [tf.float32, tf.float32])

print(*(column.tolist() for column in cio.evaluate((first, second))))
