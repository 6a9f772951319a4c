"""Test your own code in both modes: ``assert_parity``, and the pytest fixture ``tf_mode``.

pytest loads this module in every run, so it imports TensorFlow and NumPy only when they are needed.
"""

import contextlib
from typing import Callable, Iterator, Mapping, Union

from compat_io._types import Nest
from compat_io.verify import DEFAULT_STEPS

__all__ = ["assert_parity"]


def assert_parity(
    fn: Callable[..., Nest], *args: Nest, atol: Union[float, Mapping[str, float]] = 0.0, steps: int = DEFAULT_STEPS
) -> None:
    """Runs ``fn(*args)`` in graph mode and in eager mode, and fails with ``compare``'s explanation if they differ.

    ``fn`` returns a nest of tensors or arrays, or a dataset, of which ``steps`` elements are compared.
    NumPy arrays among ``args`` arrive as tensors; all else arrives as it is. A number as ``atol`` is for floats,
    and a dict gives each field that it names a tolerance, as ``--atol FIELD=X`` does.

    >>> from compat_io.testing import assert_parity
    >>> assert_parity(lambda x: x + 1 if cio.mode() == "eager" else x, np.arange(3))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: <lambda> differs by mode...
    """
    __tracebackhide__ = True
    if not callable(fn):
        raise TypeError(f"assert_parity: expected a function, got {type(fn).__name__}")
    bare, named = (0.0, atol) if isinstance(atol, Mapping) else (atol, {})
    if steps < 1 or not all(0 <= each < float("inf") for each in (bare, *named.values())):
        raise ValueError(f"assert_parity: steps must be 1 or more and atol finite, 0 or more; got {steps} and {atol}")
    from compat_io.testing import _parity
    from compat_io.verify.compare.tolerance import Tolerance

    problem = _parity.difference(fn, args, Tolerance(bare, named), steps)
    if problem:
        raise problem


with contextlib.suppress(ImportError):  # assert_parity works under any test runner
    import pytest

    __all__ += ["tf_mode"]

    @pytest.fixture(params=["graph", "eager"])
    def tf_mode(request: "pytest.FixtureRequest") -> Iterator[str]:
        """Runs the test once in a fresh Graph and Session, and once eagerly. Gives "graph" or "eager"."""
        from compat_io._tf import VERSION, has
        from compat_io.testing import _parity

        if request.param == "eager" and not has("eager"):
            pytest.skip(f"TensorFlow {VERSION} has no eager mode")
        with _parity.scope(request.param):
            yield request.param
