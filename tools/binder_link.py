"""Print the link that opens this repository's first lesson on mybinder.org."""

from __future__ import annotations  # make runs this on the system's Python, which may be old

import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urlsplit

ROOT = Path(__file__).parent.parent
PUBLIC_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]+")


def _output(program: str, *arguments: str) -> str:
    if not shutil.which(program):
        return ""
    return subprocess.run([program, *arguments], capture_output=True, text=True).stdout.strip()


def origin() -> str:
    """The clone's remote, or "" if it has none."""
    return _output("git", "-C", str(ROOT), "remote", "get-url", "origin")


def ssh_host(name: str) -> str:
    """The host behind a name that may be an alias in ssh's settings. No connection is made."""
    found = re.search(r"(?m)^hostname (\S+)", _output("ssh", "-G", "--", name))
    host = found[1] if found else name
    return "github.com" if host == "ssh.github.com" else host


def public_address(remote: str) -> str | None:
    """Where anyone can clone the remote, with no password in it. None if that cannot be told."""
    url = urlsplit(remote if "://" in remote else f"ssh://{remote.replace(':', '/', 1)}")
    if ":" not in remote or not url.hostname:  # a folder
        return None
    is_web = url.scheme in ("http", "https")
    host = url.hostname if is_web else ssh_host(url.hostname)
    path = url.path.strip("/").removesuffix(".git")
    if not (PUBLIC_HOST.fullmatch(host) and path):
        return None
    port = f":{url.port}" if is_web and url.port else ""  # ssh's port is not the web's
    return f"{url.scheme if is_web else 'https'}://{host}{port}/{path}.git"


def binder_link(address: str, lesson: str = "00-start-here.ipynb") -> str:
    on_github = re.fullmatch(r"https://github\.com/(.+)\.git", address)
    source = f"gh/{on_github[1]}" if on_github else f"git/{quote(address, safe='')}"
    return f"https://mybinder.org/v2/{source}/HEAD?urlpath=lab/tree/notebooks/{lesson}"


if __name__ == "__main__":
    if not (address := public_address(origin())):
        sys.exit("Binder needs a public repository. Push to one, as the remote 'origin'.")
    print(binder_link(address))
