"""1.4's flags, which used argparse, on top of absl's. Only absl stores the values, so both APIs see the same."""

import argparse
import functools
import sys
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence

from compat_io._tf import internals
from compat_io._types import Symbol
from compat_io.v1._private import dropin

_flags = dropin.installed("flags")
#: TensorFlow's own FLAGS, which parses the command line when a flag is first read.
_installed = _flags.FLAGS
_LIBRARIES = ("absl", "tensorflow", "tensorflow_core")
#: Whether the program has called ``_parse_flags``, and so cannot have been written for a release after 1.4.
_written_for_14 = False

_flags.disclaim_key_flags()  # or --help would list the program's flags under this module


class _Assigned(_flags.Flag):  # type: ignore[misc,name-defined]
    """A flag that the program made by assigning to it."""

    def __init__(self, name: str) -> None:
        super().__init__(_flags.ArgumentParser(), _flags.ArgumentSerializer(), name, None, "", allow_override=True)


def _own_flags() -> Dict[str, Symbol]:
    """The program's flags, without those of absl and TensorFlow, by the attribute that 1.4 gave each."""
    return {
        flag.name.replace("-", "_"): _installed[flag.name]
        for module, flags in _installed.flags_by_module_dict().items()
        if module.partition(".")[0] not in _LIBRARIES
        for flag in flags
        if flag.name in _installed
    }


def _assign(name: str, value: object) -> None:
    if name not in _installed:
        hyphenated = _own_flags().get(name)
        if hyphenated is None:
            _flags.DEFINE_flag(_Assigned(name))
        else:
            name = hyphenated.name
    setattr(_installed, name, value)


class _Values(dict):  # type: ignore[type-arg]
    """The flags' values as they are now. Writing to it sets the flag."""

    def __init__(self) -> None:
        super().__init__((name, flag.value) for name, flag in _own_flags().items())

    def __setitem__(self, name: str, value: object) -> None:
        _assign(name, value)
        super().__setitem__(name, value)

    def update(self, *args: Any, **kwargs: Any) -> None:
        for name, value in dict(*args, **kwargs).items():
            self[name] = value

    def __reduce__(self) -> Any:
        return dict, (dict(self),)  # a copy sets no flag


def _is_true(text: str) -> bool:
    return text.lower() in ("1", "t", "true")


def _parse_flags(args: Optional[Sequence[str]] = None) -> List[str]:
    """Reads the command line as argparse does, and returns the words that it does not know.

    That is not how absl reads it: ``--train False`` is false, and ``--batch 8`` may stand for ``--batch_size 8``.
    """
    global _written_for_14
    _written_for_14 = True
    defined = {name: flag for name, flag in _own_flags().items() if not isinstance(flag, _Assigned)}
    parser = argparse.ArgumentParser(argument_default=argparse.SUPPRESS)
    for name, flag in defined.items():
        option, text = "--" + flag.name, flag.help.replace("%", "%%")
        if flag.boolean:
            parser.add_argument(option, dest=name, help=text, type=_is_true, nargs="?", const=True)
            parser.add_argument("--no" + flag.name, dest=name, action="store_false")
        else:
            parser.add_argument(option, dest=name, help=text, type=flag.parser.parse)
    given, unknown = parser.parse_known_args(args)
    for flag in defined.values():
        flag.unparse()
    for name, value in vars(given).items():
        _assign(name, value)
    _installed(sys.argv[:1])  # marks them as parsed, and checks the required ones
    return unknown


#: How to read each attribute that 1.4 had.
_ATTRIBUTES: Dict[str, Callable[[], object]] = {
    "_parse_flags": lambda: _parse_flags,
    "__parsed": lambda: _installed.is_parsed(),
    # 1.15 has this one too, and its programs expect absl's Flag objects in it.
    "__flags": lambda: _Values() if _written_for_14 else getattr(_installed, "__flags"),
    "__dict__": lambda: {**vars(_installed), "__flags": _Values(), "__parsed": _installed.is_parsed()},
}


class _Flags:
    """``tf.flags.FLAGS``."""

    def __getattribute__(self, name: str) -> Any:
        if name in _ATTRIBUTES:
            return _ATTRIBUTES[name]()
        try:
            return getattr(_installed, name)
        except AttributeError:
            hyphenated = _own_flags().get(name)
            if hyphenated is None:
                raise
            return hyphenated.value

    def __setattr__(self, name: str, value: object) -> None:
        _assign(name, value)

    def __delattr__(self, name: str) -> None:
        delattr(_installed, name)

    def __getitem__(self, name: str) -> Symbol:
        return _installed[name]

    def __setitem__(self, name: str, flag: Symbol) -> None:
        _installed[name] = flag

    def __call__(self, *args: Any, **kwargs: Any) -> List[str]:
        return _installed(*args, **kwargs)

    def __iter__(self) -> Iterator[str]:
        return iter(_installed)

    def __len__(self) -> int:
        return len(_installed)

    def __dir__(self) -> List[str]:
        return dir(_installed)

    def __str__(self) -> str:
        return str(_installed)


FLAGS = _Flags()


def _lenient(kind: str) -> Callable[..., Any]:
    """``tf.flags.<kind>``, taking what 1.4 took and absl refuses."""
    original = getattr(_flags, kind)

    @functools.wraps(original)
    def define(*args: Any, **kwargs: Any) -> Any:
        try:
            return original(*args, **kwargs)
        except (_flags.IllegalFlagValueError, _flags.DuplicateFlagError):
            given = {**dict(zip(("flag_name", "default_value", "docstring"), args)), **kwargs}
            if len(args) > 3 or set(given) != {"flag_name", "default_value", "docstring"}:
                raise  # not a call that 1.4 took
            name, default, text = given["flag_name"], given["default_value"], given["docstring"]
            if name in _installed:
                # absl has a log_dir of its own, which it reads only if it is asked to log to files.
                if name != "log_dir" or name in _own_flags():
                    raise
                return original(name, default, text, allow_override=True)
            if isinstance(default, str):
                raise
        # A default of another type, as in DEFINE_integer("size", np.inf, ...), stays as it is.
        holder = original(name, None, text)
        _installed[name].default = _installed[name].value = default
        return holder

    define.__module__, define.__name__, define.__qualname__ = __name__, kind, kind
    return internals.no_autograph(define)


DEFINE_string = _lenient("DEFINE_string")
DEFINE_integer = _lenient("DEFINE_integer")
DEFINE_float = _lenient("DEFINE_float")
DEFINE_bool = DEFINE_boolean = _lenient("DEFINE_boolean")


def run(main: Optional[Callable[[List[str]], Any]] = None, argv: Optional[List[str]] = None) -> None:
    """``tf.app.run``. It reads the command line again, and must read it as the program's first parse did."""
    if not _written_for_14:
        dropin.installed("app.run")(main, argv)
        return
    unknown = _parse_flags(argv[1:] if argv else None)
    sys.exit((main or sys.modules["__main__"].main)(sys.argv[:1] + unknown))
