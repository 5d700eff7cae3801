"""Removes secrets from text before it is stored or shown. RE2 keeps it linear.

Fingerprints are made from redacted text. So a pattern that masks more or less of an ordinary error than it
did makes users lose that error's history: `python -m benchmarks.redaction` lists what changes.
"""

import re
from functools import cache, partial
from typing import Any

import re2

from bot.logs.private_keys import MARKER, mask_private_keys
from bot.paths import read_shipped_yaml

MASK = "***"

_KNOWN = read_shipped_yaml("secrets.yml")
_TOKENS: list[str] = _KNOWN["tokens"]
_TOKEN = f"((?:{'|'.join(_TOKENS)})+)"
_SECRET_NAME = (
    r"(?:password|passwd|passphrase|secret(?:_key)?(?:_base)?|[_.-]token|(?:auth|access|api)token|credentials?"
    r"|(?:api|access|secret|private|account|signing|encryption)[_-]?key|_auth|_pass|_pwd)"
)
_VALUE = r"""(?:"[^"\n]+"|'[^'\n]+'|[^\s"'=&;,][^\s"'&;,]*)"""
_WITH_A_DIGIT = r"[\w+/=!@#$%.-]*(?:[a-z]\d|\d[a-z])[\w+/=!@#$%.-]*"

# In every pattern, the one group that takes part in the match is the secret.
# These are masked whatever the value is.
_ALWAYS = (
    r"://([^\s/:@]*:[^\s/]+|[^\s/:@]{16,})@",
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?s:.*?)(?:-----END [A-Z ]*-----|\z))",
    r"([A-Za-z0-9+/=]{2,})(?:\\+[rn])*-----END [A-Z ]*PRIVATE KEY",
    r"(?i)\b(?:proxy-)?authorization[\"']?\s*[:=]\s*[\"']?(?:(?:basic|bearer|token|digest)\s+)?([^\s\"']{4,})",
    r"(?i)(?:\bbearer\s+|bearer(?:%20|\\+(?:u0020|x20|t)))([\w.~+/-]{16,}=*)",
    r"(?i)\b(?:x-api-key|x-auth-token|private-token|(?:set-)?cookie):[ \t]*([^\n\"']{8,})",
    r"(?i)[?&](?:amp;)?(?:sig|signature|token|key|code|jwt|auth|x-(?:amz|goog)-(?:signature|credential"
    r"|security-token))=([^\s&\"'<>]+)",
    r"(?:hooks\.slack\.com/(?:services|workflows)/|discord(?:app)?\.com/api/webhooks/)([\w/-]+)",
    rf"(?i)(?:{_SECRET_NAME}|\btoken)=({_VALUE})",
    rf"""(?i)(?:{_SECRET_NAME}|\btoken)["']?[ \t]*(?::|=>?)[ \t]*("[^"\s]{{4,}}"|'[^'\s]{{4,}}')""",
    # Unquoted after a colon, a plain word is more often prose ("invalid secret: expired") than a secret.
    rf"(?i)(?:{_SECRET_NAME}|\btoken)[ \t]*[:=][ \t]+({_WITH_A_DIGIT})",
    r"(?im)\b(?:\w+_)?(?:password|passwd|secret|api_key):[ \t]+([^\s\"']{6,})$",
    r"(?i)--(?:password|token|api-key|client-secret)[ \t]+([^\s-]\S{3,})",
    r"\bcurl\b[^\n]*? (?:-u|--user) [\"']?[^\s:]+:([^\s\"']+)",
    rf"(?:^|[^A-Za-z0-9]|%[0-9A-F]{{2}}){_TOKEN}",
)
# A token's prefix may also be the end of a word, as in `linuxapp-release-build` or `task-` before a hash.
_GLUED_TOKEN = rf"[A-Za-z0-9]{_TOKEN}"
_WORDS = re.compile(rb"(?:sk-|(?!.*[a-f0-9]{32}))[^A-Z]*")
# Escaped characters and colour codes end in a letter or digit, so they hide where the next word starts.
_ESCAPE = re.compile(
    rb"(\\(?:x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|[0-3][0-7]{2}|[0bfnrtv])|%(?:25)?[0-9A-Fa-f]{2}|\[[0-9;]{0,20}[mK])"
)

_QUOTE = r"""(?:\\*["']|&quot;)"""  # also as JSON inside JSON, and XML, write it
_QUOTED = r"""(?:"(?:[^"\\\n]|\\.)+"|'(?:[^'\\\n]|\\.)+'|\\+"[^\n]*?\\"|\\+'[^\n]*?\\'|&quot;[^\n]*?&quot;)"""
_QUOTED_WORD = rf"""{_QUOTE}[^\s"']{{4,}}?{_QUOTE}"""
_NO_PATH = rf"""[^\s;/\\.~`"'][^\s;:]*|{_QUOTED_WORD}"""
_RANDOM = r"[\w+/.-]{8,}\d[\w+/=.-]*|[\w+/.-]*\d[\w+/=.-]{8,}"
_IS = rf"{_QUOTE}?\]?[ \t]*(?:=>|:=|[:=])[ \t]*"
_LIST = r"(?:(?:\[\]string)?[\[{] ?)?"
_PASSWORD = r"(?:pass(?:word|wd|phrase)|(?:db|smtp|store|key|admin|user|root)(?:pass|pwd)|clientsecret)"
# Parsers and pagers have tokens too, so a camelCase one needs a known kind or a random value.
_CAMEL_NAME = (
    r"(?:(?:refresh|\bid|session|bearer|security|csrf|xsrf|jwt|oidc|github|gitlab|npm|slack|vault|bot|app|user"
    r"|admin|client|deploy|sas|private|secret|personal|service|registry|reset)token"
    r"|(?:master|licen[sc]e|ssh|deploy|admin|subscription|shared|hmac)_?key|sharedaccesssignature)"
)
_ANY_NAME = rf"(?:{_SECRET_NAME}|{_PASSWORD}|{_CAMEL_NAME})"
_HEADER = r"(?:\b|http_|proxy)authorization"
_HEADER_IS = rf"(?:{_IS}(?:\{{ name: '\w+', value: )?|{_QUOTE}, ?(?:{_QUOTE}?value{_IS})?){_LIST}b?{_QUOTE}?"
_SCHEME = r"(?:basic|bearer|token|bot|negotiate|ntlm|api-?key|key|jwt|ssws|splunk|sharedkey)"

# A command is printed as a shell reads it, or as a list of quoted words.
_NEXT = rf"(?:[ \t]+|{_QUOTE}, ?{_QUOTE})"
_WORD = rf"""({_QUOTED}|[^\s"'\\<>|&-][^\s"']*)"""
_PASSWORD_FLAGS = {program.replace(" ", _NEXT): flag for program, flag in _KNOWN["password_options"].items()}


def _option_of(program: str, flag: str) -> str:
    start = r"""(?:^|[\s"'`(\[\]]|bin/|tools\d*/)"""
    return rf"{start}(?:{program})(?:\.exe)?(?:{_NEXT}[^\n;&|]*?)??{_NEXT}{flag}"


# These are masked unless the value is `_NO_SECRET`. They run first, as they know better where it ends.
_LIKELY = (
    # In a URL, a password that holds `/`. A port is not one.
    r"\b(?:postgres|mysql|mariadb|mssql|redis|amqp|mongodb)[\w+]*://([\w.%+-]*:[^\s\"'?]+)@",
    r"://((?:[\w.%+-]{2,})?:(?:\d*[^\s\d/@][^\s/@]*|\d?|\d{6,})/[^\s@]*[^\s@/]|[\w.+-]+@[\w.-]+:[^\s/]+)@\w",
    r"\b\w+:([^\s/]\S*)@(?:tcp|unix)\(|(?:oracle:thin:|\bsqlplus (?:-\w+ )*)\w+/(\S+)@",
    # Connection strings. The shell's PWD holds a path.
    rf"(?i);(?:pwd|password) ?= ?(\{{[^\n]*?\}}|{_QUOTED}|[^\s;\"'][^\n;\"']*);",
    rf"""(?i)[;?&]pwd=({_VALUE})|\bpwd ?= ?({_NO_PATH});|(?-i:; Pwd)=({_NO_PATH})""",
    rf"(?i){_HEADER}{_IS}{_LIST}{_QUOTE}?(?:digest|oauth|hawk|aws4-\S+) (\w+=[^\n]+)",
    rf"(?i){_HEADER}{_HEADER_IS}(?:{_SCHEME} +(?:token=\"?)?([^\s\"'\\\]]+)|[a-z-]+ ([\w+/=-]{{20,}}))",
    rf"(?i){_HEADER}{_QUOTE}?\]? ?(?:=>|:) ?{_LIST}b?{_QUOTE}([^\s\"'\\]{{8,}}){_QUOTE}",
    rf"(?i)\bcookie{_QUOTE}{_IS}{_LIST}b?{_QUOTE}([\w.-]+=[^\n\"'\\]+)",
    # A name and its value, as languages print their maps and records.
    rf"(?i){_PASSWORD}{_IS}b?({_QUOTED})",
    rf"(?i)(?:{_ANY_NAME}|{_QUOTE}(?:token|pwd)){_IS}{_LIST}(?:b|Some\()?({_QUOTED_WORD})",
    rf"(?i)(?:{_PASSWORD}|{_CAMEL_NAME})=([^\s\"'=&;,>\\][^\s\"'&;,]*)",
    rf"(?i)(?:{_PASSWORD}|{_CAMEL_NAME}|\bpwd)[ \t]*[:=][ \t]+({_WITH_A_DIGIT})",
    rf"(?i)(?:{_ANY_NAME}|\btoken)\] => (\S+)",
    rf"(?i)[\[{{ ][\w-]*(?:{_ANY_NAME}|(?-i:Token)):\[?([^\s:\"'\[\]{{}}?+-][^\s\]}}]*)(?:[\]}}]| [\w-]+:\S)",
    rf"(?:[a-z]Token{_IS}{_QUOTE}?|\b(?:pass|auth){_IS}{_QUOTE})({_RANDOM})|\btoken: Some\(({_QUOTED_WORD})",
    rf"""(?i){_ANY_NAME}{_QUOTE}?,?\s*{_QUOTE}?value{_IS}({_QUOTED}|[^\s"',}}]+)""",  # as in Kubernetes
    rf"(?i){_ANY_NAME}%3D((?:[\w.~+-]|%[3-7]\w|%2[^6])+)",
    rf"(?i)<[\w:.-]*{_ANY_NAME}>([^<\n]+)</|{_PASSWORD}\" value=({_QUOTED})",
    rf"(?i)\b(?:identified by|(?:with|encrypted|login) password) ({_QUOTED})",
    r"\bmachine \S+ login \S+ password (\S+)",
    # Options.
    rf"(?i)[\s\"']--?(?:[a-z]+-)*(?:{_PASSWORD}|{_CAMEL_NAME}|token|(?:api|access|secret)-?key|[a-z]+-secret){_NEXT}{_WORD}",
    rf"(?i)[\s\"']--(?:[a-z]+-)?(?:pass|pwd|secret)(?:=|{_NEXT})({_WITH_A_DIGIT})|-pass(?:in|out|word)?{_NEXT}pass:{_WORD}",
    *(_option_of(program, flag) + rf"(?:=|{_NEXT})?{_WORD}" for program, flag in _PASSWORD_FLAGS.items()),
    _option_of(r"mysql(?:dump|admin|import|check|sh)?|mariadb(?:-dump|-admin)?|7z|rar", "-p") + _WORD,
    _option_of("curl", "(?:-u|--user|--proxy-user)") + rf"""(?:=|{_NEXT})?["']?[^\s:"']+:{_WORD}""",
    rf"(?:-u|--user(?:name)?){_NEXT}\S+?{_NEXT}-p{_NEXT}({_WITH_A_DIGIT})",
    rf"(?i)ConvertTo-SecureString (?:-String )?{_WORD}",
    rf"\becho (?:-n )?{_WORD} ?\|[^\n|]* --(?:password-stdin|with-token)",
    rf"(?i)\b(?:config|configure) set \S*{_SECRET_NAME} {_WORD}",
)
# A variable, a placeholder, a port, or a sentence that goes on, as in "the --token flag".
_NO_SECRET = re.compile(
    rb"""(?is)[\\"']*(?:(?:\$[A-Z_]+|\$[{(].*|<.*>|\[.*\]|\*+|\d+:[\d:]+|null|nil|none|true|false|undefined|str"""
    rb"""|string|option|flag|argument|is|was|or|and|to|for|with|must|requires?|required|not|when|if|in)"""
    rb"""[\\"'.,:)]*|(?:is|must|can.?t|cannot|should|expected|invalid|please) .*)"""
)
_MASKED_IN_BRACKETS = re.compile(rb"\*\*\*[)\]}>]+")
_LONG_RUN = re.compile(rb"[^A-Za-z0-9+/\\][A-Za-z0-9+/\\]{40}")
# A whole line of base64 that mixes cases and digits.
_BASE64_LINE = re.compile(
    rb"(?m)^([ \t]*+)(?=\S*[A-Z])(?=\S*[a-z])(?=\S*\d)[A-Za-z0-9+][A-Za-z0-9+/]{39,}+={0,2}$"
)
_PATTERNS = (*_LIKELY, *_ALWAYS, _GLUED_TOKEN)
_UNLESS = (*[_NO_SECRET] * len(_LIKELY), *[_MASKED_IN_BRACKETS] * len(_ALWAYS), _WORDS)
# Most text has none of these, and then no pattern needs to be tried, or even compiled.
_CLUES = (
    r"(?i:passw|passph|[\w-]pass(?:[^e]|$))|pass[ \t]*[^\w\s]",  # but not a test's `PASS`
    r"(?i)pwd|secret|token|key|auth|credential|cookie|bearer|signature|identified by",
    r"(?i)[?&;](?:sig|code|jwt)=|securestring",
    r"""://\S*@|@(?:tcp|unix)\(|sqlplus|oracle:|hooks|curl|mysql|mariadb|7z|\brar|[\s"']-p[\s"'\\]""",
    *_PASSWORD_FLAGS,
    *(re.sub(r"\[[^]]*\][{+*].*", "", token) for token in _TOKENS),  # how each starts
)
_AT_ONCE = 4
_MEMORY = 1024**2  # for each such set of patterns
_MAX_PASSES = 8


def redact(text: str) -> str:
    """Redacting the result again changes nothing."""
    data = text.encode(errors="replace")
    for _ in range(_MAX_PASSES):
        before, data = data, _redact_once(data)
        if data == before:
            return data.decode(errors="replace")
    return MASK


def _redact_once(data: bytes) -> bytes:
    if has_base64 := MARKER in data or _LONG_RUN.search(b" " + data):
        data = mask_private_keys(data)
    if _any_of(_CLUES).Match(data):
        # The whole text goes first, as an escape may be a part of a secret.
        parts = _ESCAPE.split(_apply_patterns(data))
        parts[2::2] = [_apply_patterns(p) if _any_of(_CLUES).Match(p) else p for p in parts[2::2]]
        data = b"".join(parts)
    return _BASE64_LINE.sub(rb"\1***", data) if has_base64 else data


def _apply_patterns(data: bytes) -> bytes:
    for index in _patterns_in(data):
        data = re2.sub(_PATTERNS[index].encode(), partial(_masked, unless=_UNLESS[index]), data)
    return data


def _patterns_in(data: bytes) -> list[int]:
    """A few at a time, as one automaton for them all is slow to build."""
    starts = range(0, len(_PATTERNS), _AT_ONCE)
    found = ((start, _any_of(_PATTERNS[start : start + _AT_ONCE]).Match(data)) for start in starts)
    return sorted(start + index for start, indexes in found for index in indexes or ())


def _masked(found: Any, unless: re.Pattern[bytes]) -> bytes:
    (start, end), text = found.span(found.lastindex), found.string
    secret = text[start:end]
    mask = secret if unless.fullmatch(secret) else MASK.encode()
    return bytes(text[found.start() : start] + mask + text[end : found.end()])


@cache
def _any_of(patterns: tuple[str, ...]) -> Any:
    options = re2.Options()
    options.max_mem = _MEMORY
    present = re2.Set.SearchSet(options)
    for pattern in patterns:
        present.Add(pattern)
    present.Compile()
    return present
