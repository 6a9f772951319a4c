"""The rows for what 1.4 or 1.12 had and 1.15 lacks, and for the private modules that programs of that time imported."""

from compat_io.legacy_names.row import NOT_COVERED, Computed, Ours, Row, Under

_FLAGS = "{FLAGS,DEFINE_string,DEFINE_integer,DEFINE_float,DEFINE_bool,DEFINE_boolean}"
_POOL = "{PrivateThreadPool,override_threadpool}"

# fmt: off
ROWS = (
    Row(f"flags.{_FLAGS} app.flags.{_FLAGS} python.platform.flags.{_FLAGS} python.platform.app.flags.{_FLAGS} "
        "app.run python.platform.app.run", why="with 1.4's idioms, such as `FLAGS._parse_flags()`",
        mend=Ours("_older.flags"), when="absl_flags"),
    Row("contrib.lookup.{index_table_from_file,index_table_from_tensor,index_to_string_table_from_file,"
        "index_to_string_table_from_tensor,string_to_index_table_from_file,string_to_index_table_from_tensor}",
        why="the table has `init` and `table_ref`, as up to 1.12", use="`tf.lookup`",
        mend=Computed("_older.tables", "table_function"), when="core_lookup_tables"),
    Row("contrib.lookup.{HashTable,IdTableWithHashBuckets}", why="has `table_ref`, as up to 1.12", use="`tf.lookup`",
        mend=Computed("_older.tables", "table_class"), when="core_lookup_tables"),
    Row("contrib.lookup.MutableHashTable", why="takes `shared_name=`, as up to 1.12", use="`tf.lookup`",
        mend=Ours("_older.tables"), when="core_lookup_tables"),
    Row("contrib.stateless.{stateless_random_uniform,stateless_random_normal,stateless_truncated_normal}",
        why="the third argument may be the dtype, as up to 1.12", use="`tf.random`",
        mend=Computed("_older.stateless", "draw"), when="core_stateless"),
    Row(f"contrib.data.python.ops.threadpool.{_POOL} python.data.experimental.ops.threadpool.{_POOL}",
        why="on TF2 the threads serve the whole pipeline", use="`tf.data.Options().threading`",
        fallback=[Ours("_contrib.threadpool")]),
    Row("contrib.data.python.ops.{sloppy_ops,get_single_element,iterator_ops,random_ops,writers}.*",
        use="`tf.data.experimental`", fallback=[Under("contrib.data")]),
    Row("python.framework.ops.RegisterShape "
        "python.framework.common_shapes.{call_cpp_shape_fn,scalar_shape,unchanged_shape,unknown_shape}",
        why="a shape function in Python is taken and never called, as on 1.15", fallback=[Ours("_older.shapes")]),
    Row("data.experimental.set_stats_aggregator contrib.data.set_stats_aggregator contrib.data.python.ops.stats_ops.*",
        NOT_COVERED, "later releases have no statistics of datasets", "the TensorFlow profiler"),
    Row("contrib.training.{enqueue_in_queue_dataset,prepend_from_queue_and_padded_batch_dataset}", NOT_COVERED,
        "its kernel went before 1.15", "`Dataset.from_generator` over a `queue.Queue`, then `padded_batch`"),
)
# fmt: on
