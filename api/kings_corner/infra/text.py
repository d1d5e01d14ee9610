"""Unicode characters that are invisible, so that checks of a name can ignore them."""

import re

# These are fillers, variation selectors and blanks that draw nothing. Format characters (category
# Cf) are invisible too, and callers check for those separately.
INVISIBLE = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    r"\ufff0-\ufff8\U0001d159\U000e0000-\U000e0fff]"
)
