"""The rows for what comes from tensorflow-estimator: tf.estimator, and contrib's estimator and tpu."""

from compat_io._packages import ESTIMATOR
from compat_io.legacy_names.row import NOT_COVERED, Alias, Computed, Imported, Ours, Row, Source, Under

_FROM_ESTIMATOR = "comes from tensorflow-estimator on TensorFlow 2.16 and later"
_UNTESTED = "untested: the drop-in passes on tensorflow-estimator's, if it has one"
_PACKAGE = "tensorflow_estimator.python.estimator"
_STOPPING = ("InMemoryEvaluatorHook,make_early_stopping_hook,make_stop_at_checkpoint_step_hook,stop_if_higher_hook,"
             "stop_if_lower_hook,stop_if_no_decrease_hook,stop_if_no_increase_hook")  # fmt: skip
_BUILDERS = "build_raw_supervised_input_receiver_fn,call_logit_fn,dnn_logit_fn_builder,linear_logit_fn_builder"


def _works(names: str, *fallback: Source, use: str = "") -> Row:
    return Row(names, why=_FROM_ESTIMATOR, use=use, needs=ESTIMATOR, fallback=fallback)


# fmt: off
ROWS = (
    # tf.estimator. The row for `estimator.*` is the source of them all.
    Row("estimator.ModeKeys python.estimator.model_fn.ModeKeys", fallback=[Ours("_contrib.constants", "ModeKeys")]),
    _works("estimator.{Estimator,EstimatorSpec,RunConfig,TrainSpec,EvalSpec,train_and_evaluate,WarmStartSettings,"
           "VocabInfo,add_metrics,classifier_parse_example_spec,regressor_parse_example_spec} "
           "estimator.inputs.numpy_input_fn"),
    _works("estimator.{Exporter,BestExporter,FinalExporter,LatestExporter} estimator.export.{ExportOutput,"
           "ClassificationOutput,PredictOutput,RegressionOutput,ServingInputReceiver,TensorServingInputReceiver,"
           "build_parsing_serving_input_receiver_fn,build_raw_serving_input_receiver_fn}"),
    _works("estimator.{CheckpointSaverHook,CheckpointSaverListener,FeedFnHook,FinalOpsHook,GlobalStepWaiterHook,"
           "LoggingTensorHook,NanLossDuringTrainingError,NanTensorHook,ProfilerHook,SecondOrStepTimer,SessionRunArgs,"
           "SessionRunContext,SessionRunHook,SessionRunValues,StepCounterHook,StopAtStepHook,SummarySaverHook}"),
    _works("estimator.{Baseline,DNN,DNNLinearCombined,Linear}Classifier "
           "estimator.{Baseline,DNN,DNNLinearCombined,Linear}Regressor "
           "estimator.{Baseline,DNN,DNNLinearCombined,Linear}Estimator "
           "estimator.{,BinaryClass,LogisticRegression,Multi,MultiClass,MultiLabel,PoissonRegression,Regression}Head"),
    _works("estimator.experimental.{KMeans,LinearSDCA," + _STOPPING + "," + _BUILDERS + "}"),
    Row("keras.estimator.model_to_estimator", why=_FROM_ESTIMATOR, needs=ESTIMATOR, when="keras_3",
        mend=Computed("_contrib.estimator", "in_keras")),
    Row("estimator.BoostedTrees{Classifier,Estimator,Regressor} python.estimator.canned.boosted_trees.* "
        "contrib.estimator.boosted_trees_{classifier,regressor}_train_in_memory", NOT_COVERED,
        "TensorFlow removed the kernels of boosted trees after 2.8", "TensorFlow Decision Forests"),
    Row("estimator.*", NOT_COVERED, _UNTESTED, "the names of `tf.estimator` that are listed as working",
        needs=ESTIMATOR, fallback=[Imported(_PACKAGE + ".api._v1.estimator")]),

    # tensorflow.python.estimator. Importing model_fn for its ModeKeys takes no package.
    _works("python.estimator.model_fn.EstimatorSpec"),
    Row("python.estimator.model_fn.*", NOT_COVERED, _UNTESTED, "`tf.estimator`", needs=ESTIMATOR,
        fallback=[Imported(_PACKAGE + ".model_fn")]),
    _works("python.estimator.keras.model_to_estimator", Alias("keras.estimator.model_to_estimator")),
    Row("python.estimator.*", why="private: the module of the same name in tensorflow-estimator", needs=ESTIMATOR,
        fallback=[Imported(_PACKAGE)]),

    # tf.contrib.estimator
    _works("contrib.estimator.{add_metrics,BaselineEstimator,DNNEstimator,DNNLinearCombinedEstimator,LinearEstimator}",
           Under("estimator"), use="`tf.estimator`"),
    _works("contrib.estimator.{" + _STOPPING + "," + _BUILDERS + "}", Under("estimator.experimental"),
           use="`tf.estimator.experimental`"),
    Row("contrib.estimator.read_eval_metrics", NOT_COVERED, _UNTESTED, "`tf.train.summary_iterator`", needs=ESTIMATOR,
        fallback=[Imported(_PACKAGE + ".early_stopping")]),
    _works("contrib.estimator.SavedModelEstimator", Imported(_PACKAGE + ".canned.saved_model_estimator")),
    _works("contrib.estimator.build_supervised_input_receiver_fn_from_input_fn", Imported(_PACKAGE + ".export.export")),
    _works("contrib.estimator.{binary_classification,logistic_regression,multi_class,poisson_regression,"
           "regression}_head contrib.estimator.{forward_features,export_all_saved_models,export_saved_model_for_mode}",
           Ours("_contrib.estimator")),
    Row("contrib.estimator.clip_gradients_by_norm", fallback=[Ours("_contrib.estimator_clipping")]),
    Row("contrib.estimator.{multi_head,multi_label_head}", NOT_COVERED, "its successor takes other arguments",
        "`tf.estimator.MultiHead` or `tf.estimator.MultiLabelHead`"),
    Row("contrib.estimator.{replicate_model_fn,TowerOptimizer}", NOT_COVERED, "tensorflow-estimator lacks it",
        "the plain model function and optimiser, with `RunConfig(train_distribute=tf.distribute.MirroredStrategy())`"),
    Row("contrib.estimator.*", NOT_COVERED, "tensorflow-estimator lacks it", "`tf.estimator`"),

    # tf.contrib.tpu
    Row("estimator.tpu.{TPUEstimator,TPUEstimatorSpec,RunConfig,TPUConfig,InputPipelineConfig}",
        why="with `use_tpu=False`; " + _FROM_ESTIMATOR, needs=ESTIMATOR),
    Row("contrib.tpu.{TPUEstimator,TPUEstimatorSpec,RunConfig,TPUConfig,InputPipelineConfig}",
        why="with `use_tpu=False`; " + _FROM_ESTIMATOR, use="`tf.estimator.tpu`", needs=ESTIMATOR,
        fallback=[Under("estimator.tpu")]),
    Row("contrib.tpu.bfloat16_scope", use="`tf.tpu`", fallback=[Under("tpu")]),
    Row("contrib.tpu.*", NOT_COVERED, "it is for a real TPU", "`TPUEstimator` with `use_tpu=False`",
        fallback=[Under("tpu"), Imported("tensorflow.python.tpu")]),
)
# fmt: on
