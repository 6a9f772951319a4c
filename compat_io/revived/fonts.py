"""How Pillow 9.5 measured text: a width leaves out the gap before the first letter, and a height keeps that above."""

from typing import Any, Callable, Tuple

Font = Any
#: An ``ImageDraw``.
Draw = Any
Size = Tuple[int, int]


def default_font(plain: Callable[..., object], size: Any = None) -> object:
    """The bitmap font. From 10.1 the default is another typeface, and from 10.4 the old one has a name of its own."""
    import PIL.ImageFont

    return getattr(PIL.ImageFont, "load_default_imagefont", plain)() if size is None else plain(size)


def bitmap_size(font: Font, text: str, *args: object, **kwargs: object) -> Size:
    return font.getbbox(text)[2], font.getbbox(text)[3]


def transposed_size(font: Font, text: str, *args: object, **kwargs: object) -> Size:
    width, height = font.font.getsize(text)
    return (height, width) if font.orientation in (2, 4) else (width, height)  # ROTATE_90 and ROTATE_270


def getsize(
    font: Font, text: str, direction: Any = None, features: Any = None, language: Any = None, stroke_width: int = 0
) -> Size:
    left, _, right, bottom = font.getbbox(text, "L", direction, features, language)
    return right - left + 2 * stroke_width, bottom + 2 * stroke_width


def getoffset(font: Font, text: str) -> Size:
    return font.getbbox(text)[0], font.getbbox(text)[1]


def getsize_multiline(
    font: Font,
    text: str,
    direction: Any = None,
    spacing: int = 4,
    features: Any = None,
    language: Any = None,
    stroke_width: int = 0,
) -> Size:
    widths = [font.getsize(line, direction, features, language, stroke_width)[0] for line in _lines(text)]
    return max(widths), len(widths) * (font.getsize("A", stroke_width=stroke_width)[1] + spacing) - spacing


def _lines(text: Any) -> Any:
    return text.split("\n" if isinstance(text, str) else b"\n")


def multiline_textsize(
    draw: Draw, text: str, font: Font = None, spacing: int = 4, direction: Any = None, *args: Any, **kwargs: Any
) -> Size:
    return getsize_multiline(font or draw.getfont(), text, direction, spacing, *args, **kwargs)


def textsize(draw: Draw, text: str, font: Font = None, spacing: int = 4, *args: Any, **kwargs: Any) -> Size:
    if len(_lines(text)) > 1:
        return multiline_textsize(draw, text, font, spacing, *args, **kwargs)
    size: Size = (font or draw.getfont()).getsize(text, *args, **kwargs)
    return size
