import pytest

from tests.support.needs import need


@pytest.mark.parametrize(("setting", "outcome"), [("", pytest.skip), ("1", pytest.fail)], ids=["local", "ci"])
def test_a_missing_tool_skips_a_test_except_in_ci(monkeypatch, setting, outcome):
    monkeypatch.setenv("WHYRED_TEST_ALL", setting)
    assert need("path", "a tool") == "path"
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="a tool") as raised:
        need(None, "a tool")
    assert raised.type is outcome.Exception
