"""The address at which people reach the server."""

from __future__ import annotations

import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from topsift.errors import TopsiftError


@dataclass(frozen=True)
class Address:
    origin: str
    # The Host headers to answer.
    hosts: tuple[str, ...]

    @property
    def secure(self) -> bool:
        return self.origin.startswith("https:")

    @classmethod
    def parse(cls, url: str) -> Address:
        advice = f"{url}: give the address as https://host or https://host:port, with no path"
        try:
            parts = urlsplit(url.strip())
            name, port = parts.hostname, parts.port
        except ValueError as error:
            raise TopsiftError(advice) from error
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        if not usual_port or not name or parts.path.strip("/") or parts.query or parts.username:
            raise TopsiftError(advice)
        host = f"[{name}]" if ":" in name else name
        # Browsers leave the usual port out of the origin that they send.
        suffix = "" if port in (None, usual_port) else f":{port}"
        return cls(f"{parts.scheme}://{host}{suffix}", (host,))

    @classmethod
    def direct(cls, host: str, port: int) -> Address:
        """The address of a server that people reach without a proxy."""
        if host in ("", "0.0.0.0", "::"):
            # It listens on every interface, so any of the machine's names may lead here.
            return cls(f"http://{socket.gethostname()}:{port}", ("*",))
        return cls.parse(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
