"""`whyred comment` on a run that belongs to no pull request."""

from tests.support.outputs import BUG
from tests.support.process import QUICK, whyred
from tests.support.world import failed_run


async def test_a_default_branch_that_fails_again_needs_a_fix(github, repo, tmp_path):
    await failed_run(repo, BUG)
    await repo.commit()
    run = await failed_run(repo, BUG)
    workflow = {
        "GITHUB_API_URL": github.api_url,
        "GITHUB_TOKEN": github.workflow_token(repo),
        "GITHUB_REPOSITORY": repo.full_name,
        "GITHUB_OUTPUT": "output",
    }

    await whyred("comment", "--run", str(run.id), env=QUICK | workflow, cwd=tmp_path)

    assert (tmp_path / "output").read_text().startswith("state=needs_fix\n")
