import json
import re

import pytest
from yarl import URL


@pytest.mark.parametrize("page", ["/settings/apps/new", "/organizations/acme/settings/apps/new"])
async def test_a_manifest_becomes_the_app_once(github, api, inbox, page):
    manifest = {
        "name": "My <Bot>",
        "url": "https://example.com",
        "redirect_url": f"{github.origin}/done",
        "hook_attributes": {"url": github.webhook_url},
        "default_events": ["push"],
    }
    form = (await api(f"POST {page}?state=abc", data={"manifest": json.dumps(manifest)})).content.decode()
    assert "My &lt;Bot&gt;" in form
    confirmed = await api("POST " + re.search(r'action="(.*?)"', form)[1])
    query = URL(confirmed.headers["Location"]).query
    assert query["state"] == "abc"

    convert = f"POST /app-manifests/{query['code']}/conversions"
    app = (await api(convert, token=None)).json
    assert (app["slug"], app["events"], app["pem"]) == ("my-bot", ["push"], github.env()["GH_PRIVATE_KEY"])
    assert (await api(convert, token=None)).status == 404

    await api(f"POST {app['html_url']}/installations/new", data={"owner": "other"})
    assert (
        github.webhooks.last("installation", "created").payload["installation"]["account"]["login"] == "other"
    )


@pytest.mark.parametrize(
    "manifest", ["", "[]", "{}", '{"url": "https://example.com", "default_events": ["push"]}']
)
async def test_an_invalid_manifest_is_refused(api, manifest):
    assert (await api("POST /settings/apps/new", data={"manifest": manifest})).status == 422
