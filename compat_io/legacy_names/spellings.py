"""The other ways in which legacy code spells the names in the table."""

# fmt: off
#: Long spellings, as regular expressions on the start of a name, and the short ones that the rows use.
SPELLINGS = (
    (r"(compat\.v1\.)*compat\.v1", ""),
    (r"contrib\.slim\.python\.slim", "contrib.slim"),
    (r"contrib\.slim\.data(?=\.)", "contrib.slim"),
    (r"contrib\.slim\.nets\.inception_v[123]", "contrib.slim.nets.inception"),
    (r"contrib\.slim(?=\.(losses|metrics)\b)", "contrib"),
    (r"contrib\.slim\.(layers|initializers|regularizers|normalization|optimizers|rev_block_lib)", "contrib.layers"),
    # 1.15's slim let out the modules that its own code imported.
    (r"contrib\.slim(?=\.((array|clip|control_flow|init|math|nn|parsing|random|resource_variable|sparse|string)_ops|"
     r"nn|variable_scope|variables)\b)", "python.ops"),
    (r"contrib\.slim(?=\.(dtypes|ops|sparse_tensor|tensor_shape)\b)", "python.framework"),
    (r"contrib\.slim(?=\.moving_averages\b)", "python.training"),
    (r"contrib\.slim(?=\.(nest|summary|train|logging)\b)", ""),
    (r"contrib\.data\.python\.ops\.(readers|dataset_ops|batching|grouping|interleave_ops|shuffle_ops|error_ops|"
     r"prefetching_ops|scan_ops|enumerate_ops|resampling|sliding|counter|unique|parsing_ops)", "contrib.data"),
    (r"contrib\.lookup\.lookup_ops", "contrib.lookup"),
    (r"contrib\.image\.python\.ops\.(distort_)?image_ops", "contrib.image"),
    (r"contrib\.training\.python\.training\.(bucket_ops|hparam)", "contrib.training"),
    (r"contrib\.training\.python\.training\.(training|evaluation)", "contrib.training"),
    (r"contrib\.framework\.python\.ops(\.arg_scope(?=\.)|\.(variables|ops|checkpoint_ops))?", "contrib.framework"),
    (r"contrib\.framework\.python\.framework(\.(checkpoint_utils|tensor_util|graph_util))?", "contrib.framework"),
    (r"contrib\.layers\.python\.layers(\.(layers|initializers|regularizers|normalization|optimizers|summaries|"
     r"rev_block_lib|feature_column|feature_column_ops|embedding_ops|encoders))?", "contrib.layers"),
    (r"contrib\.layers\.(feature_column|summaries|python\.ops\.bucketization_op)", "contrib.layers"),
    # 1.15 had these in contrib.layers and contrib.framework by their long spellings only, and in slim by a short one.
    (r"contrib\.layers(?=\.(utils|pool|bucketize|adaptive_clipping_fn|summarize_(variables|weights|biases))\b)|"
     r"contrib\.framework(?=\.arg_scope_func_key)", "contrib.slim"),
    (r"contrib\.losses\.python\.losses(\.loss_ops)?", "contrib.losses"),
    (r"contrib\.losses\.python\.metric_learning(\.metric_loss_ops)?", "contrib.losses.metric_learning"),
    (r"contrib\.metrics\.python\.(ops\.(metric_ops|histogram_ops|confusion_matrix_ops|set_ops)|"
     r"metrics(\.classification)?)", "contrib.metrics"),
    (r"contrib\.rnn\.python\.ops\.((core_)?rnn(_cell(_impl)?)?|fused_rnn_cell)", "contrib.rnn"),
    (r"contrib\.tpu\.python\.tpu(\.(tpu|tpu_config|tpu_estimator|tpu_optimizer|bfloat16))?", "contrib.tpu"),
    (r"contrib\.tpu\.python\.ops\.tpu_ops", "contrib.tpu"),
    (r"contrib\.estimator\.python\.estimator(\.(early_stopping|export|extenders|head|hooks|logit_fns|"
     r"saved_model_estimator))?", "contrib.estimator"),
    (r"contrib\.summary\.summary(_ops)?", "contrib.summary"),
    (r"contrib\.distribute\.python\.(mirrored|one_device)_strategy", "contrib.distribute"),
    (r"contrib\.cluster_resolver\.python\.training(\.(\w+_)?cluster_resolver)?", "contrib.cluster_resolver"),
    (r"contrib\.nn(?=\.conv1d_transpose$)", "nn"),
    (r"contrib\.lite\.python\.(lite|interpreter)", "contrib.lite"),
    (r"contrib\.keras(\.(api|python)\.keras)?", "keras"),
    (r"contrib\.learn\.python\.learn", "contrib.learn"),
    (r"contrib\.learn\.(io|learn_io)(\.graph_io)?", "contrib.learn"),
    (r"contrib\.learn\.estimators\.model_fn", "contrib.learn"),
    (r"contrib\.learn\.preprocessing\.(text|categorical_vocabulary)", "contrib.learn.preprocessing"),
    (r"contrib\.eager\.python\.tfe", "contrib.eager"),
    (r"python\.estimator\.estimator_lib", "estimator"),
)

#: Modules of tensorflow.python, and the public module in which the table lists their names.
PRIVATE_HOMES = {
    "python.ops.image_ops": "image.", "python.ops.image_ops_impl": "image.", "python.ops.gen_image_ops": "image.",
    "python.ops.array_ops": "", "python.ops.math_ops": "", "python.ops.io_ops": "", "python.ops.data_flow_ops": "",
    "python.ops.parsing_ops": "", "python.ops.string_ops": "", "python.ops.script_ops": "",
    "python.client.session": "", "python.framework.random_seed": "", "python.platform.gfile": "gfile.",
    "python.training.input": "train.", "python.training.training": "train.", "python.training.supervisor": "train.",
    "python.training.queue_runner": "train.", "python.training.queue_runner_impl": "train.",
    "python.training.monitored_session": "train.", "python.data": "data.", "python.data.ops.dataset_ops": "data.",
    "python.data.ops.readers": "data.", "python.data.ops.iterator_ops": "data.",
}
# fmt: on
