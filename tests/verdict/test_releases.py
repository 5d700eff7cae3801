"""Which release a failure may come from."""

import pytest

from bot.diagnosis.model import MovedVersion
from bot.verdict.releases import release_behind
from tests.support.cases import case, failure

ARRAYS = MovedVersion("arrays", "2.2.1", "2.3.0")
IMAGE = MovedVersion("runner image", "20260301.1", "20260308.1")


@pytest.mark.parametrize(
    ("error", "packages", "expected"),
    [
        ("AttributeError: module 'arrays' has no attribute 'float_'", (), ARRAYS),
        ("TypeError: mean() got an unexpected keyword argument 'skip'", ("arrays",), ARRAYS),
        ("AssertionError: Arrays are not equal", ("arrays",), None),
        ("TypeError: 'NoneType' object is not subscriptable", (), None),
    ],
    ids=["it names the package", "it lies in it", "a failed assertion", "only the runner's image moved"],
)
def test_a_release_is_behind_an_error_that_comes_from_it(error, packages, expected):
    failed = failure(test="test_asserts", text=f"test_asserts: {error}", packages=packages)
    assert release_behind(failed, case(failed, moved=(IMAGE, ARRAYS))) == expected
