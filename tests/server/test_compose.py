"""docker-compose.yml hands the service its settings."""

import re
from dataclasses import fields

from kings_corner.infra.settings import Settings
from tests.helpers.tools import ROOT

COMPOSE = (ROOT / "docker-compose.yml").read_text()


def environment():
    """Of the `api` service. Compose looks up a name that has no value, and omits it if unset."""
    block = re.search(r"^  api:\n(?:    .*\n)*?    environment:\n((?:      .*\n)+)", COMPOSE, re.M)
    return dict(re.findall(r"^      (\w+): ?(.*)$", block[1], re.M))


def test_every_setting_is_passed_through():
    names = [f"KINGS_{setting.name.upper()}" for setting in fields(Settings)]
    given = environment()
    passed = {name for name in given if re.fullmatch(rf"(\$\{{{name}:-.+\}})?", given[name])}
    assert {*names, "HTTPS_PROXY", "NO_PROXY"} - passed == set()


def test_an_unset_or_empty_variable_keeps_the_images_default():
    defaults = dict(re.findall(r"(KINGS_\w+)=(\S+)", (ROOT / "Dockerfile").read_text()))
    defaults["KINGS_REDIS_URL"] = "redis://redis:6379"
    expected = {name: f"${{{name}:-{default}}}" for name, default in defaults.items()}
    assert {name: value for name, value in environment().items() if value} == expected


def test_the_only_published_port_is_the_one_served_and_only_over_ipv4():
    port = environment()["KINGS_PORT"]
    (ports,) = re.findall(r"^    ports:\n((?:      .*\n)+)", COMPOSE, re.M)
    assert re.findall(r"^ +- (.+)", ports, re.M) == [f'"0.0.0.0:{port}:{port}"']
