"""What GitHub's own parser makes of a comment."""

import re
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options

OUR_TAGS = {
    *("p", "h3", "strong", "b", "code", "pre", "a", "ul", "li", "sub", "blockquote"),
    *("details", "summary", "table", "thead", "tbody", "tr", "th", "td"),
}


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.live_text, self.code, self.links, self.tags, self.open_tags = "", "", [], set(), []
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open_tags.append(tag)
        self.live_text += " "
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_endtag(self, tag):
        assert self.open_tags.pop() == tag

    def handle_data(self, data):
        if "code" in self.open_tags:
            self.code += data
        else:
            self.live_text += data


def assert_inert(markdown, links_to="http://127.0.0.1"):
    """No mention, reference, foreign link or foreign tag, and everything that opens is closed."""
    rendered = Rendered(markdown)
    assert not rendered.open_tags
    assert rendered.tags <= OUR_TAGS
    assert not re.search(r"@\w|#\d|://", rendered.live_text, re.ASCII)
    assert all(link.startswith(links_to) for link in rendered.links)
    return rendered
