"""The rows for images, sound and the numeric ops that prepare them."""

from compat_io.legacy_names.row import DRIFTS, TOP, Alias, OneApi, Ours, Row, Under

# fmt: off
ROWS = (
    # Images
    Row("image.{resize_images,resize}", DRIFTS,
        "TF2's `resize` samples half a pixel away and has no `align_corners`", "`compat_io.resize`",
        fallback=[Alias("image.resize_images")]),
    Row("image.{resize_bilinear,resize_nearest_neighbor,resize_bicubic,resize_area,resize_image_with_pad}", DRIFTS,
        "TF2's `resize` samples half a pixel away and has no `align_corners`", "`compat_io.resize` with `method=`"),
    Row("image.central_crop", DRIFTS, "from 2.8 the crop can be 2 pixels larger when the shape is dynamic",
        "`compat_io.v1.image.central_crop`", mend=Ours("_mends.images")),
    Row("image.{per_image_standardization,per_image_whitening}", DRIFTS,
        "the arithmetic changed several times; 1.15 and 2.0 return garbage for integers, and the drop-in float32",
        "`compat_io.v1.image.per_image_standardization`", mend=Ours("_mends.images", "per_image_standardization"),
        when="standardization_keeps_dtype", fallback=[Alias("image.per_image_standardization")]),
    Row("image.convert_image_dtype", why="floats outside [0, 1] wrap round, as on 1.15",
        use=OneApi("`compat_io.convert_dtype`"), mend=Ours("_mends.images"), when="saturating_cast"),
    Row("image.{decode_image,decode_jpeg,decode_png,decode_gif,decode_bmp}", use=OneApi("`compat_io.decode_image`")),
    Row("io.{decode_image,decode_jpeg,decode_png,decode_gif,decode_bmp,decode_and_crop_jpeg,encode_jpeg,"
        "extract_jpeg_shape,is_jpeg}", fallback=[Under("image")]),
    Row("image.random_crop", fallback=[TOP]),
    Row("image.resize_with_crop_or_pad", fallback=[Alias("image.resize_image_with_crop_or_pad")]),
    Row("image.transpose", fallback=[Alias("image.transpose_image")]),
)
# fmt: on
