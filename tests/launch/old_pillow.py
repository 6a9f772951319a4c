"""A program for Pillow 9.5. Plain Python with that release runs it, and so must `compat-io run`.

With the path of a TrueType font, it prints that font's measures.
"""

import sys

import numpy as np
from PIL import Image, ImageDraw, ImageFont

ramp = Image.fromarray(np.uint8([[0, 40, 80, 200]] * 2))
smaller = [np.asarray(ramp.resize((2, 1), each)).tolist() for each in (Image.ANTIALIAS, Image.LINEAR, Image.CUBIC)]
assert smaller == [[[16, 136]], [[29, 126]], [[20, 133]]], smaller

page = Image.new("L", (30, 12))
draw, default = ImageDraw.Draw(page), ImageFont.load_default()
assert default.getsize("cat") == draw.textsize("cat") == draw.textsize("cat", font=default) == (18, 11)
assert draw.textsize("cat\nmouse") == (30, 26) and draw.multiline_textsize("a\nb", spacing=1) == (6, 23)
assert ImageFont.TransposedFont(default, Image.ROTATE_90).getsize("cat") == (11, 18)
draw.text((0, 0), "cat", fill=1)
assert np.sum(page) == 57

for path in sys.argv[1:]:
    for size in (10, 13, 32):
        font = ImageFont.truetype(path, size, layout_engine=ImageFont.LAYOUT_BASIC)
        for text in ("cat 0.98", "jolly", "_", " a ", "", "Wy\n\nj"):
            print(draw.textsize(text, font), draw.textsize(text, font, 2, stroke_width=1))
            print(draw.multiline_textsize(text, font), font.getsize_multiline(text, spacing=7, stroke_width=2))
            print(font.getsize(text[:2]), font.getsize(text[:2], stroke_width=3), font.getoffset(text[:2]))
print("done")
