"""Work grows with the size of the code, and memory does not. Calls and bytes are counted, never seconds."""

import random
import sys
import tracemalloc

import pytest

from compat_io.scan.stars import Stars
from compat_io.scan.survey import Survey
from tests.scan.support import TF, write

pytestmark = pytest.mark.no_tensorflow


def starring(number, others, far):
    imports = "".join(f"from m{other} import *\n" for other in others)
    return imports + f"import tensorflow as t\nop{number} = t.add\ndef f(x): print(len(x), op{far}, unknown{number})\n"


#: The files of a code base of each shape, by its size.
SHAPES = {
    "all import all": lambda n: [starring(i, set(range(n)) - {i}, (i + 1) % n) for i in range(n)],
    "circle": lambda n: [starring(i, [(i + 1) % n], (i + n // 2) % n) for i in range(n)],
    "chain": lambda n: [starring(i, [i + 1], (i + n) // 2) for i in range(n)],
    "one variable": lambda n: [TF + "x = tf.add(x, x)\n" * n * 5],
    "one import": lambda n: [(TF + "tf.add\n") * n * 5],
}


def lines_run_per_byte(folder, sources):
    for number, source in enumerate(sources):
        write(f"{folder}/m{number}.py", source)
    Survey([folder])  # loads and caches what any scan needs
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        found = Survey([folder])
    finally:
        sys.settrace(before)
    assert len(found.uses) >= 2 * len(sources)
    return count / sum(map(len, sources))


@pytest.mark.parametrize("shape", sorted(SHAPES))
def test_the_work_for_each_byte_does_not_grow(shape):
    small, large = (lines_run_per_byte(f"size{size}", SHAPES[shape](size)) for size in (6, 30))
    assert large < 1.1 * small  # The first and last files of a shape differ a little from the rest.


def test_memory_does_not_grow_with_the_number_of_files():
    def peak(count):
        for number in range(count):
            body = "def f(x):\n" + "  x = tf.add(x, [1, 2, 3])\n" * 40
            write(f"of{count}/m{number}.py", TF + f"from m{(number + 1) % count} import *\n" + body)
        tracemalloc.start()
        try:
            assert Survey([f"of{count}"], list_working=False).counts()["works"] == 40 * count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # loads what any scan needs
    assert peak(12) < 1.2 * peak(3)  # Four times the code; each file leaves its path and its top-level names.


@pytest.mark.parametrize("circles", [False, True])
def test_the_definer_of_a_starred_name(circles):
    draw = random.Random(0)
    for _ in range(200):
        nodes = range(1, 9)
        defines = {node: set(draw.sample("abcdefgh", 2)) for node in nodes}
        imports = {
            node: [other for other in draw.sample(nodes, 3) if circles or other < node][: draw.randrange(4)]
            for node in nodes
        }
        stars = Stars({node: (defines[node], imports[node][::-1]) for node in nodes}.__getitem__)
        namespaces = {node: {} for node in nodes}
        reached = {node: {node} for node in nodes}
        for node in list(nodes) * 8:  # as Python runs them: the imports in order, then the file's own names
            for other in imports[node]:
                namespaces[node].update(namespaces[other])
                reached[node] |= reached[other]
            namespaces[node].update(dict.fromkeys(defines[node], node))
        for node in draw.sample(nodes, 8):
            for name in "abcdefgh":
                found, expected = stars.definer(node, name), namespaces[node].get(name)
                if circles and expected not in (None, node):  # the file that runs first decides
                    assert found in reached[node] and name in defines[found]
                else:
                    assert found == expected
