import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from bot.paths import CONFIG_DIR
from bot.rules.loader import check_config
from bot.rules.schema import config_schema


def test_the_saved_schema_is_current():
    saved = (CONFIG_DIR / "whyred.schema.json").read_text(encoding="utf-8")

    assert saved == config_schema(), "run: whyred rules schema > config/whyred.schema.json"
    Draft202012Validator.check_schema(json.loads(saved))


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ((CONFIG_DIR / "whyred.example.yml").read_text(encoding="utf-8"), True),
        ("", True),
        ("ignore_jobs: nightly", True),
        ("rules:\nrerun:\nignore_jobs:", True),
        ("ignore_job: nightly", False),
        ("rules: [{id: a}]", False),
        ("rules: [{id: a, contains: db down, blame: nobody}]", False),
        ("rerun: {max_attempts: 0}", False),
    ],
    ids=range(8),
)
def test_editors_and_the_loader_agree(text, valid):
    assert Draft202012Validator(json.loads(config_schema())).is_valid(yaml.safe_load(text)) is valid
    assert (check_config(text.encode()) == ()) is valid
