from tests.v1.conftest import tf as tf
