"""What staff and a banned user are told about a record and a ban."""

import time
from datetime import datetime

import pytest

from tests.helpers.client import ok, wrong_fields
from tests.helpers.meetings import ban
from tests.helpers.users import ADMIN, SETTINGS

pytestmark = [pytest.mark.usefixtures("quick_erasures"), pytest.mark.settings(**SETTINGS)]


def seen_by_staff(user):
    return ok(user.api.get(f"/v1/admin/users/{user.id}", token=ADMIN))


def test_staff_see_the_record_as_its_user_does(ada, bo):
    ok(ada.set_profile(name="Ada", invitations_from="played_with"))
    ada.beat(bo)
    assert seen_by_staff(ada) == ok(ada.get("/v1/me"))
    assert "ban" not in seen_by_staff(ada)
    assert bo.get(f"/v1/admin/users/{ada.id}").is_client_error


def test_the_user_sees_their_ban_and_only_staff_see_its_note(ada, bo):
    ok(ban(ada, seconds=3600, note="Report 7: <b>rude</b>\n"))
    own = ok(ada.get("/v1/me"))["ban"]
    assert list(own) == ["until"]
    assert datetime.fromisoformat(own["until"]).timestamp() == pytest.approx(
        time.time() + 3600, abs=60
    )
    assert seen_by_staff(ada)["ban"] == own | {"note": "Report 7: <b>rude</b>\n"}
    assert "ban" not in ok(bo.get(f"/v1/users/{ada.id}"))


def test_a_note_stays_until_it_is_replaced_or_the_ban_is_lifted(ada):
    ok(ban(ada, seconds=60, note="First"))
    ok(ban(ada))
    assert seen_by_staff(ada)["ban"] == {"note": "First"}
    ok(ban(ada, note="Third"))
    ok(ada.erase())
    assert (seen_by_staff(ada)["ban"], ok(ada.get("/v1/me"))["ban"]) == ({"note": "Third"}, {})
    ok(ban(ada, "DELETE"))
    assert "ban" not in seen_by_staff(ada) | ok(ada.get("/v1/me"))
    ok(ban(ada))
    assert seen_by_staff(ada)["ban"] == {}
    assert wrong_fields(ban(ada, note="x" * 501)) == ["note"]


def test_a_merged_guests_id_leads_to_the_account_and_its_ban(ada, bo):
    ok(ada.merge(bo))
    ok(ban(bo, note="As a guest"))
    assert seen_by_staff(bo) == seen_by_staff(ada)
    assert seen_by_staff(ada)["ban"] == {"note": "As a guest"}
