"""The JSON Schema of `.github/whyred.yml`, for editors. `config/whyred.schema.json` is this, saved."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from bot.rules.config import RepoConfig


class _AsWritten(GenerateJsonSchema):
    """Describes what people may write, which is more than the model keeps."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        listed = super().tuple_schema(schema)
        return {"anyOf": [listed["items"], listed]} if listed["items"].get("type") == "string" else listed


def config_schema() -> str:
    schema = RepoConfig.model_json_schema(schema_generator=_AsWritten)
    schema["$defs"]["RuleConfig"]["anyOf"] = [{"required": ["contains"]}, {"required": ["match"]}]
    for key in schema["properties"].values():  # a key may be left empty
        forms = key.pop("anyOf", None) or [{name: key.pop(name) for name in ("type", "$ref") if name in key}]
        key["anyOf"] = [*forms, {"type": "null"}]
    schema["properties"]["_extends"] = schema["properties"]["extends"]
    heading = {
        "$schema": _AsWritten.schema_dialect,
        "title": "whyred configuration",
        "type": ["object", "null"],
    }
    return json.dumps(heading | schema | heading, indent=2, ensure_ascii=False) + "\n"
