"""Two network namespaces joined by a veth pair, to stand for two machines. It needs root and iproute2."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

_DEVICE = "wire"


@dataclass(frozen=True)
class Host:
    """Where a process runs."""

    address: str = "127.0.0.1"
    #: What goes before a command to run it there.
    enter: tuple[str, ...] = ()

    def hiding(self, folder: Path) -> "Host":
        """The same, but its processes find `folder` empty."""
        cover = ("unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', str(folder))
        return replace(self, enter=self.enter + cover)

    def traffic(self) -> tuple[int, int]:
        """The bytes sent to the other namespace so far, and those received."""
        (link,) = json.loads(_run(*self.enter, "ip", "-json", "-stats", "link", "show", _DEVICE))
        return link["stats64"]["tx"]["bytes"], link["stats64"]["rx"]["bytes"]


@contextmanager
def joined_hosts() -> Iterator[tuple[Host, Host]]:
    """They reach each other and nothing else, and are deleted at the end."""
    names = [f"estante-{os.getpid()}-{number}" for number in (1, 2)]
    near, far = hosts = [Host(f"10.77.0.{n}", ("ip", "netns", "exec", x)) for n, x in enumerate(names, 1)]
    with ExitStack() as stack:
        for name in names:
            _run("ip", "netns", "add", name)
            stack.callback(_run, "ip", "netns", "delete", name)
        peer = ("peer", "name", _DEVICE, "netns", names[1])
        _run("ip", "link", "add", "name", _DEVICE, "netns", names[0], "type", "veth", *peer)
        for host in hosts:
            _run(*host.enter, "ip", "address", "add", f"{host.address}/30", "dev", _DEVICE)
            for device in ("lo", _DEVICE):
                _run(*host.enter, "ip", "link", "set", "dev", device, "up")
        yield near, far


def _run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
