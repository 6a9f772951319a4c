"""What NumPy has removed since 1.18, the last that TensorFlow 1.15 runs on. This module does not import NumPy."""

from typing import Dict

from compat_io.revived.kinds import Constant, Later, Moved, Names, Ours, moved

_RENAMED = moved(
    inf="Inf Infinity infty PINF",
    nan="NaN NAN",
    bool_="bool8",
    intp="int0",
    uintp="uint0",
    float64="float_",
    longdouble="longfloat",
    complex64="singlecomplex",
    complex128="complex_ cfloat",
    clongdouble="longcomplex clongfloat",
    bytes_="string_ bytes0",
    str_="unicode_ str0",
    object_="object0",
    void="void0",
    sctypeDict="typeDict",
    prod="product",
    cumprod="cumproduct",
    all="alltrue",
    any="sometrue",
    round="round_",
    asmatrix="mat",
    vstack="row_stack",
    trapezoid="trapz",
)
_EXCEPTIONS = "AxisError ComplexWarning ModuleDeprecationWarning RankWarning TooHardError VisibleDeprecationWarning"

#: ``from numpy import *`` never gave these.
NOT_STARRED: Names = {
    **{kind.__name__: Constant(kind, f"`{kind.__name__}`") for kind in (bool, int, float, complex, str, object)},
    "long": Constant(int, "`int`"),
    "unicode": Constant(str, "`str`"),
    "sys": Moved("sys"),
    "warnings": Moved("warnings"),
}
#: NumPy 2's ``from numpy import *`` hides these built-ins, so that ``max(-1, 0)`` is -1: the 0 is taken for an axis.
NEWLY_STARRED = ("abs", "bool", "max", "min", "pow", "round")

_TOP: Names = {
    **NOT_STARRED,
    **{old: Moved("numpy." + new) for old, new in _RENAMED.items()},
    **{name: Moved("numpy.exceptions." + name) for name in _EXCEPTIONS.split()},
    **{name: Moved("numpy.lib." + name) for name in ("add_docstring", "add_newdoc", "tracemalloc_domain")},
    "DataSource": Moved("numpy.lib.npyio.DataSource"),
    "byte_bounds": Moved("numpy.lib.array_utils.byte_bounds"),
    "math": Moved("math"),
    "safe_eval": Later("ast.literal_eval"),
    "NINF": Constant(float("-inf"), "`-numpy.inf`"),
    "NZERO": Constant(-0.0, "`-0.0`"),
    "PZERO": Constant(0.0, "`0.0`"),
    "alen": Ours("arrays", "`len`"),
    "asfarray": Ours("arrays", "`numpy.asarray(a, float)`"),
    "asscalar": Ours("arrays", "`a.item()`"),
    "cast": Ours("arrays", "`numpy.array(a, dtype)`"),
    "fastCopyAndTranspose": Ours("arrays", "`a.T.copy()`", "transposed_copy"),
    "in1d": Ours("arrays", "`numpy.isin(a, b).ravel()`"),
    "issctype": Ours("arrays", "`issubclass(kind, numpy.generic)`"),
    "issubclass_": Ours("arrays", "`issubclass`"),
    "issubsctype": Ours("arrays", "`numpy.issubdtype`"),
    "msort": Ours("arrays", "`numpy.sort(a, axis=0)`"),
    "nbytes": Ours("arrays", "`numpy.dtype(kind).itemsize`"),
    "obj2sctype": Ours("arrays", "`numpy.dtype(kind).type`"),
    "sctype2char": Ours("arrays", "`numpy.dtype(kind).char`"),
    "sctypes": Ours("arrays", "a list of the types that you mean"),
}

#: The modules of ``numpy.lib``, each with the functions that it and ``numpy.lib`` had, and now only ``numpy`` has.
_LIB = {
    "arraypad": "pad",
    "arraysetops": "ediff1d in1d intersect1d isin setdiff1d setxor1d union1d unique",
    "function_base": """angle append asarray_chkfinite average bartlett bincount blackman copy corrcoef cov delete diff
        digitize extract flip gradient hamming hanning i0 insert interp iterable kaiser median meshgrid msort percentile
        piecewise place quantile rot90 select sinc sort_complex trapz trim_zeros unwrap vectorize""",
    "histograms": "histogram histogram_bin_edges histogramdd",
    "index_tricks": """c_ diag_indices diag_indices_from fill_diagonal index_exp ix_ mgrid ndenumerate ndindex ogrid r_
        ravel_multi_index s_ unravel_index""",
    "nanfunctions": """nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian nanmin nanpercentile nanprod
        nanquantile nanstd nansum nanvar""",
    "npyio": "DataSource fromregex genfromtxt load loadtxt packbits save savetxt savez savez_compressed unpackbits",
    "polynomial": "RankWarning poly poly1d polyadd polyder polydiv polyfit polyint polymul polysub polyval roots",
    "shape_base": """apply_along_axis apply_over_axes array_split column_stack dsplit dstack expand_dims hsplit kron
        put_along_axis row_stack split take_along_axis tile vsplit""",
    "stride_tricks": "broadcast_arrays broadcast_to",
    "twodim_base": """diag diagflat eye fliplr flipud histogram2d mask_indices tri tril tril_indices tril_indices_from
        triu triu_indices triu_indices_from vander""",
    "type_check": """asfarray asscalar common_type imag iscomplex iscomplexobj isreal isrealobj mintypecode nan_to_num
        real real_if_close typename""",
    "ufunclike": "fix isneginf isposinf",
    "utils": "byte_bounds get_include info issubclass_ issubdtype issubsctype safe_eval",
}


def _from_top(names: str) -> Names:
    return {name: _TOP.get(name, Moved("numpy." + name)) for name in names.split()}


NAMES: Dict[str, Names] = {
    "numpy": _TOP,
    "numpy.lib": _from_top(" ".join([*_LIB.values(), "emath math"])),
    **{"numpy.lib." + module: _from_top(names) for module, names in _LIB.items()},
}
MISSING_MODULES = ["numpy.lib." + module for module in _LIB if module not in ("npyio", "stride_tricks")]

_GONE = {
    "fv ipmt irr mirr nper npv pmt ppmt pv rate": "the package numpy-financial",
    "mafromtxt ndfromtxt recfromcsv recfromtxt": "`numpy.genfromtxt`",
    "loads": "`pickle.loads`",
    "chararray": "`numpy.char.chararray`",
    "compare_chararrays": "`numpy.char.compare_chararrays`",
    "format_parser": "`numpy.rec.format_parser`",
    "find_common_type": "`numpy.result_type`",
    "maximum_sctype sctypeNA typeNA": "the dtype that you mean",
    "MachAr": "`numpy.finfo`",
    "deprecate deprecate_with_doc": "`warnings.warn`",
    "disp": "`print`",
    "source": "`inspect.getsource`",
    "lookfor": "`help`",
    "who": "`locals()`",
    "set_string_function": "`numpy.set_printoptions`",
    "set_numeric_ops get_array_wrap": "a subclass with `__array_ufunc__`",
    "int_asbuffer": "`ctypes.string_at`",
    "add_newdoc_ufunc": "a docstring on a function that wraps the ufunc",
    "Tester": "pytest",
    "compat": "Python 3's own `bytes`, `str` and `os.fspath`",
    "dual": "`numpy.linalg` and `numpy.fft`",
    "CLIP RAISE WRAP": 'the strings "clip", "raise" and "wrap"',
    """geterrobj seterrobj ERR_CALL ERR_DEFAULT ERR_IGNORE ERR_LOG ERR_PRINT ERR_RAISE ERR_WARN FLOATING_POINT_SUPPORT
        FPE_DIVIDEBYZERO FPE_INVALID FPE_OVERFLOW FPE_UNDERFLOW SHIFT_DIVIDEBYZERO SHIFT_INVALID SHIFT_OVERFLOW
        SHIFT_UNDERFLOW UFUNC_PYVALS_NAME""": "`numpy.errstate`",
    "BUFSIZE UFUNC_BUFSIZE_DEFAULT": "`numpy.getbufsize()`",
    "ALLOW_THREADS MAXDIMS MAY_SHARE_BOUNDS MAY_SHARE_EXACT": "the number that NumPy 1 prints for it",
}
#: What is not brought back, with the edit to make.
GONE = {"numpy." + name: use for names, use in _GONE.items() for name in names.split()}
