"""How many ops 1.15 would have in a graph. Under ``set_random_seed``, that is the seed of an op that has none.

Later releases number such ops 0, 1, 2 instead, and their functions make other ops than 1.15's did. The count is kept
right through the calls that input code makes, because a seeded shuffle there decides which examples are held out.
"""

import contextlib
import re
import weakref
from typing import Callable, Dict, Iterator, MutableMapping, Tuple, Union

from compat_io._tf import internals
from compat_io._tf.release import has, v1
from compat_io._types import Graph, Operation

#: For each graph, how many of its ops have been looked at, and what they count as.
_tallies: MutableMapping[Graph, Tuple[int, int]] = weakref.WeakKeyDictionary()


def _is_named(op: Operation, path: str) -> bool:
    """Whether the op's name ends in ``path``, but for the numbers that make names unique."""
    return ("/" + re.sub(r"_\d+\b", "", op.name)).endswith("/" + path)


def _axes_of_a_scalar(op: Operation) -> int:
    """A reduction of a scalar has a range for its axes, and had one constant."""
    limit = op.inputs[1].op
    return -3 if limit.type == "Const" and _is_named(limit, "Rank") and _is_named(op, "range") else 0


def _check_of_a_picture(op: Operation) -> int:
    """tf.image checks the last three numbers of a picture's shape, and checked the whole shape."""
    checked = op.inputs[1].op
    is_check = _is_named(op, "assert_positive/assert_less/Less") and checked.type == "StridedSlice"
    return -4 if is_check and checked.inputs[0].op.type == "Shape" and checked.get_attr("end_mask") else 0


def _crop(op: Operation) -> int:
    """``crop_to_bounding_box`` reads two sizes from the picture, and gave -1 for them."""
    size = op.inputs[2].op
    if not _is_named(op, "crop_to_bounding_box/Slice") or len(size.inputs) != 4 or size.inputs[0].op.type == "Const":
        return 0
    return -12 if all(_is_named(size.inputs[at].op, f"stack/{at}") for at in (1, 2)) else -8


def _open_bounds(op: Operation) -> int:
    """In ``x[:n]`` the bounds that are left out are tensors, and are stacked. A row of plain numbers was a constant."""
    more = 0
    for bounds, left_out in zip(op.inputs[1:], (op.get_attr("begin_mask"), op.get_attr("end_mask"), -1)):
        parts = [each.op for each in bounds.op.inputs] if bounds.op.type == "Pack" else []
        is_ours = [part.name.startswith(bounds.op.name + "/") or left_out >> at & 1 for at, part in enumerate(parts)]
        if all(is_ours) and all(part.type == "Const" for part in parts):
            more -= len(parts)
    return more


def _scaled_draw(op: Operation) -> int:
    """``random_uniform`` from 0 is one product, and was a difference, a product and a sum."""
    return 2 if op.inputs[0].op.type == "RandomUniform" and _is_named(op.inputs[1].op, "max") else 0


def _keys(op: Operation) -> int:
    """How many features a parsing op reads. Their keys are now one constant for each kind of feature."""
    return sum(each.shape.num_elements() or 0 for each in op.inputs[1:] if each.op.name.endswith("_keys"))


def _is_single(op: Operation) -> bool:
    return bool(op.inputs[0].shape.ndims == 0)


#: By the type of an op, how many more ops 1.15 made in the call that makes it.
_MORE: Dict[str, Union[int, Callable[[Operation], int]]] = {
    "CSVDatasetV2": -1,
    "LegacyParallelInterleaveDatasetV2": 1,
    "ParallelInterleaveDatasetV4": -2,
    "RewriteDataset": -2,
    # An initializable iterator had three ops for its dataset's options, whatever they were.
    "MakeIterator": lambda op: 3 if _is_named(op, "MakeIterator") else 0,
    "OptionsDataset": -1,
    "ModelDataset": -1,
    "OptimizeDataset": -2,
    "OptimizeDatasetV2": -4,
    # In two of the four ways to parse, each key was a constant. In the others it was an attribute.
    "ParseExampleV2": lambda op: -4 if _is_single(op) else _keys(op) - 3,
    "ParseSequenceExampleV2": lambda op: _keys(op) - 6 if _is_single(op) else -7,
    "ClipByValue": lambda op: 1 if _is_named(op, "clamp") else 0,
    "Less": _check_of_a_picture,
    "Mul": _scaled_draw,
    "Range": _axes_of_a_scalar,
    "Slice": _crop,
    "Split": 1,
    "StridedSlice": _open_bounds,
}


def _weight(op: Operation) -> int:
    more = _MORE.get(op.type, 0) if has("tf2") else 0
    return 1 + (more(op) if callable(more) else more)


def count(graph: Graph) -> int:
    seen, total = _tallies.get(graph, (0, 0))
    if seen < graph.version:
        total += sum(map(_weight, graph.get_operations()[seen:]))
        _tallies[graph] = graph.version, total
    return total


@contextlib.contextmanager
def counted_as(number: int, graph: Graph = None) -> Iterator[None]:
    """The ops that the block adds to ``graph``, or to the default graph, count as ``number``."""
    if graph is None and internals.executing_eagerly():
        yield
        return
    graph = graph or v1.get_default_graph()
    before = count(graph)
    yield
    _tallies[graph] = graph.version, before + number


class AsCounters:
    """Stands in for TensorFlow's dict of how many ops each graph has seeded."""

    def setdefault(self, graph: Graph, first: int) -> int:
        return count(graph)

    def __getitem__(self, graph: Graph) -> int:
        return count(graph)

    def __setitem__(self, graph: Graph, following: int) -> None:
        pass
