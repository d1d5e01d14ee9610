"""Lists the characters that the pictures' font can draw, and how wide each is.

python -m scripts.font_widths > api/kings_corner/pictures/font/widths.json
"""

import json
from collections import defaultdict

from fontTools.ttLib import TTFont

from kings_corner.pictures.lettering import FONT

if __name__ == "__main__":
    font, by_width = TTFont(FONT), defaultdict(str)
    for code, glyph in sorted(font.getBestCmap().items()):
        if chr(code).isprintable() or chr(code) in "\u00a0\u200c\u200d":
            by_width[round(100 * font["hmtx"][glyph][0] / font["head"].unitsPerEm)] += chr(code)
    print(json.dumps(dict(sorted(by_width.items())), indent=0))
