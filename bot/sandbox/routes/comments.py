"""Comments on pull requests, and reactions to them."""

from aiohttp import web

from bot.sandbox import changes
from bot.sandbox.errors import ApiError, found, invalid
from bot.sandbox.records import Comment
from bot.sandbox.routes.call import Call, Routes, parse_time
from bot.sandbox.shapes import pulls
from bot.sandbox.state import Reaction

routes = Routes()

# The documented limit. GitHub has been seen to take more, which nobody should rely on.
_MAX_CHARACTERS = 65_536
_MAX_COMMENTS = 2500


def _comment(call: Call) -> Comment:
    return found(call.repo.comments.get(call.number()))


def _text(call: Call) -> str:
    text = call.body.get("body")
    if not isinstance(text, str) or not text.strip():
        raise invalid("IssueComment", "body", "Body cannot be blank")
    if len(text) > _MAX_CHARACTERS:
        raise invalid("IssueComment", "body", f"Body is too long (maximum is {_MAX_CHARACTERS} characters)")
    return text


@routes("GET", "/issues/comments/{id}", "pull_requests")
def get_comment(call: Call) -> web.Response:
    return web.json_response(pulls.comment(_comment(call)))


@routes("PATCH", "/issues/comments/{id}", "pull_requests")
def update_comment(call: Call) -> web.Response:
    """Write access is enough to edit anyone's comment."""
    comment = _comment(call)
    call.github.webhooks.send_later(changes.edit_comment(comment, _text(call), call.caller.login))
    return web.json_response(pulls.comment(comment))


@routes("DELETE", "/issues/comments/{id}", "pull_requests")
def delete_comment(call: Call) -> web.Response:
    comment = _comment(call)
    call.github.webhooks.send_later(changes.remove_comment(comment, call.caller.login))
    return web.Response(status=204)


@routes("GET", "/issues/comments/{id}/reactions", "pull_requests")
def list_reactions(call: Call) -> web.Response:
    return call.page(_comment(call).reacted, lambda reaction: pulls.reaction(call.repo, reaction))


@routes("POST", "/issues/comments/{id}/reactions", "pull_requests")
def react(call: Call) -> web.Response:
    comment, user, content = _comment(call), call.caller.login, call.body.get("content", "")
    if content not in pulls.REACTIONS:
        raise invalid("Reaction", "content", f"{content!r} is not a reaction")
    if comment.pull.locked:
        raise ApiError(403, "Issue is locked")
    for reaction in comment.reacted:
        if (reaction.user, reaction.content) == (user, content):
            return web.json_response(pulls.reaction(call.repo, reaction))
    comment.reacted.append(Reaction(call.github.next_id(), user, content, call.github.clock.tick()))
    return web.json_response(pulls.reaction(call.repo, comment.reacted[-1]), status=201)


@routes("GET", "/issues/{id}/comments", "pull_requests")
def list_comments(call: Call) -> web.Response:
    comments = found(call.repo.pulls.get(call.number())).comments
    if "since" in call.query:
        since = parse_time(call.query["since"], "since")
        comments = [comment for comment in comments if comment.updated_at >= since]
    return call.page(comments, pulls.comment)


@routes("POST", "/issues/{id}/comments", "pull_requests")
def create_comment(call: Call) -> web.Response:
    pull = found(call.repo.pulls.get(call.number()))
    if pull.locked:
        raise ApiError(403, "Unable to create comment because issue is locked.")
    if len(pull.comments) >= _MAX_COMMENTS:
        raise ApiError(403, f"Commenting is disabled on issues with more than {_MAX_COMMENTS} comments")
    comment, webhook = changes.add_comment(pull, _text(call), call.caller.login)
    call.github.webhooks.send_later(webhook)
    return web.json_response(pulls.comment(comment), status=201)
