"""The other ways in which legacy code spells the names in the table."""

# fmt: off
#: Long spellings, as regular expressions on the start of a name, and the short ones that the rows use.
SPELLINGS = (
    (r"(compat\.v1\.)*compat\.v1", ""),
    (r"contrib\.slim\.python\.slim(\.data(?=\.)|(?=\.queues))", "contrib.slim"),
    (r"contrib\.data\.python\.ops\.(readers|dataset_ops|batching|grouping|interleave_ops|shuffle_ops|error_ops|"
     r"prefetching_ops|scan_ops|enumerate_ops|resampling|sliding|counter|unique|parsing_ops)", "contrib.data"),
    (r"contrib\.lookup\.lookup_ops", "contrib.lookup"),
    (r"contrib\.image\.python\.ops\.(distort_)?image_ops", "contrib.image"),
    (r"contrib\.training\.python\.training\.(bucket_ops|hparam)", "contrib.training"),
    (r"contrib\.framework\.python\.ops(?=\.audio_ops)", "contrib.framework"),
    (r"contrib\.rnn\.python\.ops\.(core_rnn|(core_)?rnn_cell_impl)", "contrib.rnn"),
    (r"contrib\.tpu\.python\.tpu(\.(tpu|tpu_config|tpu_estimator|tpu_optimizer|bfloat16))?", "contrib.tpu"),
    (r"contrib\.tpu\.python\.ops\.tpu_ops", "contrib.tpu"),
    (r"contrib\.estimator\.python\.estimator\.(early_stopping|hooks)", "contrib.estimator"),
    (r"contrib\.summary\.summary(_ops)?", "contrib.summary"),
    (r"contrib\.distribute\.python\.(mirrored|one_device)_strategy", "contrib.distribute"),
    (r"contrib\.cluster_resolver\.python\.training(\.(\w+_)?cluster_resolver)?", "contrib.cluster_resolver"),
    (r"contrib\.lite\.python\.(lite|interpreter)", "contrib.lite"),
    (r"contrib\.keras(\.(api|python)(\.keras)?)?", "keras"),
    (r"contrib\.learn\.python\.learn(?=\.(datasets|preprocessing|ModeKeys)\b)", "contrib.learn"),
    (r"contrib\.learn(\.python\.learn)?(\.(io|learn_io)(\.graph_io)?)?(?=\.read_\w*batch\w*$)", "contrib.learn"),
    (r"contrib\.learn\.preprocessing\.(text|categorical_vocabulary)", "contrib.learn.preprocessing"),
    (r"contrib\.eager\.python\.tfe", "contrib.eager"),
    (r"python\.estimator\.estimator_lib", "estimator"),
)

#: Modules of tensorflow.python, and the public module in which the table lists their names.
PRIVATE_HOMES = {
    "python.ops.image_ops": "image.", "python.ops.image_ops_impl": "image.", "python.ops.gen_image_ops": "image.",
    "python.ops.array_ops": "", "python.ops.math_ops": "", "python.ops.io_ops": "", "python.ops.data_flow_ops": "",
    "python.ops.parsing_ops": "", "python.ops.string_ops": "", "python.ops.script_ops": "",
    "python.ops.variable_scope": "",
    "python.client.session": "", "python.framework.random_seed": "", "python.platform.gfile": "gfile.",
    "python.training.input": "train.", "python.training.training": "train.", "python.training.supervisor": "train.",
    "python.training.queue_runner": "train.", "python.training.queue_runner_impl": "train.",
    "python.training.monitored_session": "train.", "python.data": "data.", "python.data.ops.dataset_ops": "data.",
    "python.data.ops.readers": "data.", "python.data.ops.iterator_ops": "data.",
}
# fmt: on
