"""Which of the sandbox's requests GitHub would charge."""


def requests_of(github):
    """Less the App's own, which have another quota than its installations'."""
    return [request for request in github.requests if not request.path.startswith("/app")]


def charged(requests):
    return [request for request in requests if request.status != 304]
