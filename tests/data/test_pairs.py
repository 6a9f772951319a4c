import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.golden.inputs import picture
from tests.images import made
from tests.support import assert_same, elements, message_of, plain, v1

IDS = picture("uint8", (3, 6, 10)) % 21


def png(folder, name, samples, turn=None):
    extra = [made.chunk(b"eXIf", made.exif_block(turn))] if turn else []
    return made.write(folder, name, made.png(samples, 8, 0, *extra))


@pytest.fixture
def pairs(tmp_path):
    """Three gray pictures that are ten times their masks."""
    paths = [png(tmp_path, f"picture{n}.png", ids * 10) for n, ids in enumerate(IDS)]
    return {"paths": paths, "masks": [png(tmp_path, f"mask{n}.png", ids) for n, ids in enumerate(IDS)], "channels": 1}


@pytest.mark.slow
def test_pictures_are_bilinear_and_masks_nearest(pairs):
    dataset = cio.image_dataset(labels=[7, 8, 9], size=(4, 7), dtype=tf.float32, **pairs)
    images, masks = plain(
        lambda: (
            v1.image.resize_bilinear(IDS[..., None] * 10, (4, 7)),
            v1.image.resize_nearest_neighbor(IDS[..., None].astype("int32"), (4, 7)),
        )
    )
    assert_same(elements(dataset), [(images * np.float32(1 / 255), masks, np.int32([7, 8, 9]))])
    assert [shape.as_list() for shape in cio.output_shapes(dataset)] == [[None, 4, 7, 1], [None, 4, 7, 1], [None]]


@pytest.mark.slow
def test_a_mask_is_turned_with_its_picture(tmp_path):
    paths = [png(tmp_path, "turned.png", IDS[0], turn=6)] * 2
    masks = [png(tmp_path, "bare.png", IDS[0]), png(tmp_path, "own.png", IDS[0, ::-1, ::-1], turn=8)]
    upright = np.stack([np.rot90(IDS[0], -1)[..., None]] * 2)
    dataset = cio.image_dataset(paths, masks=masks, size=(10, 6), channels=1, upright=True)
    assert_same(elements(dataset), [(upright, upright.astype("int32"))])


@pytest.mark.slow
def test_a_smaller_mask_is_padded_as_its_picture(tmp_path):
    path, mask = png(tmp_path, "a.png", np.ones((35, 100), "uint8")), png(tmp_path, "b.png", np.ones((3, 10), "uint8"))
    ((images, masks),) = elements(cio.image_dataset([path], masks=[mask], size=(40, 40), channels=1, fit="pad"))
    assert masks.sum() == 14 * 40
    assert_same(masks, images.astype("int32"))


@pytest.mark.slow
def test_a_smaller_mask_is_cropped_as_its_picture(tmp_path):
    small = IDS[0, :3, :4]
    large = small.repeat(4, 0).repeat(4, 1)
    path, mask = png(tmp_path, "a.png", large), png(tmp_path, "b.png", small)
    middle = large[None, :, 2:14, None]
    dataset = cio.image_dataset([path], masks=[mask], size=(12, 12), channels=1, fit="crop")
    assert_same(elements(dataset), [(middle, middle.astype("int32"))])


@pytest.mark.parametrize("batch_size", [32, None])
@pytest.mark.slow
def test_a_bad_pair_is_named_or_skipped_whole(pairs, batch_size, caplog):
    dataset = cio.image_dataset(size=(6, 10), batch_size=batch_size, **pairs)
    faults = [
        (made.saved(IDS[1].T.copy(), "PNG"), "the picture is 10x6 and the mask 6x10"),
        (made.saved(made.RGB, "PNG"), "the mask: it is a colour"),
        (made.DAMAGED["pixels.png"], "damaged"),
    ]
    for contents, words in faults:
        pairs["masks"][1].write_bytes(contents)
        with pytest.raises(tf.errors.InvalidArgumentError) as error:
            elements(dataset)
        assert all(part in message_of(error) for part in ("picture1.png", "mask1.png", words))
    kept = IDS[::2, ..., None]
    assert_same(
        elements(cio.image_dataset(size=(6, 10), on_error="skip", **pairs)), [(kept * 10, kept.astype("int32"))]
    )
    assert "mask1.png" in caplog.text


@pytest.mark.slow
def test_masks_of_colours(pairs):
    colors = made.palette(21)
    for path, ids in zip(pairs["masks"], IDS):
        path.write_bytes(made.saved(colors[ids], "PNG"))
    ((_, masks),) = elements(cio.image_dataset(size=(6, 10), colors=colors, **pairs))
    assert_same(masks, IDS[..., None].astype("int32"))


@pytest.mark.slow
def test_dropping_every_picture_is_warned_of(pairs, caplog):
    assert elements(cio.image_dataset(size=(2, 2), batch_size=4, drop_remainder=True, **pairs)) == []
    assert "leaves nothing of 3 pictures" in caplog.text


@pytest.mark.slow
@pytest.mark.releases("newest")
def test_a_decoders_error_is_never_taken_for_a_cancellation(pairs):
    pairs["masks"][1].write_bytes(made.DAMAGED["pixels.png"])
    many = {name: pairs[name][:2] * 400 for name in ("paths", "masks")}
    batches = elements(cio.image_dataset(size=(6, 10), on_error="skip", **many))
    assert sum(len(images) for images, _ in batches) == 400


def test_mistakes_raise_at_the_call():
    with pytest.raises(ValueError, match="paths and masks.*differ in length"):
        cio.image_dataset(["a", "b"], masks=["a"], size=(2, 2))
    with pytest.raises(ValueError, match="colors is for masks"):
        cio.image_dataset(["a"], colors=[(0, 0, 0)], size=(2, 2))
