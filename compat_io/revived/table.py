"""Every name that ``run`` brings back, and those that it cannot. ``scan`` reads the same table."""

from typing import Dict

from compat_io.revived import numpy_names
from compat_io.revived.kinds import Changed, Later, Moved, Names, Ours

_ABSTRACT = """AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString Callable Collection Container Coroutine
    Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping MutableSequence
    MutableSet Reversible Sequence Set Sized ValuesView"""
_STRETCH = "; an array that is not uint8 was first stretched to 0..255"
_READ = "`numpy.array(PIL.Image.open(path))`, with `.convert(mode)` for a mode or a palette"
_VERSION = Ours("old_distutils", "`packaging.version.Version`")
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

#: By module. A name with a dot is an attribute of a class.
NAMES: Dict[str, Names] = {
    **numpy_names.NAMES,
    "scipy": {},
    "scipy.misc": {
        **_IMAGES,
        **{name: Later("scipy.special." + name) for name in ("comb", "factorial", "logsumexp")},
    },
    "scipy.misc.pilutil": _IMAGES,
    "scipy.ndimage": {"imread": Ours("images", _READ, "ndimage_imread")},
    "h5py": {"Dataset.value": Ours("hdf5", "`dataset[()]`")},
    "collections": {name: Moved("collections.abc." + name) for name in _ABSTRACT.split()},
    "base64": {"encodestring": Moved("base64.encodebytes"), "decodestring": Moved("base64.decodebytes")},
    "configparser": {"SafeConfigParser": Moved("configparser.ConfigParser")},
    "fractions": {"gcd": Ours("standard", "`math.gcd`, which is never negative")},
    "inspect": dict.fromkeys(("getargspec", "ArgSpec"), Ours("standard", "`inspect.getfullargspec`")),
    "threading": {"Thread.isAlive": Ours("standard", "`is_alive`", "is_alive")},
    "time": {"clock": Ours("standard", "`time.process_time`, or `time.perf_counter` for the time on the wall")},
    "imp": {
        "reload": Moved("importlib.reload"),
        "new_module": Moved("types.ModuleType"),
        "load_source": Ours("standard", "`importlib.util.spec_from_file_location`"),
    },
    "distutils": {},
    "distutils.version": {"LooseVersion": _VERSION, "StrictVersion": _VERSION},
    "distutils.util": {"strtobool": Ours("old_distutils", "a test such as `text.lower() in ('1', 'true', 'yes')`")},
}
#: By library, the functions and methods that legacy code gets as they used to be.
CHANGED: Dict[str, Dict[str, Changed]] = {
    "numpy": {
        **dict.fromkeys(("array", "asarray", "asanyarray"), Changed((1, 24), "arrays.uneven", ValueError)),
        "fromstring": Changed((2, 3), "arrays.fromstring"),
    },
    "h5py": {
        "AttributeManager.__getitem__": Changed((3,), "hdf5.read_attribute"),
        "File.__init__": Changed((3,), "hdf5.open_file"),
    },
}
#: Modules that Python removed whole. Where one can be imported, it lacks no name.
WHOLE = ("imp", "distutils")
#: The modules that today's releases lack, with what to import instead.
MISSING_MODULES = {
    "imp": "`importlib`",
    "distutils.version": "`packaging.version`",
    "distutils.util": "`pip install setuptools`, which has a copy",
    "scipy.misc.pilutil": "Pillow",
    **dict.fromkeys(numpy_names.MISSING_MODULES, "`numpy`"),
}

#: What is not brought back, with the edit to make.
GONE: Dict[str, str] = {
    **numpy_names.GONE,
    "scipy.misc.imshow": "`matplotlib.pyplot.imshow`",
    **{"scipy.misc." + name: f"`scipy.datasets.{name}`" for name in ("ascent", "electrocardiogram", "face")},
    **{"scipy.misc." + name: f"`scipy.special.{name}`" for name in ("factorial2", "factorialk")},
    "scipy.misc.derivative": "`scipy.differentiate.derivative`",
    "scipy.misc.central_diff_weights": "`scipy.differentiate.derivative`",
    "scipy.misc.pade": "`scipy.interpolate.pade`",
    "cgi.escape": "`html.escape(text, quote=False)`",
    "imp.find_module": "`importlib.util.find_spec`",
    "imp.load_module": "`importlib.import_module`",
    "distutils.dir_util.copy_tree": "`shutil.copytree(source, target, dirs_exist_ok=True)`",
    "distutils.dir_util.mkpath": "`os.makedirs(path, exist_ok=True)`",
    "distutils.dir_util.remove_tree": "`shutil.rmtree`",
    "distutils.file_util.copy_file": "`shutil.copy2`",
    "distutils.spawn.find_executable": "`shutil.which`",
}
