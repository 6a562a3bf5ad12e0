from types import SimpleNamespace

from starlette.responses import Response
from starlette.testclient import TestClient

from gwhist_server.web import middleware


def test_a_browser_and_an_address_each_have_a_limit(monkeypatch):
    monkeypatch.setattr(middleware, "_FROM_A_BROWSER", 1)  # It has no cookie for its first request.
    monkeypatch.setattr(middleware, "_FROM_AN_ADDRESS", 4)
    site = middleware.SecurityMiddleware(Response(), SimpleNamespace())

    def statuses(address):
        browser = TestClient(site, client=(address, 1))
        return [browser.get(path).status_code for path in ("/", "/", "/", "/static/site.css")]

    assert statuses("hall") == statuses("hall") == statuses("home") == [200, 200, 429, 200]
    assert statuses("hall") == [429, 429, 429, 200]
