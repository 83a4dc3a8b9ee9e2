"""A real server in a subprocess, and a plain HTTP client for it."""

import html
import re
import secrets
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from email.message import Message
from http.cookiejar import CookieJar
from pathlib import Path
from shutil import which
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import (
    HTTPCookieProcessor,
    HTTPRedirectHandler,
    ProxyHandler,
    Request,
    build_opener,
)

SCRIPT = {"HX-Request": "true"}  # how the requests of the pages' own scripts are marked


class Server:
    """Runs `topsift ARGS...` until stopped. `link` is the first link that it prints."""

    def __init__(self, *args, **popen_options):
        self._errors = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", "topsift", *map(str, args)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            encoding="utf-8",
            **popen_options,
        )
        for line in self.process.stdout:
            if found := re.search(r"https?://\S+", line):
                self.link = found[0]
                break
        else:
            self.process.wait()
            raise RuntimeError(f"The server did not start: {self.errors}")
        parts = urlsplit(self.link)
        self.origin, self.port = f"{parts.scheme}://{parts.netloc}", parts.port

    @property
    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()


@dataclass
class Answer:
    status: int
    url: str
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    def hidden(self, form_id):
        """The hidden inputs of a form on the page."""
        form = re.search(rf'<form id="{form_id}".*?</form>', self.text, re.DOTALL)
        assert form, self.text
        inputs = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', form[0])
        return {name: html.unescape(value) for name, value in inputs}


class _Stay(HTTPRedirectHandler):
    def redirect_request(self, *args):
        return None


class Client:
    """Keeps cookies and sends the CSRF token, as a browser on the app's pages would."""

    def __init__(self, link):
        self.link = link
        self.cookies = CookieJar()
        self.first = self.get(link)

    def get(self, path, headers=None, follow=True):
        return self._send(Request(urljoin(self.link, path), headers=headers or {}), follow)

    def settled(self, path):
        """The page, once it no longer shows the progress of a job."""
        while "/jobs/" in (answer := self.get(path)).text:
            time.sleep(0.2)
        return answer

    def post(self, path, data=None, files=(), headers=None, csrf=True, follow=True):
        """`files` holds (field, file name, bytes)."""
        headers = dict(headers or {})
        if csrf:
            tokens = (cookie.value for cookie in self.cookies if "csrf" in cookie.name)
            headers["X-CSRFToken"] = next(tokens, "")
        if files:
            headers["Content-Type"], body = _multipart(data or {}, files)
        else:
            body = urlencode(data or {}, doseq=True).encode()
        return self._send(Request(urljoin(self.link, path), body, headers), follow)

    def _send(self, request, follow):
        handlers = [ProxyHandler({}), HTTPCookieProcessor(self.cookies)]
        opener = build_opener(*handlers, *([] if follow else [_Stay]))
        try:
            response = opener.open(request, timeout=300)
        except HTTPError as error:
            response = error
        with response:
            return Answer(response.status, response.url, response.headers, response.read())


def _multipart(data, files):
    boundary = secrets.token_hex(16)
    parts = [(f'name="{name}"', str(value).encode()) for name, value in data.items()]
    parts += [(f'name="{field}"; filename="{name}"', content) for field, name, content in files]
    body = b"".join(
        f"--{boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode()
        + content
        + b"\r\n"
        for names, content in parts
    )
    return f"multipart/form-data; boundary={boundary}", body + f"--{boundary}--\r\n".encode()


def serious_axe_findings(page):
    from axe_playwright_python.sync_playwright import Axe

    return [
        (violation["id"], [node["html"] for node in violation["nodes"][:3]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


def launch_browser(playwright):
    """The Chromium on PATH, or else Playwright's own, which is installed on first use."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    program = next(filter(None, map(which, names)), None)
    if program is None and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return playwright.chromium.launch(executable_path=program)
