"""legacy_import, which lasts for the process, and where legacy_model cannot run."""

import pytest

import compat_io as cio
from tests.matrix import RELEASE
from tests.processes import python

FILES = {
    "train.py": "import tensorflow as tf, keras\nfrom nets import small\n"
    "def later():\n    import lazy\n    return lazy.tf\n",
    "nets/__init__.py": "",
    "nets/small.py": "from . import parts\nimport tensorflow.contrib.slim as slim\n",
    "nets/parts.py": "import tensorflow as tf, numpy as np\ntf.flags.DEFINE_integer('width', 3, '')\nnp.float\n",
    "lazy.py": "import tensorflow as tf\n",
    "fixed.py": "import compat_io.v1 as tf\n",
    "modern.py": "import tensorflow as tf\n",
    "mixed.py": "import modern\n",
    "port.py": """
import compat_io as cio
fixed, train = cio.legacy_import("fixed"), cio.legacy_import("train")
import tensorflow as tf, keras, modern
assert fixed.tf is train.tf is train.small.parts.tf is train.later() is not tf is modern.tf
assert train.keras.__version__ == "2.2.4" != keras.__version__
assert tf.executing_eagerly() and train.tf.flags.FLAGS["width"].value == 3 and cio.legacy_import("train") is train
model = cio.legacy_model(lambda x: train.keras.layers.Dense(2)(train.small.slim.linear(x, 3)), tf.TensorSpec([1, 1]))
print(*model.variables_by_name)
for name in ("modern", "mixed"):
    try:
        cio.legacy_import(name)
    except ImportError as error:
        print(error)
""",
}


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.releases("2.8", "2.15", "newest")
def test_the_module_and_its_own_imports_get_the_drop_in_and_the_program_does_not(tmp_path):
    (tmp_path / "nets").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    names, *errors = python(tmp_path / "port.py").stdout.splitlines()
    assert names == "fully_connected/weights fully_connected/biases dense_1/kernel dense_1/bias"
    assert ["modern was imported earlier" in line for line in errors] == [True, True]


@pytest.mark.once
def test_legacy_model_needs_a_late_release_and_eager_mode():
    with pytest.raises(RuntimeError, match="needs eager mode" if RELEASE >= (2, 8) else r"needs TensorFlow 2\.8"):
        cio.legacy_model(lambda: None)
