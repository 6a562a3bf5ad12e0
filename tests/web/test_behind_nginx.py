"""The site under a path prefix, through the nginx file of docs/deployment.md."""

import re

import httpx
import trustme
from playwright.sync_api import expect

from support.arena import FIRST_LEGAL, QuickServer
from support.browser import chromium, upload, watched_page
from support.docs import code_in
from support.processes import free_port, wait_for
from support.system import need_program, need_sandbox

MAIN = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; {folders} server {{
listen 127.0.0.1:{port} ssl; ssl_certificate both.pem; ssl_certificate_key both.pem;
{location} }} }}"""


def test_every_journey_stays_under_the_prefix(here):
    need_sandbox()
    nginx = need_program("nginx", "/usr/sbin/nginx")
    issued = trustme.CA().issue_cert("127.0.0.1")
    issued.private_key_and_cert_chain_pem.write_to_path(pem := here.path / "both.pem")
    server = QuickServer(here, "--web", "127.0.0.1:0", "--tls-cert", pem, "--tls-key", pem)
    server.finish(server.begin("greedy", "random"))
    (location,) = code_in("deployment.md", "nginx")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    folders, port = "".join(f"{kind}_temp_path {kind};" for kind in kinds), free_port()
    location = location.replace("https://127.0.0.1:7421", server.site)
    here.write("nginx.conf", MAIN.format(folders=folders, port=port, location=location))
    process = here.start("-p", here.path, "-c", "nginx.conf", "-e", "stderr", command=[nginx])
    wait_for(lambda: (here.path / "nginx.pid").exists() or process.poll())
    home = f"https://127.0.0.1:{port}/whist/"

    with httpx.Client(verify=False, trust_env=False) as client:
        for path in ("", "tournaments/1", "bots/greedy", "matches", "matches/1", "api/docs", "x"):
            links = re.findall(r'(?:href|src|action)="([^"#][^"]*)"', client.get(home + path).text)
            assert links and all(link.startswith("/whist/") for link in links), links
        assert client.get(f"{home}tournaments/").headers["location"].endswith("/whist/tournaments")

    with chromium() as browser, watched_page(browser, home, ignore_https_errors=True) as page:
        page.goto("team")
        page.fill("[name=token]", server.team("a"))
        page.get_by_role("button", name="Sign in").click()
        upload(page, "mine.py", FIRST_LEGAL + "#" * 2**21)
        expect(page.locator("#trial")).to_contain_text("accepted")
        expect(page).to_have_url(f"{home}team")
        assert [(one["path"], one["secure"]) for one in page.context.cookies()] == [
            ("/whist/", True)
        ]
        page.goto("matches/1")
        expect(page.locator("#review")).not_to_contain_text("…")
