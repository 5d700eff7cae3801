"""A third owner's story, with what 0.3.0 added: incidents, alerts, shared rules, disputes and sessions."""

import json
from types import SimpleNamespace

from tests.compat.story import FLAKE, number_from, whole_run

SHARED = "rules: [{id: no-licence, contains: no free seat, blame: infra, advice: Ask for another seat.}]\n"
REMOVED = FLAKE.replace(
    "AssertionError: assert 'pending' == 'delivered'",
    "AttributeError: module 'numpy' has no attribute 'float_'",
)


def alerts_to(chat):
    return {"whyred_alerts": json.dumps({"studio": chat.url("studio")})}


async def history(github, settle):
    """One default branch breaks twice, and then another, which shows that all three are one incident."""
    number_from(github, 8_000_000_001)
    shared, player, editor = (github.repository(f"studio/{name}") for name in (".github", "player", "editor"))
    await shared.commit({".github/whyred.yml": SHARED})
    await player.commit({".github/whyred.yml": "extends: .github\n", "CODEOWNERS": "* @studio/media\n"})
    await settle()
    number_from(github, 8_000_001_001)
    pull = await player.open_pull()
    await whole_run(pull, "error: no free seat on the licence server")
    await settle()
    number_from(github, 8_000_002_001)
    await pull.say("@bot wrong there are seats")
    await settle()
    runs = [(player, output) for output in (None, REMOVED, None, None, None, REMOVED)]
    runs += [(editor, None), (editor, f"Successfully installed numpy-2.0.0\n{REMOVED}")]
    runs += [(player, f"Successfully installed numpy-2.0.0\n{REMOVED}")]
    for place, (repo, output) in enumerate(runs):
        number_from(github, 8_000_003_001 + place * 1000)
        await whole_run(repo, output, commit=await repo.commit())
        await settle()
    return SimpleNamespace(player=player, editor=editor, pull=pull)
