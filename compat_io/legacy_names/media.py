"""The rows for images, records, sound and the numeric ops that prepare them."""

from compat_io.legacy_names.row import DRIFTS, TOP, Alias, Ours, Row, Under

#: 2.0 still has the functions that 1.15 had.
REWRITTEN = "rewritten_wrappers"
_DECODERS = "decode_{image,jpeg,png,gif,bmp,and_crop_jpeg}"

# fmt: off
ROWS = (
    # Images
    Row("image.{resize_images,resize}", DRIFTS,
        "TF2's `resize` samples half a pixel away and has no `align_corners`", "`compat_io.resize`",
        fallback=[Alias("image.resize_images")]),
    Row("image.{resize_bilinear,resize_nearest_neighbor,resize_bicubic,resize_area}", DRIFTS,
        "TF2's `resize` samples half a pixel away and has no `align_corners`", "`compat_io.resize` with `method=`"),
    Row("image.resize_image_with_pad", DRIFTS,
        "TF2's `resize_with_pad` samples half a pixel away, and often fits the picture to another size",
        "`compat_io.v1.image.resize_image_with_pad`", mend=Ours("_mends.geometry"), when=REWRITTEN),
    Row("image.{flip_left_right,flip_up_down,random_flip_left_right,random_flip_up_down,rot90}",
        why="a tensor of unknown rank is one picture, as on 1.15", mend=Ours("_mends.geometry"), when=REWRITTEN),
    Row("image.{transpose,transpose_image}", why="a tensor of unknown rank is one picture, as on 1.15",
        mend=Ours("_mends.geometry", "transpose"), when=REWRITTEN, fallback=[Alias("image.transpose_image")]),
    Row("image.crop_to_bounding_box", why="takes int64 tensors, as on 1.15", mend=Ours("_mends.geometry"),
        when=REWRITTEN),
    Row("image.{adjust_jpeg_quality,random_jpeg_quality}", why="floats outside [0, 1] wrap round, as on 1.15",
        mend=Ours("_mends.colours"), when=REWRITTEN),
    Row("image.{adjust_contrast,adjust_hue,adjust_saturation,random_contrast,random_hue,random_saturation}",
        why="takes float16, as on 1.15", mend=Ours("_mends.colours"), when=REWRITTEN),
    Row("image.non_max_suppression{,_overlaps,_padded,_with_scores}",
        why="an overlap at or above the threshold drops a box, as on 1.15", mend=Ours("_mends.boxes"),
        when=REWRITTEN),
    Row("image.central_crop", DRIFTS, "from 2.8 the crop can be 2 pixels larger when the shape is dynamic",
        "`compat_io.v1.image.central_crop`", mend=Ours("_mends.images")),
    Row("image.{per_image_standardization,per_image_whitening}", DRIFTS,
        "the arithmetic changed several times; 1.15 and 2.0 return garbage for integers, and the drop-in float32",
        "`compat_io.v1.image.per_image_standardization`", mend=Ours("_mends.images", "per_image_standardization"),
        when="standardization_keeps_dtype", fallback=[Alias("image.per_image_standardization")]),
    Row("image.convert_image_dtype", why="floats outside [0, 1] wrap round, as on 1.15",
        use="`compat_io.convert_dtype`", mend=Ours("_mends.images"), when="saturating_cast"),
    Row("image." + _DECODERS, why="a GIF and a BMP are read as on 1.15", use="`compat_io.decode_image`",
        mend=Ours("_mends.coders"), when=REWRITTEN),
    Row("io." + _DECODERS, mend=Ours("_mends.coders"), when=REWRITTEN, fallback=[Under("image")]),
    Row("io.{encode_jpeg,extract_jpeg_shape,is_jpeg}", fallback=[Under("image")]),
    Row("image.encode_png", why="a tensor of unknown rank is one picture, as on 1.15", mend=Ours("_mends.coders"),
        when=REWRITTEN),
    Row("image.random_crop", fallback=[TOP]),
    Row("image.{resize_with_crop_or_pad,resize_image_with_crop_or_pad}", why="takes int64 tensors, as on 1.15",
        mend=Ours("_mends.geometry", "resize_with_crop_or_pad"), when=REWRITTEN,
        fallback=[Alias("image.resize_image_with_crop_or_pad")]),

    # Records
    Row("train.Int64List", why="takes bools, as on 1.15", mend=Ours("_mends.texts")),
    Row("decode_raw io.decode_raw", why="big-endian complex numbers have their parts in 1.15's order",
        mend=Ours("_mends.texts"), when=REWRITTEN, fallback=[TOP]),

    # Sound and random numbers
    Row("signal.{dct,idct} spectral.{dct,idct} python.ops.signal.dct_ops.{dct,idct}",
        why="a float64 array gives float32, as on 1.15", mend=Ours("_mends.signals"), when=REWRITTEN,
        fallback=[Under("spectral")]),
    Row("signal.mfccs_from_log_mel_spectrograms python.ops.signal.mfcc_ops.mfccs_from_log_mel_spectrograms",
        why="a float64 array gives float32, as on 1.15", mend=Ours("_mends.signals"), when=REWRITTEN,
        fallback=[Under("contrib.signal")]),
    Row("random.experimental.create_rng_state", why="gives an array, as on 1.15", mend=Ours("_mends.signals"),
        when=REWRITTEN),
)
# fmt: on
