"""Draws the cards as SVG. Ranks and suits are paths, so the pictures need no font."""

from kings_corner.rules.cards import ACE, COLOR, RANK, RANK_NAMES, SUIT_NAMES, Card

_INK = {"red": "#c81e32", "black": "#1b2130"}
_ROBE = {"red": "#c81e32", "black": "#27427a"}
_GOLD, _SKIN, _PAPER = "#e3ac33", "#f7d9b8", "#fffdf8"

# Filled shapes, 100 wide and high around the origin.
_SUITS = {
    "S": "M0-50C14-28 46-14 46 10C46 34 16 40 5 22Q7 42 19 50H-19Q-7 42-5 22"
    "C-16 40-46 34-46 10C-46-14-14-28 0-50Z",
    "H": "M0 48C-12 26-48 6-48-20C-48-52-8-54 0-24C8-54 48-52 48-20C48 6 12 26 0 48Z",
    "D": "M0-52Q18-22 42 0Q18 22 0 52Q-18 22-42 0Q-18-22 0-52Z",
    "C": "M-13-8A23 23 0 1 1 13-8A23 23 0 1 1 5 21Q7 42 19 50H-19Q-7 42-5 21A23 23 0 1 1-13-8Z",
}
# Strokes, 40 wide (the ten, 72) and 60 high.
_RANKS = {
    "A": "M0 60L21 0L42 60M8 43H34",
    "2": "M2 15C4-5 39-5 38 17C38 32 12 42 2 60H40",
    "3": "M3 0H37L17 23C48 21 46 61 18 61Q7 61 1 52",
    "4": "M30 60V0L0 43H42",
    "5": "M36 0H7L4 27C18 16 40 23 40 41C40 63 10 66 1 52",
    "6": "M33 1C10-2 1 20 1 41A19 19 0 0 0 39 41A19 19 0 0 0 1 41",
    "7": "M1 0H39Q18 28 14 60",
    "8": "M20 27C-2 27-2-1 20-1C42-1 42 27 20 27C-6 27-6 61 20 61C46 61 46 27 20 27Z",
    "9": "M7 59C30 62 39 40 39 19A19 19 0 0 0 1 19A19 19 0 0 0 39 19",
    "10": "M0 10L13 0V60M53-1C27-1 27 61 53 61C79 61 79-1 53-1Z",
    "J": "M16 0H34V42C34 66 2 66 1 44",
    "Q": "M24-1C-7-1-7 60 24 60C55 60 55-1 24-1ZM28 42L48 64",
    "K": "M2 0V60M39 0L3 37M17 24L41 60",
}
# Each row of pips as (height from 0 to 6, how many).
_PIPS: dict[int, list[tuple[float, int]]] = {
    2: [(0.6, 1), (5.4, 1)],
    3: [(0, 1), (3, 1), (6, 1)],
    4: [(0, 2), (6, 2)],
    5: [(0, 2), (3, 1), (6, 2)],
    6: [(0, 2), (3, 2), (6, 2)],
    7: [(0, 2), (1.5, 1), (3, 2), (6, 2)],
    8: [(0, 2), (1.5, 1), (3, 2), (4.5, 1), (6, 2)],
    9: [(0, 2), (2, 2), (3, 1), (4, 2), (6, 2)],
    10: [(0, 2), (1, 1), (2, 2), (4, 2), (5, 1), (6, 2)],
}
# For each court card: the hair behind the face, and what goes in front of it.
_COURTS = {
    "J": (
        '<path d="M88 186H162V232Q162 246 146 242H104Q88 246 88 232Z" fill="#8a5a2b"/>',
        '<path d="M146 166Q168 126 200 134Q190 166 152 176Z" fill="{gold}"/>'
        '<path d="M84 190Q76 152 122 150Q170 150 166 190Z" fill="{robe}"/>'
        '<rect x="86" y="182" width="78" height="11" rx="5" fill="{gold}"/>'
        '<path d="M116 230Q125 236 134 230" fill="none" stroke="#8a4b33" stroke-width="3"/>',
    ),
    "Q": (
        '<path d="M90 184Q70 230 78 268H172Q180 230 160 184Z" fill="#5d3420"/>',
        '<path d="M92 190L82 152Q102 176 108 166L125 138L142 166Q148 176 168 152L158 190'
        'Q125 178 92 190Z" fill="{gold}"/><g fill="{robe}"><circle cx="82" cy="150" r="6"/>'
        '<circle cx="125" cy="136" r="7"/><circle cx="168" cy="150" r="6"/></g>'
        '<path d="M115 230Q125 224 135 230Q125 240 115 230Z" fill="#c81e32"/>',
    ),
    "K": (
        '<path d="M88 186Q78 226 88 246H162Q172 226 162 186Z" fill="#aeb4bf"/>',
        '<path d="M95 216Q110 228 125 220Q140 228 155 216Q158 260 125 278Q92 260 95 216Z" '
        'fill="#cfd4dc"/><path d="M117 235H133" stroke="#8a4b33" stroke-width="4"/>'
        '<path d="M88 192L80 142L105 164L125 132L145 164L170 142L162 192Z" fill="{gold}"/>'
        '<g fill="{robe}"><circle cx="103" cy="180" r="5"/><circle cx="125" cy="177" r="7"/>'
        '<circle cx="147" cy="180" r="5"/></g>',
    ),
}


def face(card: Card) -> str:
    """A card's face.

    Cards are often shown overlapping, so both rank and suit appear in the top third, and both
    appear in the left half.
    """
    sign, suit, rank, ink = card[:-1], card[-1], RANK[card], _INK[COLOR[card]]
    index = (
        f'<path d="{_RANKS[sign]}" transform="translate(28 26) scale(1.1)" fill="none" '
        f'stroke="{ink}" stroke-width="13" stroke-linecap="round" stroke-linejoin="round"/>'
    )
    if sign in _COURTS:
        middle = _court(sign, suit, _ROBE[COLOR[card]])
    elif rank == ACE:
        ring = f'<circle cx="125" cy="222" r="92" fill="none" stroke="{_GOLD}" stroke-width="4"/>'
        middle = ring + _pip(suit, 125, 222, 1.25)
    else:
        size = 0.62 if rank < 6 else 0.54 if rank < 9 else 0.46
        middle = "".join(
            _pip(suit, x, 150 + 25 * height, size)
            for height, count in _PIPS[rank]
            for x in ((125,) if count == 1 else (68, 182))
        )
    # Repeat the suit under the rank. From the four up, a column of pips is there already.
    if sign in _COURTS or rank < 4:
        middle += _pip(suit, 46, 142, 0.48 if sign in _COURTS else 0.38)
    title = f"{RANK_NAMES[rank - 1]} of {SUIT_NAMES[suit]}"
    return _card(title, f'<g fill="{ink}">{index}{_pip(suit, 188, 59, 0.8)}{middle}</g>')


def back() -> str:
    return _card(
        "back of a card",
        '<pattern id="weave" width="28" height="28" patternUnits="userSpaceOnUse" x="-1" y="-7">'
        '<rect width="28" height="28" fill="#27427a"/>'
        '<path d="M14 2L26 14L14 26L2 14Z" fill="none" stroke="#5877b8" stroke-width="2"/>'
        "</pattern>"
        '<rect x="14" y="14" width="222" height="322" rx="12" fill="url(#weave)"/>'
        f'<g fill="none" stroke="{_GOLD}" stroke-width="4">'
        '<rect x="26" y="26" width="198" height="298" rx="6"/>'
        '<circle cx="125" cy="175" r="62" fill="#1c3160"/></g>'
        f'<path d="M92 194L84 148L107 168L125 138L143 168L166 148L158 194ZM92 200H158V209H92Z" '
        f'fill="{_GOLD}"/>',
    )


def _court(sign: str, suit: str, robe: str) -> str:
    hair, headwear = _COURTS[sign]
    return (
        f'<rect x="22" y="116" width="206" height="212" rx="12" fill="#fbf0d2"/>{hair}'
        f'<path d="M44 328Q44 262 108 252H142Q206 262 206 328Z" fill="{robe}"/>'
        f'<path d="M86 328V260M164 328V260" stroke="{_GOLD}" stroke-width="8"/>'
        f'<path d="M108 236V254Q125 274 142 254V236Z" fill="#e9c29b"/>'
        f'<ellipse cx="125" cy="211" rx="31" ry="37" fill="{_SKIN}"/>'
        '<g fill="#1b2130"><circle cx="113" cy="208" r="3.5"/>'
        '<circle cx="137" cy="208" r="3.5"/></g>'
        f"{headwear.format(gold=_GOLD, robe=robe)}"
        f'<g fill="{_PAPER}">{_pip(suit, 125, 302, 0.34)}</g>'
        f'<rect x="22" y="116" width="206" height="212" rx="12" fill="none" stroke="{_GOLD}" '
        'stroke-width="4"/>'
    )


def _pip(suit: str, x: float, y: float, size: float) -> str:
    return f'<path d="{_SUITS[suit]}" transform="translate({x:g} {y:g}) scale({size:g})"/>'


def _card(title: str, content: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 250 350" width="250" height="350" '
        f'role="img"><title>{title}</title><rect x="2" y="2" width="246" height="346" rx="20" '
        f'fill="{_PAPER}" stroke="#9aa0ab" stroke-width="3"/>{content}</svg>\n'
    )
