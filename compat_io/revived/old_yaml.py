"""``yaml.load`` with no loader, which PyYAML 6 refuses."""

from typing import Any, Callable


def load(plain: Callable[..., object], stream: object, Loader: Any = None) -> object:
    """Reads plain data, with ``!!python/tuple`` and the like. Tags that name a class or a function are an error."""
    import yaml  # type: ignore[import-untyped]

    # Those tags are the ones that PyYAML matches by prefix.
    return plain(stream, Loader or type("DataLoader", (yaml.FullLoader,), {"yaml_multi_constructors": {}}))
