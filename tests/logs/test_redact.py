import base64
import random
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from bot.cli.main import app
from bot.logs import limits
from bot.logs.clean import shown
from bot.logs.redact import redact
from bot.paths import read_shipped_yaml
from bot.render.explanation import diagnosis_markdown
from tests.support.examples import examples
from tests.support.joblogs import diagnose, failing, work
from tests.support.outputs import pytest_output

SECRET = "Zq8" * 12  # put together here, so that no scanner takes this file for a leak

# `§` stands for the secret.
TOKENS = r"""
ghp_§
cloning with ghs_12345_eyJhbGciOi.§.a-b_c now
github_pat_§
glpat-§
npm_§
xoxb-§
sk-ant-§
eyJhbGciOiJIUzI1.§.c2ln
MIIE§+/§
client-key-data: LS0tLS1CRUdJTi§§§
https://§@example.com/a.git
"""
# These are masked whatever the secret looks like.
PLACES = r"""
https://ci:§@example.com/a.git
postgres://app:p@§@db/app
https://ci:§/§@example.com/a.git
https://ci:/§+§@example.com/a.git
https://me@example.com:§@example.com/a.git
postgresql+psycopg://app:12/§@§/§@db:5432/app
redis://:§/§@cache:6379
app:§@tcp(db:3306)/app
jdbc:oracle:thin:scott/§@db:1521/app
https://example.com/a?sv=1&sig=§&se=2
https://example.com/a?X-Amz-Signature=§
Server=db;Uid=sa;Pwd=§;Database=app
DRIVER={ODBC};UID=sa;PWD={§;§};
DRIVER={ODBC};UID=sa;PWD=§
Pwd=§;Server=db
Server=db; Pwd=§
Host=db;Password=§ §;Port=1
Endpoint=sb://a/;SharedAccessKeyName=root;SharedAccessKey=§
host=db user=app password=§ dbname=app
Authorization: Bearer §
Authorization: ApiKey §
Authorization: Digest username="ci", response="§"
Authorization: Token token="§"
extraheader = AUTHORIZATION: basic §
{"Authorization"=>"Basic §", "Accept"=>"*/*"}
{"authorization" => ["token §"]}
{:authorization=>"§"}
"HTTP_AUTHORIZATION"=>"Basic §"
map[Accept:[*/*] Authorization:[Basic §]]
map[Authorization:[§] Host:[a]]
http.Header{"Authorization":[]string{"token §"}}
{'Authorization': 'Token §'}
[(b'authorization', b'Basic §')]
{b'Authorization': b'Basic §'}
[ 'Authorization', 'Basic §' ]
Map(1) { 'authorization' => { name: 'Authorization', value: 'Basic §' } }
[{"name":"Authorization","value":"Basic §"}]
{\"Authorization\":\"Basic §\"}
[Authorization] => Basic §
{Authorization=[Basic §]}
map[X-Api-Key:[§]]
{"X-Api-Key"=>["§"]}
{"Cookie"=>"session=§; theme=dark"}
password=§
DB_PASSWORD: §
SECRET_KEY_BASE=§
{"client_secret": "§"}
{"password": "§ § §"}
{"password": "§\"§"}
{\"password\":\"§\"}
{\"password\": \"§ §\", \"user\": \"ci\"}
{\\\"api_key\\\":\\\"§\\\"}
{\"token\":\"§\"}
{\'secret\': \'§\'}
{&quot;password&quot;:&quot;§&quot;}
{ refreshToken: '§', expires: 3 }
{"idToken":"§"}
sessionToken=§
dbPass: "§"
{User:ci Password:§ Host:db}
&{Name:ci Token:§}
map[password:§ user:ci]
Login { password: Some("§") }
Login { token: Some("§") }
{"name":"DB_PASSWORD","value":"§"}
- name: API_TOKEN value: §
next=%2Flogin%3Fpassword%3D§%26user%3Dci
ConvertTo-SecureString "§" -AsPlainText -Force
{'api_key': b'§'}
[password] => §
<password>§</password>
<add key="ClearTextPassword" value="§" />
CREATE USER ci IDENTIFIED BY '§'
machine example.com login ci password §
//registry.example.com/:_authToken=§
deploy --token §
deploy --password=§
deploy --password '§ §'
deploy --db-password §
deploy --auth-token "§"
keytool -list -storepass §
openssl pkcs12 -passin pass:§
curl -u ci:§ https://example.com
curl --user=ci:§ https://example.com
docker login -u ci -p § registry.example.com
+ docker login registry.example.com -p=§
helm registry login example.com -p '§ §'
echo "§" | docker login -u ci --password-stdin
mysql -h db -uroot -p§ app
/usr/bin/mysqldump -p'§' app
sshpass -p § ssh ci@example.com
sshpass -p§ scp a b
redis-cli -h cache -a § ping
sqlcmd -S db -U sa -P §
security unlock-keychain -p § build.keychain
aws configure set aws_secret_access_key §
Command '['docker', 'login', '-u', 'ci', '-p', '§']' returned non-zero exit status 1.
Command '['deploy', '--password', '§']' returned non-zero exit status 1.
["curl", "-u", "ci:§", "https://example.com"]
["mysql","-p§"]
"""
# Here a plain word could be prose, so only a value with digits is masked.
RANDOM_VALUES = r"""
AWS_SECRET_ACCESS_KEY = §
refreshToken: §
uploadToken: '§'
auth: { user: 'ci', pass: '§' }
{"auths":{"example.com":{"auth":"§"}}}
Authorization: Acme §
widgetctl push -u ci -p §
"""
ORDINARY = r"""
SyntaxError: Unexpected token: punc
SyntaxError: Unexpected token: '<'
{ expectedToken: 'Identifier', nextPageToken: null, cancellationToken: default }
Cannot deserialize value (token `JsonToken.START_OBJECT`)
tests/test_auth.py::test_password_reset FAILED
test token::number::tests::removes_trailing_dot ... ok
commit 3f786850e387550fdab836ed7e6dc881de23001b
3f786850e387550fdab836ed7e6dc881de23001b3f786850e387550fdab836ed
E   assert '3f786850e387550fdab836ed7e6dc881de23001b3f786850e387550fdab836ed' == 'a'
go.sum:     h1:47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=
wanted sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==
integrity sha384-OLBgp1GsljhM2TJ+sbHjaiH9txEUvgdDTAzHv2P24donTt6/529l+9Ua0vFImLlb failed
--- FAIL: TestReconcileHandlesV1Beta2ResourcesWhenTheClusterIsNotReadyYet1 (0.00s)
in /home/runner/work/application/application/src/components/Cart/V2
/home/runner/work/application/application/src/components/Cart
git@github.com:acme/app.git
git+ssh://git@github.com:acme/app.git@v1
https://registry.example.com/@acme/widget
http://localhost:4873/@acme/widget/-/widget@1.0.tgz
http://localhost:5173/node_modules/.pnpm/react@18.2.0/index.js
file://C:/a/app/node_modules/react@18/index.js
Input required and not supplied: token
assert token == expected
PWD=/home/runner/work/app; OLDPWD=/home/runner
cd app; PWD=$(pwd); make
{"password":"is too short"}
{"password":["can't be blank"]}
allowHeaders: ['Authorization', 'Content-Type']
the --auth-token flag is missing
deploy --api-secret "$API_SECRET"
docker build --secret id=npmrc,src=.npmrc .
docker run -u root -p 8080:80 --name mysql -p3306:3306 mysql
docker login example.com && mkdir -p out
cargo test login -p shop2
gcc -I/usr/include/mysql -pthread a.c
psql -U app -p 5432
Tests: pass: 12, fail: 3
error: expected -----END PRIVATE KEY-----
task-3f786850e387550fdab836ed7e6dc881 was lost with disk-3f786850e387550fdab836ed7e6dc881
linuxapp-release-build failed in network_test_connectionrefusedtwice
C:\temp\new\tokenizer\tests\test_tokens.py
"""


def lines(text):
    return text.strip().split("\n")


@pytest.mark.parametrize("template", [*lines(TOKENS), *lines(PLACES), *lines(RANDOM_VALUES)])
def test_a_secret_is_masked(template):
    masked = redact(template.replace("§", SECRET))
    assert "Zq8" not in masked and "***" in masked


HEX, CAPITALS = "3f7a" * 16, "ZQ8X" * 16
# One of each sort in config/secrets.yml.
EVERY_SORT = [
    *(
        start + SECRET
        for start in ("ghp_", "ghs_1_", "github_pat_", "glpat-", "ya29.", "GOCSPX-", "xoxb-", "npm_")
    ),
    *(
        start + SECRET
        for start in ("pypi-Ag", "dckr_pat_", "hf_", "hvs.", "sk-ant-", "sk-", "sk_live_", "whsec_")
    ),
    *(start + HEX for start in ("rubygems_", "dop_v1_", "shpat_")),
    *(f"eyJ{SECRET}.{SECRET}.{SECRET}", f"SG.{SECRET}.{SECRET}", f"AIza{SECRET[:35]}", f"MII{SECRET * 3}"),
    *(f"AKIA{CAPITALS[:16]}", f"AGE-SECRET-KEY-1{CAPITALS}"),
]
ESCAPES = [
    r"\n",
    r"\\n",
    r"\t",
    r"\x1b[1m",
    r"\033[0;31m",
    "#x1B[1m",
    r"\u0020",
    r"\x00",
    "%20",
    "%0a",
    "%2520",
]


def test_there_is_an_example_of_every_sort_of_token():
    sorts = read_shipped_yaml("secrets.yml")["tokens"]
    assert [sort for sort in sorts if not any(re.fullmatch(sort, token) for token in EVERY_SORT)] == []


@pytest.mark.parametrize("before", [*ESCAPES, "x", "Login", "7"])
def test_a_token_is_masked_whatever_stands_before_it(before):
    assert {redact(f"'logged in{before}{token}'") for token in EVERY_SORT} == {f"'logged in{before}***'"}


@pytest.mark.parametrize("escape", ESCAPES)
def test_an_escape_hides_no_other_secret(escape):
    texts = [f"ready{escape}{one}" for one in (*lines(PLACES), "Bearer §", "token=§", "Bearer%20§")]
    assert [text for text in texts if "Zq8" in redact(text.replace("§", SECRET))] == []
    assert redact(f"ready{escape}sk-{HEX}") == f"ready{escape}***"


def test_no_token_is_shown_from_pytests_repr_or_a_reports_names():
    printed = pytest_output(test_login=f"AssertionError: assert 'logged in\\nghp_{SECRET}' == ''")
    case = f'<testcase classname="Asghp_{SECRET}" name="logsInWithghp_{SECRET}"><failure/></testcase>'
    xml = f"<testsuite>{case}</testsuite>"
    report = CliRunner().invoke(app, ["explain", "--json", "-"], input=xml).stdout

    assert "logsInWith***" in report
    assert "Zq8" not in report + all_that_is_shown(printed.splitlines())


def test_a_plain_word_is_masked_where_only_a_secret_can_stand():
    assert [one for one in lines(PLACES) if "sesame" in redact(one.replace("§", "opensesame"))] == []


@pytest.mark.parametrize("text", lines(ORDINARY))
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_the_text_around_a_secret_stays():
    assert redact("login(user='ci', password='a b') failed") == "login(user='ci', password=***) failed"
    assert redact("docker login -p sesame example.com") == "docker login -p *** example.com"


PIECES = sorted({piece for template in lines(TOKENS + PLACES) for piece in template.split("§")})


@examples(300)
@given(
    st.lists(st.sampled_from(PIECES) | st.sampled_from([SECRET, "***", " ", "\n", *"'\"\\)"])).map("".join)
)
def test_redacting_again_changes_nothing(text):
    assert redact(redact(text)) == redact(text)


def test_the_quick_look_for_clues_hides_nothing(monkeypatch):
    texts = [
        one.replace("§", value) for one in lines(TOKENS + PLACES + RANDOM_VALUES) for value in (SECRET, "a b")
    ]
    quickly = list(map(redact, texts))
    monkeypatch.setattr("bot.logs.redact._CLUES", ("",))
    assert list(map(redact, texts)) == quickly


def test_a_secret_is_masked_before_the_line_is_cut():
    assert "ghp_" not in shown("x " * 245 + "ghp_" + SECRET)


def test_control_characters_cannot_hide_a_secret_or_reach_a_terminal():
    assert shown("ghp_\x00" + SECRET + " \x1b\x07\u202e") == "***"


def private_key(size=1190, width=64):
    """Its lines, of random bytes. The last line of its body is short."""
    body = textwrap.wrap(base64.b64encode(random.Random(size).randbytes(size)).decode(), width)
    return ["-----BEGIN RSA PRIVATE KEY-----", *body, "-----END RSA PRIVATE KEY-----"]


def leaked(key, text):
    return [line for line in key[1:-1] if line[:12] in text or line[-12:] in text]


def all_that_is_shown(output):
    found = diagnose(failing(output))
    return repr(found) + diagnosis_markdown(found)


AROUND_A_LINE = [
    *("§", "E   §", "E         + §", "-§", "+§", "> §", "#12 3.456 §", "web-1  | §", "[ERROR] §", "  12 | §"),
    *('"§",', "    '§\\n' +", "b'§\\r\\n'", "│ §      │", "I0102 10:00:00.1 7 main.go:9] §"),
]


@pytest.mark.parametrize("form", AROUND_A_LINE)
def test_no_line_of_a_private_key_is_shown(form):
    for key in (private_key(), private_key(1157), private_key(400, 70), private_key(121, 32)):
        output = [form.replace("§", line) for line in key]
        assert not leaked(key, all_that_is_shown([*output, "error: the key is not trusted"]))
        assert not leaked(key, redact("\n".join(output)))


@pytest.mark.parametrize("form", AROUND_A_LINE)
def test_nor_when_the_start_of_the_key_is_missing(form):
    key = private_key(1157)
    output = [form.replace("§", line) for line in key]
    assert not leaked(key, all_that_is_shown(output[-5:]))
    assert not leaked(key, redact("\n".join(output[-5:])))
    assert not leaked(key, " ".join(map(redact, output[1:-2])))


@pytest.mark.parametrize("newline", ["\\n", "\\\\n", "\\r\\n"])
@pytest.mark.parametrize("start", [0, 3])
def test_a_key_on_one_line(newline, start):
    key = private_key(1157)
    assert not leaked(key, redact('{"key": "' + newline.join(key[start:]) + '"}'))


def test_a_key_is_not_split_between_blocks(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    key = private_key(121, 32)
    for before in range(16):
        assert not leaked(key, all_that_is_shown([*work(before), *(f"E   {line}" for line in key)]))


def test_a_keys_heading_in_an_error_hides_nothing_below_it():
    output = ["error: no -----BEGIN PRIVATE KEY----- in", "/home/runner/work/app/Config/Keys", "Aborted"]
    assert output[1] in all_that_is_shown(output)
