"""What SciPy has removed since 1.2. This module does not import SciPy."""

from typing import Dict

from compat_io.revived.kinds import Later, Moved, Names, Ours

_STRETCH = "; an array that is not uint8 was first stretched to 0..255"
_READ = "`numpy.array(PIL.Image.open(path))`, with `.convert(mode)` for a mode or a palette"
_IMAGES: Names = {
    "imread": Ours("images", _READ),
    "imresize": Ours("images", "`PIL.Image.fromarray(a).resize((width, height), PIL.Image.BILINEAR)`" + _STRETCH),
    "imsave": Ours("images", "`PIL.Image.fromarray(a).save(path)`" + _STRETCH),
    "imrotate": Ours("images", "`PIL.Image.fromarray(a).rotate(angle, PIL.Image.BILINEAR)`" + _STRETCH),
    "imfilter": Ours("images", "`PIL.Image.fromarray(a).filter(...)`" + _STRETCH),
    "toimage": Ours("images", "`PIL.Image.fromarray`" + _STRETCH),
    "fromimage": Ours("images", "`numpy.array(image)`"),
    "bytescale": Ours("images", "`((a - a.min()) * (255 / numpy.ptp(a)) + 0.5).astype('uint8')`"),
}
#: ``scipy`` used to hold all of NumPy. These are the common names.
_NUMPYS = """absolute amax amin append arange arctan arctan2 argmax argmin argsort around array asarray ceil clip
    concatenate cos cumsum diag diff dot e empty exp eye float32 float64 floor histogram hstack identity inf int32 int64
    interp isinf isnan linspace matrix maximum mean median meshgrid minimum nan ndarray newaxis ones ones_like outer pi
    polyfit polyval prod random real reshape shape sign sin sort square squeeze std sum tan tanh tile transpose uint8
    unique var vstack where zeros zeros_like"""
_WINDOWS = """barthann bartlett blackman blackmanharris bohman boxcar chebwin cosine exponential flattop gaussian
    general_gaussian hamming hann kaiser nuttall parzen triang tukey"""
_LINALG = "scipy.sparse.linalg"


def _from(module: str, names: str) -> Names:
    return {name: Moved(f"{module}.{name}") for name in names.split()}


_ARPACK = _from(_LINALG, "ArpackError ArpackNoConvergence eigs eigsh")
_SOLVERS = {
    _LINALG + ".eigen.arpack": _ARPACK,
    _LINALG + ".eigen.arpack.arpack": _ARPACK,
    _LINALG + ".dsolve.linsolve": _from(_LINALG, "factorized spilu splu spsolve spsolve_triangular use_solver"),
    _LINALG + ".isolve.iterative": _from(_LINALG, "bicg bicgstab cg cgs gmres qmr"),
}

NAMES: Dict[str, Names] = {
    "scipy": {
        **_from("numpy", _NUMPYS),
        **_from("numpy.lib.scimath", "arccos arcsin arctanh log log2 log10 logn power sqrt"),  # sqrt(-1) is 1j
        **_from("numpy.random", "rand randn"),
        "ifft": Later("numpy.fft.ifft"),
    },
    "scipy.integrate": {
        "trapz": Moved("scipy.integrate.trapezoid"),
        "cumtrapz": Moved("scipy.integrate.cumulative_trapezoid"),
    },
    "scipy.linalg": _from("numpy", "kron tri tril triu"),
    "scipy.misc": {
        **_IMAGES,
        **{name: Later("scipy.special." + name) for name in ("comb", "factorial", "logsumexp")},
    },
    "scipy.misc.pilutil": _IMAGES,
    "scipy.ndimage": {"imread": Ours("images", _READ, "ndimage_imread")},
    "scipy.signal": {**_from("scipy.signal.windows", _WINDOWS), "hanning": Moved("scipy.signal.windows.hann")},
    "scipy.sparse": {"spmatrix.A": Ours("arrays", "`toarray()`", "dense")},
    **{f"{_LINALG}.{package}": {} for package in ("eigen", "dsolve", "isolve")},
    **_SOLVERS,
}
MISSING_MODULES = {"scipy.misc.pilutil": "Pillow", **dict.fromkeys(_SOLVERS, f"`{_LINALG}`")}
#: What ``scipy`` has today. Any other name there was NumPy's.
PARTS = """LowLevelCallable cluster constants datasets differentiate fft fftpack integrate interpolate io linalg misc
    ndimage odr optimize show_config signal sparse spatial special stats test version"""

#: What is not brought back, with the edit to make.
GONE = {
    "scipy.misc.imshow": "`matplotlib.pyplot.imshow`",
    **{"scipy.misc." + name: f"`scipy.datasets.{name}`" for name in ("ascent", "electrocardiogram", "face")},
    **{"scipy.misc." + name: f"`scipy.special.{name}`" for name in ("factorial2", "factorialk")},
    "scipy.misc.derivative": "`scipy.differentiate.derivative`",
    "scipy.misc.central_diff_weights": "`scipy.differentiate.derivative`",
    "scipy.misc.pade": "`scipy.interpolate.pade`",
    "scipy.integrate.simps": "`scipy.integrate.simpson`, which gives another result for an even number of points",
    "scipy.integrate.romberg": "`scipy.integrate.quad`",
    "scipy.integrate.quadrature": "`scipy.integrate.quad`",
    "scipy.interpolate.interp2d": "`scipy.interpolate.RectBivariateSpline`",
    "scipy.interpolate.spline": "`scipy.interpolate.make_interp_spline`",
    "scipy.linalg.pinv2": "`scipy.linalg.pinv`",
    **{"scipy.signal." + name: "the package PyWavelets" for name in ("cwt", "daub", "morlet", "morlet2", "ricker")},
    "scipy.spatial.distance.wminkowski": "`scipy.spatial.distance.minkowski(u, v, p, w ** p)`",
    "scipy.special.sph_harm": "`scipy.special.sph_harm_y`, which takes its arguments in another order",
    "scipy.stats.binom_test": "`scipy.stats.binomtest(...).pvalue`",
    "scipy.stats.itemfreq": "`numpy.unique(a, return_counts=True)`",
    "scipy.stats.median_absolute_deviation": "`scipy.stats.median_abs_deviation(a, scale=1 / 1.4826)`",
    f"{_LINALG}.eigen.lobpcg.lobpcg": f"`{_LINALG}.lobpcg`",
    **{f"{_LINALG}.isolve.{name}.{name}": f"`{_LINALG}.{name}`" for name in ("lgmres", "lsmr", "lsqr", "minres")},
}
