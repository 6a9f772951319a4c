"""tf.signal, which was tf.spectral."""

import numpy as np

from tests.sweep.table import (
    ACCEPTS_MORE,
    EVERY_WAY,
    call,
    calls,
    constant,
    different,
    fed,
    last_bits,
    picture,
)

#: An FFT adds in another order on each release.
FFT = last_bits(2e-5)
NO_OVERLAP = different("0 / 0 was NaN, and is 0", "`inverse_stft_window_fn`")


def real(*shape, dtype="float32", seed=0):
    return (picture(*shape, dtype="float32", seed=seed) * 2 - 1).astype(dtype)


def waves(*shape, dtype="complex64"):
    return (real(*shape) + 1j * real(*shape, seed=1)).astype(dtype)


@calls("signal.{fft,ifft} signal.{fft,ifft}2d signal.{fft,ifft}3d", expect=FFT)
def _(tf):
    for values in (waves(4, 6, 8), waves(2, 3, 5, 7), waves(4, 6, 8, dtype="complex128"), waves(400), real(4, 6, 8)):
        yield call(fed(values))


def _real_transforms(suffix, rank):
    lengths = [[8, 8, 16][-rank:], [3, 4, 5][-rank:], fed([4, 6, 10][-rank:]), fed([4, 6, 10][-rank:], "int64")]

    for name, values, wide in (("rfft", real, "float64"), ("irfft", waves, "complex128")):

        @calls(f"signal.{name}{suffix}", expect=FFT)
        def _(tf, values=values, wide=wide):
            yield call(fed(values(2, 4, 6, 9)))
            for length in lengths:
                yield call(fed(values(4, 6, 9)), length).only("static", "unknown", "eager")
            yield call(values(4, 6, 9, dtype=wide)).only("static", "eager")
            yield call(fed(values(4, 6, 9, dtype=wide))).only("static", "eager").expect(ACCEPTS_MORE)
            yield call(fed(values(0, 4, 6, 9))).only("static", "eager")


_real_transforms("", 1)
_real_transforms("2d", 2)
_real_transforms("3d", 3)


@calls("signal.{dct,idct}", expect=(FFT, ACCEPTS_MORE))
def _(tf):
    for kind in (2, 1, 3):
        for norm in (None, "ortho"):
            yield call(fed(real(3, 40)), kind, norm=norm).only(*(EVERY_WAY if kind == 2 else ("static", "eager")))
    for n in (10, 50):
        yield call(fed(real(3, 40)), n=n)
    yield call(real(3, 40, dtype="float64")).quick()
    yield call(fed(real(3, 40, dtype="float64"))).expect(ACCEPTS_MORE)
    yield call(fed(real(3, 40)), axis=0)


@calls("signal.{fftshift,ifftshift}", expect=ACCEPTS_MORE)
def _(tf):
    for axes in (None, 1, (0, 2), [-1]):
        yield call(fed(real(3, 4, 5)), axes)
    yield call(fed(waves(7)))


@calls("signal.frame", expect=ACCEPTS_MORE)
def _(tf):
    for dtype in ("float32", "int16", "float64"):
        yield call(fed(picture(2, 50, dtype=dtype)), 8, 3)
    yield call(fed(real(16000)), 400, 160)
    yield call(fed(real(2, 50)), 8, 3, True, 7)
    yield call(fed(real(50, 2)), 8, 4, axis=0)
    yield call(fed(real(5)), 8, 3)
    for dtype in ("int32", "int64"):
        for pad_end in (False, True):
            yield call(fed(real(2, 50)), fed(8, dtype), fed(3, dtype), pad_end)
    yield call(real(50, dtype="float64"), np.int32(8), constant(3))


@calls("signal.overlap_and_add", expect=ACCEPTS_MORE)
def _(tf):
    for hop in (3, 8, 11, fed(4), fed(4, "int64"), constant(4)):
        yield call(fed(real(2, 5, 8)), hop)
    yield call(fed(picture(5, 8, dtype="int32") // 256), 3)
    yield call(fed(real(8)), 3)


@calls("signal.{hann,hamming}_window")
def _(tf):
    for length in (400, 1, 2, 7, fed(400), fed(1), fed(8, "int64")):
        for periodic in (True, False):
            yield call(length, periodic)
    for dtype in (tf.float16, tf.float64, tf.int32):
        yield call(16, dtype=dtype)


@calls("signal.stft", expect=(FFT, ACCEPTS_MORE))
def _(tf):
    yield call(fed(real(2, 200)), 32, 8)
    yield call(fed(real(16000)), 400, 160, 512)
    yield call(fed(real(200)), 30, 10, 30, None, True)
    yield call(fed(real(200)), 30, 10, 16, tf.signal.hamming_window)
    yield call(fed(real(10)), 32, 8)
    for dtype in ("int32", "int64"):
        yield call(fed(real(200)), fed(30, dtype), fed(10, dtype))
    yield call(real(200, dtype="float64"), 32, 8).expect(ACCEPTS_MORE)


@calls("signal.inverse_stft", expect=(FFT, ACCEPTS_MORE))
def _(tf):
    yield call(fed(waves(2, 6, 17)), 32, 8)
    yield call(fed(waves(6, 17)), 30, 10, 32, None)
    yield call(fed(waves(6, 9)), 30, 10, 16)
    yield call(fed(waves(6, 17)), fed(30), fed(10))
    yield call(waves(6, 17, dtype="complex128"), 32, 8)


@calls("signal.inverse_stft_window_fn", through=lambda f, tf, hop, length: f(hop)(length, tf.float32))
def _(tf):
    for hop, length in ((8, 32), (160, 400), (fed(10), fed(32))):
        yield call(hop, length)
    yield call(32, 32).expect(NO_OVERLAP)


@calls("signal.linear_to_mel_weight_matrix", expect=last_bits(2e-5))
def _(tf):
    yield call()
    yield call(80, 257, 16000, 80.0, 7600.0)
    yield call(40, 513, 22050, 0.0, 11025.0, tf.float64)
    yield call(40, fed(257), constant(16000.0))
    yield call(40, 257, fed(16000.0)).expect(ACCEPTS_MORE)
    yield call(40, 257, 4000)


@calls("signal.mfccs_from_log_mel_spectrograms", expect=FFT)
def _(tf):
    for values in (real(2, 9, 40), real(80), real(3, 0)):
        yield call(fed(values))
    yield call(real(9, 40, dtype="float64")).quick()
