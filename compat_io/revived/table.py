"""Every name that ``run`` brings back, and those that it cannot. ``scan`` reads the same table."""

from typing import Dict

from compat_io.revived import numpy_names, scipy_names
from compat_io.revived.kinds import Changed, Constant, Moved, Names, Ours

_ABSTRACT = """AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString Callable Collection Container Coroutine
    Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping MutableSequence
    MutableSet Reversible Sequence Set Sized ValuesView"""
_VERSION = Ours("old_distutils", "`packaging.version.Version`")
_FILTERS = {
    "ANTIALIAS": Constant(1, "`LANCZOS`"),
    "LINEAR": Constant(2, "`BILINEAR`"),
    "CUBIC": Constant(3, "`BICUBIC`"),
}
_BOX = "`left, top, right, bottom = {}`, and then `(right - left, bottom)`"
_FONT_BOX, _DRAWN_BOX = _BOX.format("font.getbbox(text)"), _BOX.format("draw.textbbox((0, 0), text, font)")

#: By module. A name with a dot is an attribute of a class.
NAMES: Dict[str, Names] = {
    **numpy_names.NAMES,
    **scipy_names.NAMES,
    "PIL": {"PILLOW_VERSION": Moved("PIL.__version__")},
    "PIL.Image": {**_FILTERS, "PILLOW_VERSION": Moved("PIL.__version__")},
    "PIL.ImageDraw": dict.fromkeys(("ImageDraw.textsize", "ImageDraw.multiline_textsize"), Ours("fonts", _DRAWN_BOX)),
    "PIL.ImageFont": {
        "ImageFont.getsize": Ours("fonts", _FONT_BOX, "bitmap_size"),
        "TransposedFont.getsize": Ours("fonts", _FONT_BOX, "transposed_size"),
        "FreeTypeFont.getsize": Ours("fonts", _FONT_BOX),
        "FreeTypeFont.getsize_multiline": Ours("fonts", _DRAWN_BOX),
        "FreeTypeFont.getoffset": Ours("fonts", "`font.getbbox(text)[:2]`"),
        "LAYOUT_BASIC": Constant(0, "`Layout.BASIC`"),
        "LAYOUT_RAQM": Constant(1, "`Layout.RAQM`"),
    },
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
    "numpy.random": dict.fromkeys(("choice", "permutation"), Changed((1, 24), "arrays.from_uneven", ValueError)),
    "h5py": {
        "AttributeManager.__getitem__": Changed((3,), "hdf5.read_attribute"),
        "AttributeManager.__setitem__": Changed((3,), "hdf5.write_attribute"),
        "File.__init__": Changed((3,), "hdf5.open_file"),
    },
    "PIL.ImageFont": {"load_default": Changed((10, 1), "fonts.default_font")},
    "yaml": dict.fromkeys(("load", "load_all"), Changed((6,), "old_yaml.load", TypeError)),
    "random": {
        "Random.randrange": Changed((3, 12), "old_random.randrange", TypeError),
        **{
            "Random." + name: Changed((3, 11), "old_random." + name, TypeError)
            for name in ("sample", "seed", "shuffle")
        },
    },
}
#: Modules that Python removed whole. Where one can be imported, it lacks no name.
WHOLE = ("imp", "distutils")
#: The modules that today's releases lack, with what to import instead.
MISSING_MODULES = {
    "imp": "`importlib`",
    "distutils.version": "`packaging.version`",
    "distutils.util": "`pip install setuptools`, which has a copy",
    **scipy_names.MISSING_MODULES,
    **dict.fromkeys(numpy_names.MISSING_MODULES, "`numpy`"),
}
#: The modules that legacy code gets from us if they cannot be imported.
STAND_INS = (*MISSING_MODULES, "distutils", "scipy", "scipy.misc", "scipy.ndimage")

#: What is not brought back, with the edit to make.
GONE: Dict[str, str] = {
    **numpy_names.GONE,
    **scipy_names.GONE,
    **dict.fromkeys(("PIL.VERSION", "PIL.Image.VERSION"), "`PIL.__version__`"),
    **{"PIL.Image." + name: "`image.is_animated`" for name in ("NORMAL", "SEQUENCE", "CONTAINER")},
    "PIL.Image.fromstring": "`PIL.Image.frombytes`",
    "PIL.Image.isImageType": "`isinstance(image, PIL.Image.Image)`",
    "PIL.ImageMath.eval": "`PIL.ImageMath.lambda_eval`",
    "h5py.highlevel": "`h5py`",
    **dict.fromkeys(("h5py.new_vlen", "h5py.new_enum"), "`h5py.special_dtype`"),
    **dict.fromkeys(("h5py.get_vlen", "h5py.get_enum"), "`h5py.check_dtype`"),
    **dict.fromkeys(("yaml.warnings", "yaml.YAMLLoadWarning"), "`yaml.safe_load`, which gives no warning"),
    "cgi.escape": "`html.escape(text, quote=False)`",
    "imp.find_module": "`importlib.util.find_spec`",
    "imp.load_module": "`importlib.import_module`",
    "distutils.dir_util.copy_tree": "`shutil.copytree(source, target, dirs_exist_ok=True)`",
    "distutils.dir_util.mkpath": "`os.makedirs(path, exist_ok=True)`",
    "distutils.dir_util.remove_tree": "`shutil.rmtree`",
    "distutils.file_util.copy_file": "`shutil.copy2`",
    "distutils.spawn.find_executable": "`shutil.which`",
}
