"""The system's Chromium, watched for errors and for requests that leave the site."""

import re
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect, sync_playwright

from support.system import need_program

_PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"  # The quickest first.
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_QUIET += ["--disable-gpu", "--disable-software-rasterizer"]  # Emulating one is slow.

expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    program = need_program(*_PROGRAMS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@contextmanager
def watched_page(browser, home, expected=None, **options):
    problems = []
    with browser.new_context(base_url=home, reduced_motion="reduce", **options) as context:
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(home) or problems.append(sent.url))
        page.on("request", lambda sent: "gw_" in sent.url and problems.append(sent.url))
        yield page
    assert [one for one in problems if not (expected and expected in one)] == []


def hurry_timers(page, times):
    """From the next page that it loads."""
    page.add_init_script(
        f"{{ const wait = setTimeout; setTimeout = (f, ms) => wait(f, ms / {times}); }}"
    )


def sign_in(page, token):
    page.goto("/team")
    page.get_by_label("token").fill(token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.wait_for_load_state()


def upload(page, name, source, **options):
    file = {"name": name, "mimeType": "text/plain", "buffer": source.encode()}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Upload").click(**options)
    page.wait_for_load_state()  # The answer shows before its scripts have run.


class Visitor(httpx.Client):
    """Keeps cookies and fills in forms, with no browser."""

    def __init__(self, site, **options):
        options.setdefault("verify", False)  # Loading the system's authorities is slow.
        super().__init__(base_url=site, trust_env=False, timeout=90, **options)

    def csrf_token(self):
        page = self.get("/team", follow_redirects=True)
        return re.search(r'name="csrf_token" value="(\w+)"', page.text)[1]

    def send_form(self, path, files=None, **fields):
        return self.post(path, data={"csrf_token": self.csrf_token()} | fields, files=files)

    def sign_in(self, token):
        assert self.send_form("/team/sign-in", token=token).status_code == 303
        return self
