"""The operator's forbidden words."""

import pytest

from kings_corner.infra.settings import CannotStart, Settings, list_warnings, read_settings
from kings_corner.safety.words import ForbiddenWords
from tests.helpers.client import ok, wrong_fields
from tests.helpers.users import ADMIN, SETTINGS, User

pytestmark = pytest.mark.settings(**SETTINGS)

LIST = [
    "rot",
    "  *Gunk* ",
    "",
    "*",
    "bad egg",
    "straße",
    "e\u0301clair",
    "mud*",
    "a$$",
    "88",
    "grim",
    "\U0001f4a9",
]
REFUSED = [
    *("rot", "ROT", "Dry Rot!", "rot_99", "rot99", "x.rot", "\uff32\uff2f\uff34", "r\u200bot"),
    *(
        "Segunkle",
        "Bad-Egg",
        "STRASSE",
        "\u00e9clair",
        "muddy",
        "a$$",
        "a$$!",
        "me\U0001f4a9\ufe0f",
    ),
    *("Al88", "bad, egg", "GR\u0130M", "ro\ufe0ft"),
]
ALLOWED = ["Carrot", "Rotary", "bad", "egg bad", "eclair", "smudge", "a", "A Lovelace", "*", "1988"]


@pytest.mark.parametrize(
    ("lines", "refused", "allowed"),
    [
        (
            ["rot"],
            [
                "DryRot",
                "DRYRot",
                "RotKing",
                "R.O.T",
                "r o t",
                "r*o*t",
                "r0o0t",
                "rOt",
                "Dry Ro t",
                "XxROTxX",
                "ROTman",
                "r\u0336o\u0336t\u0336",
            ],
            ["Carrot", "CARROT", "Ro Tanaka", "Mr. Otto", "Root", "R. Oats T."],
        ),
        (
            ["*mud*", "!mahmud", " ! Bermudez"],
            ["m.u.d", "M U D", "sm.udge", "sMuDge", "Mahmud Mud", "Mahmudy", "Mah mud"],
            ["Mahmud", "MAHMUD_99", "AliMahmud", "Ana Bermudez", "Sam Udall"],
        ),
        (["*bad egg*"], ["BadEgg", "sinbad eggs", "b.a.d e.g.g"], ["Ba Deggs", "egg bad"]),
        (["*笨蛋*"], ["你笨 蛋啊"], ["笨人蛋"]),
        (["88"], ["8 8", "8.8"], ["818", "1988"]),
        (["mud*", "!mudassar*"], ["mu.ddy", "Mudlark"], ["Mudassara", "Mu Dong", "smudge"]),
    ],
)
def test_a_word_is_caught_however_it_is_written_unless_it_is_allowed(lines, refused, allowed):
    assert list(filter(ForbiddenWords(lines).are_in, refused + allowed)) == refused


def words_in(path):
    return read_settings({"KINGS_FORBIDDEN_WORDS": str(path)}, {}).forbidden_words


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")],
)
def test_a_list_works_as_editors_save_it(tmp_path, encoding, newline):
    (path := tmp_path / "words.txt").write_bytes(newline.join(LIST).encode(encoding))
    words = ForbiddenWords(words_in(path))
    assert list(filter(words.are_in, REFUSED + ALLOWED)) == REFUSED


@pytest.mark.parametrize(
    ("content", "named"),
    [(None, "No such file"), ("éclair".encode("cp1252"), "UTF-8"), (rb"{\rtf1 rot}", "rich text")],
)
def test_a_list_that_cannot_be_read_is_named(tmp_path, content, named):
    if content:
        (tmp_path / "words").write_bytes(content)
    with pytest.raises(CannotStart, match=f"^KINGS_FORBIDDEN_WORDS must be .*{named}"):
        words_in(tmp_path / "words")


def test_a_line_that_looks_like_a_list_or_a_comment_is_warned_of():
    lines = ("rot", "rot, mud", '"rot"', "rot # mild", "bad egg")
    (warning,) = list_warnings(Settings(forbidden_words=lines))
    assert ("line 2, 3, 4." in warning, "rot" in warning) == (True, False)


def test_every_path_by_which_a_name_arrives_is_checked(make_api):
    api = make_api(forbidden_words=("rot",), **SETTINGS)
    ada, match = User(api), api.create(1)
    rename = f"/v1/admin/games/{match.id}/players/{match.game()['players'][0]['id']}/rename"
    ways = {
        "players.1.name": lambda name: api.post("/v1/games", {"players": [{}, {"name": name}]}),
        "join": lambda name: match.post(None, "players", {"name": name}),
        "bot": lambda name: match.post(0, "players", {"name": name, "bot": "easy"}),
        "quick": lambda name: ada.post("/v1/quick-match", {"name": name}),
        "profile": lambda name: ada.set_profile(name=name),
        "rename": lambda name: api.post(rename, {"name": name}, token=ADMIN),
    }
    for way, send in ways.items():
        assert wrong_fields(send("R\u3164ot")) == [way if "." in way else "name"]
        ok(send("Carrot"))


@pytest.mark.parametrize("name", ["Rot", "Ro\u3164t"])
def test_a_profile_from_before_the_list_names_no_seat(api, ada, make_api, name):
    ok(ada.set_profile(name=name, avatar="owl"))
    ada = ada.via(make_api(forbidden_words=("rot",), **SETTINGS))
    shown = ok(ada.get("/v1/me")), ok(ada.get("/v1/users/ada")), ada.quick(), ada.create().game()
    assert ("'Ro" in str(shown), shown[0]["avatar"]) == (False, "owl")
