"""The rest of the top of tf: casts, constants, and what builds or runs a graph without computing."""

import numpy as np

from tests.sweep.arithmetic import computes, rows
from tests.sweep.table import call, excuse, fed, program

DTYPES = (
    "bfloat16,bool,complex128,complex64,double,float16,float32,float64,half,int16,int32,int64,int8,qint16,qint32,"
    "qint8,quint16,quint8,resource,string,uint16,uint32,uint64,uint8,variant"
)

computes(
    "dtypes.cast",
    call(rows(11), "float16"),
    *(call(rows(11), kind) for kind in ("bool", "int32", "int64", "uint8")),
    call(fed([-1, 0, 300, 2**24 + 1]), "float32"),
    call(fed([-1, 0, 300]), "uint8"),
)
computes("py_func numpy_function", call(rows(11)), through=lambda f, tf, x: f(np.negative, [x], x.dtype))
computes("get_static_value", call([1.5, 2]), through=lambda f, tf, x: f(tf.constant(x)))


@program(f"{{{DTYPES}}} dtypes.{{{DTYPES}}} newaxis")
def _(tf, run):
    return [getattr(home, name) for home in (tf, tf.dtypes) for name in DTYPES.split(",")], tf.newaxis


excuse(
    "Graph Session InteractiveSession Operation Tensor IndexedSlices RaggedTensor TensorShape Dimension Module "
    "placeholder control_dependencies group no_op name_scope variable_scope op_scope variable_op_scope VariableScope "
    "init_scope container device colocate_with DeviceSpec make_template wrap_function import_graph_def "
    "get_default_{graph,session} reset_default_graph get_variable_scope variable_creator_scope CriticalSection "
    "{get,delete}_session_tensor get_session_handle NoGradient RegisterGradient register_tensor_conversion_function "
    "{IndexedSlices,RaggedTensor,SparseTensor,TensorArray,Tensor}Spec dimension_{at_index,value} is_tensor "
    "broadcast_static_shape make_{ndarray,tensor_proto} no_regularizer nondifferentiable_batch_function "
    "dtypes.{DType,as_dtype}",
    "it builds, describes or runs a graph, and does no arithmetic of its own",
)
excuse(
    "add_to_collection{,s} get_collection{,_ref} {all,global,local,model,moving_average,trainable}_variables "
    "initialize_{all_,local_,}variables initializers.{global_,local_,}variables is_variable_initialized count_up_to "
    "{assert_variables_initialized,report_uninitialized_variables,create_partitioned_variables} "
    "{min_max_variable,variable_axis_size}_partitioner",
    "it lists, starts, counts with or divides up variables, and does no arithmetic on floats",
)
excuse("ConditionalAccumulator{,Base}", "it gathers the gradients of several machines; it is untested")
excuse(
    "AttrValue ConfigProto Event GPUOptions GraphDef GraphOptions HistogramProto LogMessage MetaGraphDef NameAttrList "
    "NodeDef OptimizerOptions RunMetadata RunOptions SessionLog Summary SummaryMetadata TensorInfo",
    "it is a protocol buffer",
)
excuse(
    "AUTO_REUSE AggregationMethod GraphKeys UnconnectedGradients Variable{Aggregation,Synchronization} OpError "
    "losses.Reduction {,dtypes.}QUANTIZED_DTYPES",
    "it names a choice or an error, and computes nothing",
)
excuse(
    "{COMPILER_,GIT_,GRAPH_DEF_,}VERSION GRAPH_DEF_VERSION_MIN_{CONSUMER,PRODUCER} CXX11_ABI_FLAG MONOLITHIC_BUILD "
    "{en,dis}able_control_flow_v2 {en,dis}able_eager_execution {en,dis}able_resource_variables get_logger timestamp "
    "{en,dis}able_tensor_equality {en,dis}able_v2_behavior {en,dis}able_v2_tensorshape executing_eagerly "
    "{control_flow_v2,resource_variables}_enabled load_{,op_,file_system_}library "
    "debugging.{get,set}_log_device_placement",
    "it reads or changes the state of the process",
)
excuse(
    "print Print add_check_numerics_ops debugging.{Assert,is_numeric_tensor} "
    "debugging.assert_{integer,proper_iterable,rank,rank_at_least,rank_in,same_float_dtype,scalar,shapes,type}",
    "it prints or checks, and changes no number",
)
