"""A new subject is one folder and one line. This one counts the games that a user has joined."""

import json

import pytest
from marshmallow import fields

from kings_corner.app import SUBJECTS
from kings_corner.games.change import CommitHook
from kings_corner.games.service import GameService
from kings_corner.http.fields import about
from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json
from kings_corner.http.schemas import Reply
from kings_corner.http.service import use
from kings_corner.http.spec import document
from kings_corner.refusal import Refusal
from kings_corner.users.profiles import Users
from kings_corner.users.store.keys import user_key
from kings_corner.users.user_data import UserData
from tests.helpers.users import SECRET, User

toy_routes = Operations(__name__, Tag("toy", "A subject that only this test has."))


class JoinCount(Reply):
    """How often a user has sat down."""

    joins = fields.Integer(**about("At least one.", 3))


@toy_routes.operation("GET", "/v1/me/joins", answer=JoinCount, token="user", errors=[409])
def get_my_joins(caller):
    """Count my joins"""
    if not (joins := use(Joins).count(caller.user)):
        raise Refusal("never_joined", "You have joined no game.")
    return as_json({"joins": joins})


class Joins(CommitHook, UserData):
    def __init__(self, database):
        self._database = database

    def count(self, user):
        return int(self._database.call("GET", user_key(user, "joins")) or 0)

    def finish(self, change):
        for newcomer in change.newcomers:
            self._database.write("INCRBY", user_key(newcomer.user, "joins"), 1)

    def erase(self, user):
        self._database.write("DEL", user_key(user, "joins"))


def install(service):
    joins = service.add(Joins(service.database))
    service[GameService].slots.commit_hooks.append(joins)
    service[Users].data.append(joins)
    service.routes.append(toy_routes)
    service.error_codes.add({409: {"never_joined": "The user has joined no game."}})
    service.examples.append(lambda: {JoinCount: {"joins": 3}})


@pytest.fixture
def toy(make_api):
    api = make_api(subjects=(*SUBJECTS, install), jwt_secret=SECRET)
    api.http.event_hooks = {}  # they check answers against a document that lacks the toy
    return api


def test_its_route_shows_what_its_commit_hook_has_seen(toy):
    ada = User(toy)
    ada.create(), ada.create()
    assert ada.get("/v1/me/joins").json() == {"joins": 2}


def test_its_error_code_is_answered_and_explained(toy):
    answer = User(toy).get("/v1/me/joins")
    assert (answer.status_code, answer.json()["code"]) == (409, "never_joined")
    assert "has joined no game" in toy.get(answer.json()["type"]).text


def test_it_is_in_the_openapi_document(toy):
    spec = json.loads(document(toy.service))
    assert spec["paths"]["/v1/me/joins"]["get"]["tags"] == [spec["tags"][-1]["name"]] == ["toy"]
    schema = spec["components"]["schemas"]["JoinCount"]
    assert (schema["description"], schema["example"]) == (JoinCount.__doc__, {"joins": 3})
    assert "`never_joined`" in spec["components"]["responses"]["Error409"]["description"]


def test_an_erasure_takes_what_it_stores_of_the_user_and_their_guests(toy, backend):
    ada, guest, bo = User(toy, "ada"), User(toy), User(toy)
    for user in (ada, guest, bo):
        user.create()
    assert ada.post("/v1/me/merge", {"guest_token": guest.token}).is_success
    ada.erase()
    assert backend.client.keys("*:joins") == [user_key(bo.id, "joins").encode()]


def test_two_subjects_cannot_share_an_error_code(make_api):
    with pytest.raises(ValueError, match="never_joined"):
        make_api(subjects=(*SUBJECTS, install, install))


def test_a_whole_game_needs_no_subject_but_games(make_api):
    match = make_api(subjects=SUBJECTS[:1]).dealt([{}, {"bot": "easy"}]).play_out()
    assert match.game()["status"] == "finished"
    assert match.post(0, "rematch").status_code == 201
