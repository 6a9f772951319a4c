"""How far the fields of two inputs may differ: what ``--atol`` says."""

from typing import Dict, Mapping, Optional, Set

from compat_io.errors import CannotRun
from compat_io.verify.fields import Field, Path


class Tolerance:
    """``bare`` is for every float field. A field of integers may be labels or ids, so only ``named`` can excuse it."""

    def __init__(self, bare: float = 0.0, named: Optional[Mapping[str, float]] = None) -> None:
        self.bare, self.named = bare, dict(named or {})
        self._seen: Dict[str, None] = {}
        self._used: Set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.bare or self.named)

    def of(self, name: str, path: Path, field: Field) -> float:
        """``name`` is the field as a report shows it. A feed's line, an element's path or its last key also do."""
        self._seen[name] = None
        first, _, place = name.partition(" of ")
        spellings = [name, place] if first == "the feed" else [name, first, *map(str, path[-1:])]
        given = [each for each in spellings if each in self.named]
        self._used.update(given)
        if given:
            return self.named[given[0]]
        return self.bare if field.values.dtype.kind in "fc" else 0.0

    def require_known(self) -> None:
        """Raises CannotRun for a name that fitted none of the fields that were compared."""
        for name in sorted(set(self.named) - self._used) if self._seen else ():
            raise CannotRun(f"--atol names {name}, but the fields are: {'; '.join(self._seen)}")
