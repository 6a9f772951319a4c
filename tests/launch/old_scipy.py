"""A program for SciPy 1.2. Plain Python with that release runs it, and so must `compat-io run`."""

# ruff: noqa
import numpy as np
from scipy.sparse.linalg.eigen.arpack.arpack import eigsh as innermost
import scipy as sp
from scipy import integrate, linalg, ndimage, signal
from scipy.ndimage.interpolation import shift
from scipy.sparse.csr import csr_matrix
from scipy.sparse.linalg.dsolve import linsolve
from scipy.sparse.linalg.eigen import arpack
from scipy.sparse.linalg.eigen.arpack import ArpackNoConvergence, eigsh
from scipy.sparse.linalg.isolve.iterative import cg

a = csr_matrix(np.diag([1.0, 2, 4]))
assert eigsh is arpack.eigsh is innermost and np.allclose(eigsh(a, 1)[0], 4)
assert np.allclose([linsolve.spsolve(a, np.ones(3)), cg(a, np.ones(3))[0]], [1, 0.5, 0.25]) and a.A[2, 2] == 4
assert ndimage.filters.maximum_filter([0, 1, 0], 3).tolist() == [1, 1, 1] and ndimage.interpolation.shift is shift
assert sp.sqrt(-4) == 2j and sp.sum(sp.ones(3)) == 3 and sp.random is np.random and sp.rand(2).shape == (2,)
assert integrate.trapz([1, 3]) == 2 and integrate.cumtrapz([1, 3, 5]).tolist() == [2, 6]
assert linalg.triu([[1, 2], [3, 4]]).tolist() == [[1, 2], [0, 4]] and np.allclose(signal.hanning(3), [0, 1, 0])
print("done")
