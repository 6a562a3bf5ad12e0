"""Code pages, certificates and kernels other than the usual."""

import subprocess

import pytest

from gwhist_server.cli.organiser import doctor
from support.arena import QuickServer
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
