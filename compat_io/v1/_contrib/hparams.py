"""tf.contrib.training.HParams, which many pipelines read their settings from."""

import json
import numbers
import re
from typing import Any, Dict, Optional, Tuple, Union

_ASSIGNMENT = re.compile(
    r"\s*(?P<name>[A-Za-z][\w.]*)(\[(?P<index>\d+)\])?\s*=\s*(\[(?P<list>[^]]*)\]|(?P<one>[^,[]*))(,|$)"
)
_BOOLEANS = {"true": True, "True": True, "1": True, "false": False, "False": False, "0": False}


class HParams:
    """Named values as attributes. Each keeps the type of its first value."""

    def __init__(self, model_structure: object = None, **kwargs: object) -> None:
        self._hparam_types: Dict[str, Tuple[type, bool]] = {}
        self._model_structure = model_structure
        for name, value in kwargs.items():
            self.add_hparam(name, value)

    def add_hparam(self, name: str, value: Any) -> None:
        if getattr(self, name, None) is not None:
            raise ValueError(f"the hyperparameter name {name!r} is taken")
        is_list = isinstance(value, (list, tuple))
        if is_list and not value:
            raise ValueError(f"the hyperparameter {name!r} cannot be an empty list")
        self._hparam_types[name] = type(value[0] if is_list else value), is_list
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        kind, is_list = self._hparam_types[name]
        if isinstance(value, list) != is_list:
            raise ValueError(f"the hyperparameter {name!r} takes {'a list' if is_list else 'one value'}, got {value!r}")
        setattr(self, name, [_as_kind(name, kind, item) for item in value] if is_list else _as_kind(name, kind, value))

    def del_hparam(self, name: str) -> None:
        if self._hparam_types.pop(name, None):
            delattr(self, name)

    def parse(self, values: str) -> "HParams":
        """Overrides from text such as ``rate=0.1,layers=[64,32],layers[0]=8``."""
        position = 0
        while values[position:].strip():
            match = _ASSIGNMENT.match(values, position)
            if match is None:
                raise ValueError(f"malformed hyperparameter value: {values[position:]!r}")
            position, name = match.end(), match["name"]
            if name not in self._hparam_types:
                raise ValueError(f"unknown hyperparameter {name!r}")
            kind, is_list = self._hparam_types[name]
            texts = [match["one"]] if match["list"] is None else match["list"].replace(",", " ").split()
            items = [_from_text(name, kind, text) for text in texts]
            if match["index"] is not None:
                changed = list(getattr(self, name))
                (changed[int(match["index"])],) = items
                items = changed
            self.set_hparam(name, items if is_list or match["list"] is not None else items[0])
        return self

    def override_from_dict(self, values_dict: Dict[str, Any]) -> "HParams":
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    set_from_map = override_from_dict

    def parse_json(self, values_json: str) -> "HParams":
        return self.override_from_dict(json.loads(values_json))

    def to_json(
        self,
        indent: Optional[Union[int, str]] = None,
        separators: Optional[Tuple[str, str]] = None,
        sort_keys: bool = False,
    ) -> str:
        plain = {name: value for name, value in self.values().items() if not callable(value)}
        return json.dumps(plain, indent=indent, separators=separators, sort_keys=sort_keys)

    def values(self) -> Dict[str, Any]:
        return {name: getattr(self, name) for name in self._hparam_types}

    def get(self, key: str, default: Any = None) -> Any:
        return getattr(self, key) if key in self._hparam_types else default

    def get_model_structure(self) -> Any:
        return self._model_structure

    def set_model_structure(self, model_structure: object) -> None:
        self._model_structure = model_structure

    def __contains__(self, key: str) -> bool:
        return key in self._hparam_types

    def __str__(self) -> str:
        return ",".join(f"{name}={value}" for name, value in sorted(self.values().items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({sorted(self.values().items())})"


def _as_kind(name: str, kind: type, value: Any) -> object:
    if type(value) is kind or kind is type(None):
        return value
    families = ((str, bytes), numbers.Integral, numbers.Number)
    if (kind is bool) != isinstance(value, bool) or any(
        issubclass(kind, f) and not isinstance(value, f) for f in families
    ):
        raise ValueError(f"the hyperparameter {name!r} is of type {kind.__name__}, got {value!r}")
    return kind(value)


def _from_text(name: str, kind: type, text: str) -> object:
    try:
        return _BOOLEANS[text.strip()] if kind is bool else kind(text)
    except (KeyError, ValueError, TypeError):
        raise ValueError(f"the hyperparameter {name!r} is of type {kind.__name__}, got {text!r}") from None
