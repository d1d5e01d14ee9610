"""Schemathesis, seeded. FUZZ_EXAMPLES=1000 FUZZ_SEED=7 makes a longer and different run."""

import os

from tests.helpers.tools import ROOT
from tests.kit.shell import KIT, run


def test_the_service_does_what_its_document_says(instance, tmp_path):
    printed = run(
        *("schemathesis", "--config-file", KIT / "schemathesis.toml", "--no-color", "run"),
        f"{instance.url}/openapi.json",
        *("--seed", os.environ.get("FUZZ_SEED", "1"), "--generation-database", "none"),
        *("--max-examples", os.environ.get("FUZZ_EXAMPLES", "20")),
        *("--suppress-health-check", "all"),
        cwd=tmp_path,
        seconds=3000,
        PYTHONPATH=str(ROOT),
    )
    print(printed)
    assert "Stateful" in printed
    # The hooks themselves use none of these.
    for action in ("draw", "play", "shift", "tuck", "undo", "end-turn"):
        route = f'route="/v1/games/<game_id>/{action}",status="200"'
        assert instance.metric(f'kings_requests_total{{method="POST",{route}'), action
    reached = {"guests": 201, "quick-match": 201, "me/games": 200, "me": 204}
    reached |= {"me/profile": 200, "me/inbox": 200, "me/blocks/<user_id>": 204}
    reached |= {f"admin/games/<game_id>/players/<player_id>/{a}": 200 for a in ("rename", "token")}
    for route, status in reached.items():
        assert f'"route": "/v1/{route}", "status": {status}' in instance.output
    assert '"level": "error"' not in instance.output
