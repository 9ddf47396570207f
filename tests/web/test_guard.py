import socket

import pytest

from estante.web import guard
from estante.web.guard import Access, access_for
from estante.web.site import local

TOKEN = "a-token-for-this-test"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        pytest.param({}, 200, id="plain"),
        pytest.param({"host": "127.0.0.1:8765"}, 200, id="loopback-address"),
        pytest.param({"host": "[::1]:8765"}, 200, id="loopback-ipv6"),
        pytest.param({"host": "example.org"}, 400, id="foreign-name"),
        pytest.param({"host": "localhost.example.org"}, 400, id="name-that-starts-like-ours"),
        pytest.param({"host": "192.0.2.1"}, 400, id="foreign-address"),
        pytest.param({"origin": "http://localhost:8765"}, 200, id="own-origin"),
        pytest.param({"origin": "http://localhost:9000"}, 403, id="other-port"),
        pytest.param({"origin": "https://example.org"}, 403, id="foreign-origin"),
        pytest.param({"origin": "null"}, 403, id="opaque-origin"),
        pytest.param({"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, 403, id="embedded"),
        pytest.param({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 200, id="followed-link"),
    ],
)
def test_host_and_origin(empty, headers, status):
    response = empty.get("/", headers=headers)
    assert response.status_code == status
    assert "script-src 'self';" in response.headers["content-security-policy"]


def test_a_form_on_another_site_changes_nothing(empty):
    body = {"documents": [{"id": "a", "text": "Um texto."}]}
    assert (
        empty.post("/api/documents", json=body, headers={"origin": "https://example.org"}).status_code == 403
    )
    assert empty.texts() == {}


@pytest.mark.parametrize(
    ("host", "names", "needed"),
    [
        ("127.0.0.1", (), False),
        ("localhost", (), False),
        ("::1", (), False),
        ("0.0.0.0", (), True),
        ("", (), True),
        ("::", (), True),
        ("192.0.2.1", (), True),
        ("127.0.0.1", ("arquivo.example.org",), True),
    ],
)
def test_a_server_that_others_can_reach_has_a_token(host, names, needed):
    assert (access_for(host, None, names).token is not None) == needed


def test_the_token_opens_the_page_and_the_api(visitor, tmp_path):
    client = visitor(tmp_path, Access(token=TOKEN))
    for address in ("/", "/openapi.json", "/api/search?q=a", "/?token=errado-ç"):
        assert client.get(address).status_code == 401
    assert client.get("/openapi.json", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert client.get(f"/?token={TOKEN}").url == "http://localhost:8765/"
    assert client.get("/categories").status_code == 200
    assert client.get("/", headers={"host": "example.org:8765"}).status_code == 400


def test_a_large_body_is_refused(empty, monkeypatch):
    monkeypatch.setattr(guard, "BODY_BYTES", 100)
    response = empty.post("/api/documents", json={"documents": [{"id": "a", "text": "a" * 100}]})
    assert response.status_code == 413
    assert empty.texts() == {}


@pytest.mark.parametrize(
    "address", ["https://example.org", "//example.org", "/\\example.org", "/\t/example.org"]
)
def test_no_redirect_leaves_the_server(address):
    assert local(address) == "/"


def test_serve_explains_a_taken_port_and_a_weak_token(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        serve = ("serve", "--collection", tmp_path / "new", "--port", taken.getsockname()[1], "--no-browser")
        assert "another --port" in run(*serve, status=2).stderr
        assert "16 to 200" in run(*serve, "--token", "abc", status=2).stderr
    assert not (tmp_path / "new").exists()
