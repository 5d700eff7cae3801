"""Checks traffic against GitHub's own OpenAPI descriptions, which .ci/tools installs.

Each check raises AssertionError, and skips the test when the descriptions are missing.
"""

import json
import re
from functools import cache

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.support.needs import TOOLS, need

REST = "rest-24.0.0.json"
WEBHOOKS = "webhooks-12.1.0.json"


def is_installed():
    return (TOOLS / "spec" / REST).exists()


def check_request(request):
    """A recorded request has a real route, known and valid query parameters, and a valid body."""
    what = f"{request.method} {request.path}"
    operation = _operation(request)
    parameters = [_resolve(each) for each in operation.get("parameters", [])]
    known = {each["name"]: _resolve(each["schema"]) for each in parameters if each["in"] == "query"}
    for name, text in request.query.items():
        assert name in known, f"{what}: unknown query parameter {name!r}"
        _validate(REST, known[name], _typed(text, known[name]), f"{what}: query parameter {name!r}")

    expected = operation.get("requestBody")
    if not request.body and not (expected and expected.get("required")):
        return
    assert expected, f"{what} takes no body"
    schema = expected["content"]["application/json"]["schema"]
    _validate(REST, schema, request.body, f"{what}: body")
    # GitHub ignores a misspelt field, so the schema allows it.
    unknown = request.body.keys() - _fields(schema)
    assert not unknown, f"{what}: unknown fields {sorted(unknown)}"


def check_response(request, status, body):
    """The status is documented for the request, and the parsed body fits its schema."""
    what = f"{request.method} {request.path} -> {status}"
    responses = _operation(request)["responses"]
    assert str(status) in responses, f"{what}: undocumented status"
    content = _resolve(responses[str(status)]).get("content", {})
    if "application/json" in content:
        _validate(REST, content["application/json"]["schema"], body, what)
    else:
        assert not body, f"{what}: undocumented body"


def check_webhook(event, payload):
    name = "-".join(filter(None, [event, payload.get("action")])).replace("_", "-")
    webhooks = _description(WEBHOOKS)["webhooks"]
    assert name in webhooks, f"unknown webhook {name}"
    schema = webhooks[name]["post"]["requestBody"]["content"]["application/json"]["schema"]
    _validate(WEBHOOKS, schema, payload, name)


@cache
def _description(name):
    path = TOOLS / "spec" / name
    need(path.exists(), "GitHub's OpenAPI descriptions (run .ci/tools)")
    description = json.loads(path.read_bytes(), object_hook=_spell_out_nullable)
    if name == REST:
        # It wants an account to be both a user and an enterprise. The webhooks' description says either.
        account = description["components"]["schemas"]["installation"]["properties"]["account"]["anyOf"][0]
        account["anyOf"] = account.pop("allOf")
    return description


def _spell_out_nullable(node):
    """OpenAPI 3.0 has a keyword of its own where JSON Schema has the type "null"."""
    return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") is True else node


def _resolve(node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return _description(REST)["components"][section][name]


def _fields(schema):
    schema = _resolve(schema)
    parts = [part for key in ("allOf", "anyOf", "oneOf") for part in schema.get(key, [])]
    return set(schema.get("properties", {})).union(*map(_fields, parts))


@cache
def _routes(method):
    """A pattern for each operation, those with the most literal text first."""
    paths = _description(REST)["paths"]
    templates = [template for template in paths if method in paths[template]]
    templates.sort(key=lambda template: -len(re.sub(r"\{.*?\}", "", template)))
    return [(_pattern(template, paths[template][method]), paths[template][method]) for template in templates]


def _pattern(template, operation):
    pattern = re.escape(template)
    for parameter in map(_resolve, operation.get("parameters", [])):
        numeric = _resolve(parameter["schema"]).get("type") == "integer"
        value = r"\d+" if numeric else ".+" if parameter.get("x-multi-segment") else "[^/]+"
        pattern = pattern.replace(re.escape(f"{{{parameter['name']}}}"), value)
    return re.compile(pattern)


def _operation(request):
    # GitHub's own links and redirects use this form, which the description leaves out.
    path = re.sub(r"^/repositories/\d+", "/repos/owner/name", request.path)
    for pattern, operation in _routes(request.method.lower()):
        if pattern.fullmatch(path):
            return operation
    raise AssertionError(f"GitHub has no route {request.method} {request.path}")


def _typed(text, schema):
    if schema.get("type") == "integer" and text.isdecimal():
        return int(text)
    if schema.get("type") == "boolean":
        return {"true": True, "false": False}.get(text, text)
    return text


def _validate(description, schema, value, what):
    validator = Draft202012Validator({**schema, "components": _description(description)["components"]})
    error = best_match(validator.iter_errors(value))
    assert error is None, f"{what}: {error.json_path}: {error.message[-300:]}"
