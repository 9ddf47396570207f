import os
import queue
import socket
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from lxml import html

from estante.web import endpoints, guard, pages, server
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


@pytest.fixture
def stranger(visitor, tmp_path):
    return visitor(tmp_path / "sigilosa", Access(token=TOKEN))


@pytest.mark.parametrize(
    ("host", "names", "shared"),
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
def test_every_server_has_a_token_of_its_own(host, names, shared):
    one, other = (access_for(host, None, names) for _ in range(2))
    assert one.token != other.token and len(one.token) == 48
    assert one.admits("192.0.2.1:8765") == shared


def test_no_route_answers_without_the_token(stranger):
    routers = [module.router for module in vars(pages).values() if hasattr(module, "router")]
    routes = [route for router in (*routers, endpoints.router) for route in router.routes]
    routes = [route for route in routes if not route.path.startswith("/static/")]  # the package's own files
    assert len(routes) > 30
    for route in routes:
        response = stranger.request(min(route.methods), route.path, params={"token": "errado-ç"})
        assert (response.status_code, "sigilosa" in response.text, TOKEN in response.text) == (
            401,
            False,
            False,
        )


@pytest.mark.parametrize(
    ("headers", "status", "code"),
    [
        ({}, 401, "web.access.bearer"),
        ({"authorization": f"Bearer {TOKEN}x"}, 401, "web.access.bearer"),
        ({"host": "example.org"}, 400, "web.refused.host"),
        ({"origin": "https://example.org"}, 403, "web.refused.origin"),
    ],
)
@pytest.mark.parametrize("address", ["/api/search?q=a", "/api", "/openapi.json"])
def test_a_program_is_refused_in_json(stranger, address, headers, status, code):
    response = stranger.get(address, headers=headers)
    assert (response.status_code, response.json()["code"]) == (status, code)


def test_a_program_sends_the_token_in_a_header_or_the_address(stranger):
    body = {"documents": [{"id": "a", "text": "O hospital abriu."}]}
    stranger.post(
        "/api/documents", json=body, headers={"authorization": f"bearer {TOKEN}"}
    ).raise_for_status()
    found = stranger.get(f"/api/search?q=hospital&token={TOKEN}", follow_redirects=False)
    assert (found.status_code, "O hospital abriu." in found.text, list(stranger.cookies)) == (200, True, [])


@pytest.mark.parametrize(
    ("address", "page"),
    [
        (f"/?token={TOKEN}", "/"),
        (f"/search?q=sa%C3%BAde+%26&token={TOKEN}&a=1&a=", "/search?q=sa%C3%BAde+%26&a=1&a="),
        (f"/jobs/a%3Fb?token={TOKEN}", "/jobs/a%3Fb"),
        (f"http://localhost:8765//example.org?token={TOKEN}", "/"),
    ],
)
def test_an_address_with_the_token_leads_to_its_own_page(stranger, address, page):
    response = stranger.get(address, follow_redirects=False)
    assert response.headers["location"] == page
    assert TOKEN not in response.headers["set-cookie"]
    assert stranger.get("/categories?token=an-older-one").url == "http://localhost:8765/categories"


def test_a_cookie_opens_only_its_own_port(stranger):
    stranger.get(f"/?token={TOKEN}")
    session = stranger.cookies["estante-session-8765"]
    for headers in (
        {"host": "localhost:9000", "cookie": f"estante-session-9000={session}"},
        {"cookie": "", "authorization": f"Bearer {session}"},
    ):
        assert stranger.get("/", headers=headers).status_code == 401


def test_every_example_in_the_docs_has_the_token(stranger):
    examples = html.fromstring(stranger.get(f"/docs?token={TOKEN}").text).xpath("//section//pre/text()")
    assert len(examples) == len(endpoints.router.routes)
    assert all(each.startswith(f"curl -H 'Authorization: Bearer {TOKEN}' ") for each in examples)


@pytest.mark.skipif(os.name != "posix", reason="reads POSIX permissions")
@pytest.mark.parametrize("writable", [True, False])
def test_the_browser_is_given_a_private_file_and_not_the_token(stranger, monkeypatch, tmp_path, writable):
    opened, seen = queue.Queue(), {}

    def serving(self, sockets):
        seen["command"] = opened.get(timeout=30)
        seen["file"] = file = Path(url2pathname(urlsplit(seen["command"]).path))
        seen["page"], seen["mode"] = file.read_text(), file.parent.stat().st_mode & 0o777

    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("uvicorn.Server.run", serving)
    if not writable:
        stranger.site.path = tmp_path / "gone"
    with server.listen("127.0.0.1", 0) as listener:
        address = server.address_of(listener, Access(token=TOKEN))
        server.run(stranger.site, Access(token=TOKEN), listener, browse=address)
    assert address.endswith(f"/?token={TOKEN}") and address in seen["page"]
    assert (TOKEN in seen["command"], seen["mode"], seen["file"].parent.exists()) == (False, 0o700, False)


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
