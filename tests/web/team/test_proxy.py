"""The server behind a real nginx, with the configuration that the manual gives."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.team import Client, invitation, join, serve, sign_in, topsift, upload
from topsift.errors import TopsiftError
from topsift.web.team.address import Address

MANUAL = Path(__file__).parents[3] / "docs" / "team-server.md"
NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


def make_certificate(folder):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    command = ["openssl", *request.split(), *files.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "fullchain.pem"


@contextmanager
def nginx(folder, port, upstream):
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl/topsift/", "")
    site = site.replace("127.0.0.1:8000", f"127.0.0.1:{upstream}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log access.log; {scratch}\n{site} }}"
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while True:
                assert process.poll() is None, "nginx did not start"
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


@pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")
def test_a_team_works_through_nginx(tmp_path, solo_file, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(make_certificate(tmp_path)))
    reserved = socket.create_server(("127.0.0.1", 0))
    port = reserved.getsockname()[1]
    public = f"https://127.0.0.1:{port}"
    with reserved, serve(tmp_path / "server", "--url", public) as server:
        upstream = re.search(r"port (\d+)", server.process.stdout.readline())[1]
        reserved.close()
        with nginx(tmp_path, port, upstream):
            assert server.link.startswith(f"{public}/link/")
            owner = join(server.link, "olive")
            assert all(cookie.secure for cookie in owner.cookies)
            name = upload(owner, solo_file)
            link = invitation(owner, name, "viewer")
            assert link.startswith(f"{public}/link/")
            page = join(link, "vic").get(f"/r/{name}/team/")
            assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
            assert owner.get("/static/topsift/base.css").status == 200
            assert owner.get(f"/r/{name}/team/download").body.startswith(b"SQLite")
            assert owner.get("/", {"Host": "elsewhere.invalid"}).status == 400

            # A visitor cannot choose the address that their failed logins count against.
            visitor, _ = sign_in(public, "olive", "wrong")
            guess = {"username": "olive", "password": "wrong"}
            visitor.post("/login/", guess, headers={"X-Forwarded-For": "192.0.2.1"})
            with closing(sqlite3.connect(tmp_path / "server" / "accounts.sqlite3")) as store:
                query = "SELECT ip_address, failures_since_start FROM axes_accessattempt"
                assert store.execute(query).fetchall() == [("127.0.0.1", 2)]

            plain = Client(f"{public}/login/").get(f"http://127.0.0.1:{upstream}/", follow=False)
            assert plain.headers["Location"].startswith("https://")
    assert link.split("/")[-2] not in (tmp_path / "access.log").read_text()


def test_djangos_deployment_check_passes_only_behind_tls(founded):
    passed = topsift("serve", founded[0], "--url", "https://topsift.example.org", "--check")
    assert (passed.returncode, passed.stderr) == (0, "")
    assert "no issues (0 silenced)" in passed.stdout
    assert "SESSION_COOKIE_SECURE" in topsift("serve", founded[0], "--check").stderr


def test_an_address_is_read_as_browsers_write_it():
    assert Address.parse("HTTPS://Example.org:443/").origin == "https://example.org"
    assert Address.parse("http://[::1]:8000") == Address("http://[::1]:8000", ("[::1]",))
    for unusable in ("example.org", "https://example.org/topsift", "https://example.org:port"):
        with pytest.raises(TopsiftError, match="give the address as"):
            Address.parse(unusable)
