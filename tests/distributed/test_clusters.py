import numpy as np
import pytest
import tensorflow as tf

from tests.data.test_epochs import order
from tests.distributed import cluster
from tests.golden.inputs import picture
from tests.images import made
from tests.support import assert_same, plain, python, v1

pytestmark = [pytest.mark.once, pytest.mark.slow, pytest.mark.releases("newest")]


@pytest.fixture
def pixels(tmp_path):
    """Writes twenty files of twice the target size, and gives what plain TensorFlow makes of them."""
    kinds = ["JPEG", "PNG"] * 10
    files = [made.saved(np.roll(picture("uint8", (12, 20, 3)), n), kind) for n, kind in enumerate(kinds)]
    for number, contents in enumerate(files):
        made.write(tmp_path, f"{number:02}.img", contents)
    return plain(lambda: v1.image.resize_bilinear([tf.io.decode_image(file, 3) for file in files], cluster.SIZE))


def run(role, folder):
    done = python(cluster.__file__, role, folder, check=False)
    if done.returncode == cluster.NO_PRIVATE_NETWORK:
        pytest.skip("the servers need a network namespace to stay on loopback, and none can be made here")
    assert done.returncode == 0, done.stderr


def load(path):
    with np.load(str(path)) as arrays:
        return list(arrays.values())


def test_workers_without_compat_io_serve_each_element_once(tmp_path, pixels):
    for part in range(4):
        rows = "".join(f" {n / 4}, +{n}\r\n\r\n" for n in range(part * 5, part * 5 + 5))
        made.write(tmp_path, f"{part}.csv", ("\ufeffvalue,n\r\n" + rows).encode())
    (tmp_path / "masks").mkdir()
    for n in range(20):
        (tmp_path / "classes" / f"{n:02}").mkdir(parents=True)
        made.write(tmp_path / "classes" / f"{n:02}", "a.png", (tmp_path / f"{n:02}.img").read_bytes())
        if n % 2:
            made.write(tmp_path / "masks", f"{n:02}.png", made.saved(np.full((12, 20), n, "uint8"), "PNG"))
    run("service", tmp_path)
    quarters = np.arange(20, dtype="f") / 4
    scaled = pixels * np.float32(1 / 255)
    for name in ("images", "folder", "mapped", "arrays", "text", "legacy"):
        values, numbers = load(tmp_path / f"{name}.npz")
        assert sorted(numbers) == list(range(20))
        assert_same(values, (quarters if name in ("arrays", "text", "legacy") else scaled)[numbers])
    images, numbers = load(tmp_path / "shard.npz")
    assert sorted(numbers) == sorted(n for epoch in range(2) for n in order(epoch, count=20)[1::2])
    assert_same(images, scaled[numbers])
    images, masks, numbers = load(tmp_path / "pairs.npz")
    assert sorted(numbers) == list(range(1, 20, 2))
    assert_same(
        [images, masks], [scaled[numbers], np.ones((10, 6, 10, 1), "int32") * np.int32(numbers).reshape(-1, 1, 1, 1)]
    )


def test_two_processes_train_a_step_on_their_shards(tmp_path, pixels):
    run("mirrored", tmp_path)
    # Sums of so few bytes are exact in float32.
    weight = np.float32(-pixels[:4].sum())
    for index in range(2):
        assert_same(load(tmp_path / f"replica{index}.npz"), [np.int64([index, index + 2]), weight])
