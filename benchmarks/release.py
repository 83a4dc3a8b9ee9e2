"""Install Topsift as users do, outside the checkout, and use it there.

    python -m benchmarks.release OLDEST_PYTHON NEWEST_PYTHON

Each interpreter gets the last commit, from a git URL, without extras. The first also gets the
wheel with every extra at the lowest versions allowed, and the last at the newest. Every install is
read-only, has spaces and accents in its path, and may reach only this machine. Needs uv and git.
Under root the checks run as "nobody", who must be allowed to run the interpreters.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.peers import ONE_CORE, data_folder

ROOT = Path(__file__).resolve().parent.parent
REVIEW = "reviews/Cohen_Estrogens.csv.gz"
# Permissions do not bind root.
AS_USER = {"user": 65534, "group": 65534} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}

# Python imports this by itself in every process of the install.
OFFLINE = """
import sys

def refuse(event, args):
    if event == "socket.getaddrinfo" or event == "socket.connect" and isinstance(args[1], tuple):
        host = args[0] if event == "socket.getaddrinfo" else args[1][0]
        if host not in ("127.0.0.1", "::1", "localhost", "0.0.0.0", None):
            raise OSError(f"offline: {host}")

sys.addaudithook(refuse)
"""


@dataclass
class Install:
    python: str
    source: str  # "wheel" or "git"
    resolution: str = "highest"
    extras: bool = False

    def __str__(self):
        ask = [self.python, "-c", "import platform; print(platform.python_version())"]
        version = subprocess.check_output(ask, text=True).strip()
        extras = ", all extras" if self.extras else ""
        return f"Python {version}, {self.source}, {self.resolution} versions{extras}"


def make_environment(install, wheel, folder):
    subprocess.run(["uv", "venv", "--quiet", "--python", install.python, folder], check=True)
    name = "topsift[papers,cluster]" if install.extras else "topsift"
    url = wheel.as_uri() if install.source == "wheel" else f"git+{ROOT.as_uri()}"
    wanted = [f"{name} @ {url}"]
    if install.resolution != "highest":  # Only requirements named here count as direct.
        wanted += ["-r", ROOT / "pyproject.toml", "--all-extras"]
    # Copies, not links into uv's cache, because their permissions are about to change.
    options = ["--quiet", "--link-mode=copy", "--no-config"]
    options += ["--resolution", install.resolution, "--python", folder]
    subprocess.run(["uv", "pip", "install", *options, *wanted], check=True, cwd=folder)
    next(folder.glob("**/site-packages")).joinpath("sitecustomize.py").write_text(OFFLINE)
    set_writable(folder, False)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def set_writable(folder, writable):
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            mode = path.stat().st_mode
            path.chmod(mode | 0o200 if writable else mode & ~0o222)


def check(install, wheel, place):
    environment, work = place / "logiciel installé", place / "mes révisions ü"
    work.mkdir()
    work.chmod(0o777)
    shutil.copyfile(data_folder() / REVIEW, work / "recherche n°1.csv.gz")
    shutil.copyfile(Path(__file__).with_name("release_journey.py"), work / "journey.py")
    try:
        programs = make_environment(install, wheel, environment)
        inherited = {key: os.environ[key] for key in ("SYSTEMROOT", "LANG") if key in os.environ}
        homes = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(work))
        homes["PYTHONPYCACHEPREFIX"] = str(work / "bytecode")
        return not subprocess.run(
            [programs / "python", "journey.py", *(["--extras"] if install.extras else [])],
            cwd=work,
            env={"PATH": str(programs), **inherited, **homes, **ONE_CORE},
            **AS_USER,
        ).returncode
    except (subprocess.CalledProcessError, PermissionError) as error:
        print(f"  {error}")
        return False
    finally:
        if environment.exists():
            set_writable(environment, True)
            shutil.rmtree(environment)
        shutil.rmtree(work)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pythons", nargs="*", default=[sys.executable], help="oldest first")
    parser.add_argument("--only", default="", help="run the installs whose name holds this text")
    arguments = parser.parse_args()
    pythons = [shutil.which(name) or parser.error(f"no {name}") for name in arguments.pythons]
    installs = [Install(python, "git") for python in pythons]
    installs.append(Install(pythons[0], "wheel", "lowest-direct", extras=True))
    installs.append(Install(pythons[-1], "wheel", extras=True))

    failed = []
    with tempfile.TemporaryDirectory(prefix="topsift release ") as folder:
        place = Path(folder)
        place.chmod(0o755)
        subprocess.run(["uv", "build", "--quiet", "--out-dir", place, ROOT], check=True)
        wheel = next(place.glob("*.whl"))
        for install in (each for each in installs if arguments.only in str(each)):
            print(install, flush=True)
            started = time.monotonic()
            if not check(install, wheel, place):
                failed.append(str(install))
            print(f"  {time.monotonic() - started:.0f} s", flush=True)
    if failed:
        raise SystemExit("Failed:\n  " + "\n  ".join(failed))
    print("Every install passed.")


if __name__ == "__main__":
    main()
