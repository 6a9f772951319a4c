import os
import sys

import pytest
import tensorflow as tf

from tests.support import RELEASE_NAME


@pytest.mark.skipif("TOX_ENV_NAME" not in os.environ, reason="only a tox environment names its release and mode")
def test_the_environment_is_what_its_name_says(mode):
    python, release, named_mode = os.environ["TOX_ENV_NAME"].split("-")
    assert python == "py{}{}".format(*sys.version_info)
    assert release == "tf" + RELEASE_NAME.replace(".", "")
    assert named_mode == mode
    assert "site-packages" in tf.__file__
