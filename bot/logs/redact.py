"""Removes secrets from text before it is stored or shown. RE2 keeps it linear."""

import re
from functools import cache
from typing import Any

import re2

MASK = "***"

_TOKENS = (
    r"gh[pousr]_[A-Za-z0-9]{16,}",
    r"ghs_\d+_[A-Za-z0-9_.-]{16,}",
    r"github_pat_\w{20,}",
    r"gl(?:pat|rt|dt|ptt|cbt|oas)-[\w.-]{16,}",
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}",
    r"AIza[\w-]{35}",
    r"ya29\.[\w.-]{20,}",
    r"GOCSPX-[\w-]{20,}",
    r"(?:xox[abeoprs]|xapp)-[\w-]{10,}",
    r"npm_[A-Za-z0-9]{30,}",
    r"pypi-Ag[\w-]{20,}",
    r"rubygems_[a-f0-9]{40,}",
    r"dckr_(?:pat|oat)_[\w-]{20,}",
    r"hf_[A-Za-z0-9]{30,}",
    r"hv[sbr]\.[\w-]{20,}",
    r"do[opr]_v1_[a-f0-9]{40,}",
    r"sk-(?:ant-|proj-|svcacct-)[\w-]{20,}",
    r"sk-[A-Za-z0-9]{32,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"whsec_[A-Za-z0-9+/]{24,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}",
    r"(?:sq[apu]|shp(?:at|ss|ca)|bkua)_[a-f0-9]{32,}",
    r"AGE-SECRET-KEY-1[A-Z0-9]{40,}",
)
_SECRET_NAME = (
    r"(?:password|passwd|passphrase|secret(?:_key)?(?:_base)?|[_.-]token|(?:auth|access|api)token|credentials?"
    r"|(?:api|access|secret|private|account|signing|encryption)[_-]?key|_auth|_pass|_pwd)"
)
_VALUE = r"""(?:"[^"\n]+"|'[^'\n]+'|[^\s"'=&;,][^\s"'&;,]*)"""

# Group 1 is kept and the rest of the match is masked.
_SECRETS = (
    r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)(?s:.*?)(?:-----END [A-Z ]*-----|\z)",
    r"(?i)(\b(?:proxy-)?authorization[\"']?\s*[:=]\s*[\"']?(?:(?:basic|bearer|token|digest)\s+)?)[^\s\"']{4,}",
    r"(?i)(\bbearer\s+)[\w.~+/-]{16,}=*",
    r"(?i)(\b(?:x-api-key|x-auth-token|private-token|(?:set-)?cookie):[ \t]*)[^\n\"']{8,}",
    r"(?i)([?&](?:amp;)?(?:sig|signature|token|key|code|jwt|auth|x-(?:amz|goog)-(?:signature|credential"
    r"|security-token))=)[^\s&\"'<>]+",
    r"(hooks\.slack\.com/(?:services|workflows)/|discord(?:app)?\.com/api/webhooks/)[\w/-]+",
    rf"(?i)((?:{_SECRET_NAME}|\btoken)=){_VALUE}",
    rf"""(?i)((?:{_SECRET_NAME}|\btoken)["']?[ \t]*(?::|=>?)[ \t]*)(?:"[^"\s]{{4,}}"|'[^'\s]{{4,}}')""",
    # Unquoted after a colon, a plain word is more often prose ("invalid secret: expired") than a secret.
    rf"(?i)((?:{_SECRET_NAME}|\btoken)[ \t]*[:=][ \t]+)[\w+/=!@#$%.-]*(?:[a-z]\d|\d[a-z])[\w+/=!@#$%.-]*",
    r"(?im)(\b(?:\w+_)?(?:password|passwd|secret|api_key):[ \t]+)[^\s\"']{6,}$",
    r"(?i)(--(?:password|token|api-key|client-secret)[ \t]+)[^\s-]\S{3,}",
    r"(\bcurl\b[^\n]{0,200}? (?:-u|--user) [\"']?[^\s:]+:)[^\s\"']+",
    r"(^|[^A-Za-z0-9]|%[0-9A-F]{2})(?:" + "|".join(f"(?:{token})" for token in _TOKENS) + ")",
)
_URL_CREDENTIALS = r"(://)(?:[^\s/:@]*:[^\s/]+|[^\s/:@]{16,})@"
# A private key's body, met line by line: a whole line of base64 that mixes cases and digits.
_KEY_BODY = re.compile(
    r"(?m)^([ \t]*+)(?=\S*[A-Z])(?=\S*[a-z])(?=\S*\d)[A-Za-z0-9+][A-Za-z0-9+/]{39,}+={0,2}$"
)


@cache
def _compiled() -> tuple[Any, list[tuple[str, str]]]:
    replacements = [(_URL_CREDENTIALS, MASK + "@"), *((pattern, MASK) for pattern in _SECRETS)]
    present = re2.Set.SearchSet()
    for pattern, _ in replacements:
        present.Add(pattern)
    present.Compile()
    return present, replacements


def redact(text: str) -> str:
    present, replacements = _compiled()
    data = text.encode(errors="replace")
    for index in sorted(present.Match(data) or ()):
        pattern, mask = replacements[index]
        data = re2.sub(pattern.encode(), rb"\1" + mask.encode(), data)
    return _KEY_BODY.sub(rf"\1{MASK}", data.decode(errors="replace"))
