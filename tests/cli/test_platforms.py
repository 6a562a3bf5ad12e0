"""Code pages, certificates and kernels other than the usual."""

import asyncio
import runpy
import subprocess
from types import SimpleNamespace

import pytest

import gwhist
from gwhist_server.api import accounts
from gwhist_server.cli.organiser import doctor
from gwhist_server.hosting import launch
from gwhist_server.hosting.child import Child
from gwhist_server.model.release import install_command
from support.arena import QuickServer
from support.browser import Visitor
from support.processes import ROOT
from support.system import need_program


def test_redirected_output_is_utf_8_under_any_code_page(here):
    here.write("roster.csv", "team\n红队")
    env = {"PYTHONIOENCODING": "cp1252"}
    assert "红队,gw_" in here.run("team", "import", "roster.csv", env=env, process=True).stdout


@pytest.mark.parametrize("kind", ["ed25519", "P-521", "P-384", "P-256", "rsa:2048"])
def test_a_certificate_is_refused_unless_grpc_can_use_it(here, kind):
    need_program("openssl")
    key = ["ec", "-pkeyopt", f"ec_paramgen_curve:{kind}"] if kind.startswith("P") else [kind]
    make = "openssl req -x509 -nodes -keyout k.pem -out c.pem -subj /CN=localhost -newkey"
    subprocess.run([*make.split(), *key], cwd=here.path, check=True, capture_output=True)
    options = "--tls-cert", here.path / "c.pem", "--tls-key", here.path / "k.pem"
    if kind in ("ed25519", "P-521"):
        assert "RSA, P-256 or P-384" in here.refused("serve", *options)
    else:
        server = QuickServer(here, *options)
        assert here.json("bots", "--server", f"localhost:{server.port}", "--ca", "c.pem") == []


def test_doctor_knows_a_kernel_that_is_too_old(here, monkeypatch):
    for release, is_enough in (("5.10.0-28-amd64", False), ("5.14.0", True), ("6.1.0", True)):
        monkeypatch.setattr(doctor.platform, "release", lambda release=release: release)
        (found,) = (one for one in here.json("doctor") if one["name"] == "kernel")
        assert found["ok"] == is_enough


@pytest.mark.parametrize(
    ("platform", "tag"),
    [
        ("macosx-14.5-arm64", "macosx_14_0_arm64"),
        ("macosx-26-arm64", "macosx_26_0_arm64"),
        ("macosx-10.13-universal2", "macosx_10_13_universal2"),
        ("win-amd64", "win_amd64"),
    ],
)
def test_a_wheels_tag_is_one_that_pip_takes(platform, tag):
    assert runpy.run_path(str(ROOT / "hatch_build.py"))["platform_tag"](platform) == tag


def test_a_workers_standard_input_is_not_the_pipe_that_it_waits_on():
    async def read():
        try:
            return await (child := Child("os:read")).call(0, 1)
        finally:
            await child.stop()

    assert asyncio.run(read()) == b""


def test_on_windows_a_program_is_found_by_its_name_there(here, monkeypatch):
    monkeypatch.setattr(launch, "IS_WINDOWS", True)
    here.write("bot.exe", ""), here.write("bot", "built on Linux")
    assert launch.resolve_command(["./bot"], here.path, None) == [str(here.path / "bot.exe")]
    assert launch.resolve_command(["cc"], here.path, None)[0].endswith("gcc")


def test_the_arena_hands_out_its_release_and_tells_a_client_that_has_another(here, monkeypatch):
    server = QuickServer(here, "--web", "127.0.0.1:0", settings='results = "organiser"')
    name = f"gwhist-{gwhist.__version__}-py3-none-any.whl"
    for file in (name, "gwhist-0.0.1-py3-none-any.whl"):
        here.write(f"gwhist-data/wheels/{file}", file)
    visitor, line = (
        Visitor(server.site),
        install_command(f"{server.site.rstrip('/')}/wheels/", gwhist.__version__),
    )
    page = visitor.get("/wheels/").text
    assert line in page and f"gwhist login http://{server.address}" in page and "0.0.1-" not in page
    assert visitor.get(f"/wheels/{name}").text == name
    assert visitor.get("/wheels/..%2Fgwhist.db").status_code == 404
    team = server.as_team(server.team("a"))
    assert line not in here.run("history", *team).stderr
    monkeypatch.setattr("gwhist_server.model.release.gwhist", SimpleNamespace(__version__="9.9.0"))
    monkeypatch.setattr(accounts, "wheels_in", lambda folder: [name])
    assert line in here.run("history", *team).stderr
