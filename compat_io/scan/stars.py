"""Which module a ``from ... import *`` took a name from, without a search through the modules for each name.

Each module has one bit of an integer. The modules that an import reaches and those that define a name are two such
integers, and the answer is among the bits that they share.
"""

from typing import Callable, Dict, Generic, Hashable, Iterable, Iterator, List, Optional, Sequence, Tuple, TypeVar

Node = TypeVar("Node", bound=Hashable)


class Stars(Generic[Node]):
    """``describe`` gives the names that a module defines, and the modules that it star-imports, the last first."""

    def __init__(self, describe: Callable[[Node], Tuple[Iterable[str], Sequence[Node]]]) -> None:
        self._describe = describe
        self._nodes: List[Node] = []
        self._number: Dict[Node, int] = {}
        self._sources: Dict[Node, Sequence[Node]] = {}
        #: The bits of the modules that each reaches, itself included. Only modules in one import cycle have the same.
        self._reach: Dict[Node, int] = {}
        self._definers: Dict[str, int] = {}

    def definer(self, node: Node, name: str) -> Optional[Node]:
        """The module whose ``name`` is the one that ``from node import *`` gives."""
        if node not in self._number:
            self._explore(node)
        hits = self._reach[node] & self._definers.get(name, 0)
        while hits & (hits - 1):  # several: the last import that leads to one wins
            if hits >> self._number[node] & 1:
                return node
            source = next(source for source in self._sources[node] if self._reach[source] & hits)
            if self._reach[source] == self._reach[node] and not hits >> self._number[source] & 1:
                hits &= -hits  # In a circle it depends on which file runs first. Take the one that was met first.
            node, hits = source, hits & self._reach[source]
        return self._nodes[hits.bit_length() - 1] if hits else None

    def _add(self, node: Node) -> Iterator[Node]:
        self._number[node] = len(self._nodes)
        self._nodes.append(node)
        names, self._sources[node] = self._describe(node)
        bit = 1 << self._number[node]
        for name in names:
            self._definers[name] = self._definers[name] | bit if name in self._definers else bit
        return iter(self._sources[node])

    def _explore(self, start: Node) -> None:
        """Works out what each module from ``start`` on reaches: a depth-first search that merges circles as it goes."""
        path = [(start, self._add(start))]
        unfinished = [start]
        #: The number of the first module in each circle that is still open.
        circles = [self._number[start]]
        while path:
            node, sources = path[-1]
            source = next(sources, None)
            if source is None:
                path.pop()
                if circles[-1] == self._number[node]:
                    self._close(circles.pop(), unfinished)
            elif source not in self._number:
                path.append((source, self._add(source)))
                unfinished.append(source)
                circles.append(self._number[source])
            elif source not in self._reach:
                while circles[-1] > self._number[source]:
                    circles.pop()

    def _close(self, first: int, unfinished: List[Node]) -> None:
        members, reach = [], 0
        while unfinished and self._number[unfinished[-1]] >= first:
            member = unfinished.pop()
            members.append(member)
            reach |= 1 << self._number[member]
            for source in self._sources[member]:
                reach |= self._reach.get(source, 0)
        self._reach.update(dict.fromkeys(members, reach))
