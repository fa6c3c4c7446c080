import json
from http.client import HTTPConnection

import pytest

from spacy_disco import DiscoError
from spacy_disco.explore import Explorer, Server
from spacy_disco.explore.server import MAX_REQUEST_BYTES

from .conftest import serving

JSON = {"Content-Type": "application/json"}


def send(server, method, path, body=None, headers=JSON):
    connection = HTTPConnection(*server.server_address, timeout=60)
    try:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def ask(server, question, **request):
    status, body = send(server, "POST", f"/{question}", json.dumps(request))
    return status, json.loads(body)


def numbers(answer):
    return [sentence["number"] for sentence in answer["sentences"]]


def test_listens_on_loopback_and_reports_a_port_in_use(server):
    host, port = server.socket.getsockname()
    assert host == "127.0.0.1"
    with pytest.raises(DiscoError, match=f"port {port} can't be used"):
        Server(Explorer({}), port)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "example.test"}, 403),
        ({"Host": "localhost.example.test"}, 403),
        ({"Host": "127.0.0.1:80@example.test"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_its_own_host_and_origin_are_answered(server, headers, status):
    assert send(server, "GET", "/", headers=headers)[0] == status
    assert send(server, "POST", "/overview", b"{}", JSON | headers)[0] == status


def test_serves_no_other_file(server, tmp_path):
    other = tmp_path / "other.discbracket"
    other.write_text("(ROOT (N 0=private))")
    for path in [str(other), f"/../..{other}", "/../server.py", "/static/index.html", "/browse"]:
        assert send(server, "GET", path)[0] == 404
    for field in ("treebank", "predicted"):
        assert ask(server, "browse", **{field: str(other)})[0] == 400


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b"{}".ljust(MAX_REQUEST_BYTES), JSON, 200),
        (None, JSON | {"Content-Length": str(MAX_REQUEST_BYTES + 1)}, 413),
        (None, JSON | {"Content-Length": "-1"}, 411),
        (b"{}", {"Content-Type": "text/plain"}, 415),
        (b"[]", JSON, 400),
        (b"\xff", JSON, 400),
        (b"[" * 5000, JSON, 400),
    ],
    ids=["largest", "too large", "no length", "no JSON", "no object", "no text", "too deep"],
)
def test_oversized_and_malformed_requests(server, body, headers, status):
    assert send(server, "POST", "/overview", body, headers)[0] == status


@pytest.mark.parametrize(
    ("question", "request_", "message"),
    [
        ("parse", {"text": "a " * 2501}, "5,000 characters at most"),
        ("parse", {"text": 3}, "text must be of type str"),
        ("parse", {"text": "\ud800"}, "surrogate"),
        ("browse", {"treebank": -1}, "there is no treebank -1"),
        ("browse", {"predicted": 3}, "there is no treebank 3"),
        ("browse", {"predicted": [1]}, "predicted must be of type int"),
        ("browse", {"predicted": 2}, "sentence 1 differs"),
        ("browse", {"predicted": 1, "show": "some"}, "all, different or worst"),
        ("browse", {"predicted": -1, "show": "worst"}, "only a treebank of predicted trees"),
    ],
)
def test_bad_questions_get_a_message(server, question, request_, message):
    status, answer = ask(server, question, **request_)
    assert status == 400
    assert message in answer["error"]


def test_a_fault_in_the_pipeline_is_reported_and_the_server_goes_on(server, capsys):
    assert ask(server, "parse", text="Absturz")[0] == 500
    assert "a fault in a component" in capsys.readouterr().err
    answer = ask(server, "parse", text="Ja\n\n \n\nNein  doch\n")[1]
    assert [sentence["words"] for sentence in answer["sentences"]] == [["Ja"], ["Nein", "doch"]]


def test_pages_hold_each_hit_once(server):
    pages = [ask(server, "browse", pattern="VP", page=page)[1] for page in (0, 2, 99)]
    assert (pages[0]["hits"], pages[0]["count"], pages[0]["pages"]) == (24, 12, 2)
    assert numbers(pages[0]) + numbers(pages[1]) == list(range(2, 25, 2))
    assert pages[2] == pages[1]


@pytest.mark.parametrize(("show", "expected"), [("different", [3, 4]), ("worst", [4, 3])])
def test_comparing_picks_the_sentences_that_differ(server, show, expected):
    assert numbers(ask(server, "browse", predicted=1, show=show)[1]) == expected


def test_without_a_model_or_trees():
    with serving(Explorer({"empty": []})) as server:
        assert "--model" in ask(server, "parse", text="Ja")[1]["error"]
        assert ask(server, "browse")[1]["sentences"] == []
