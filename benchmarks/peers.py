"""Other tools, each installed from PyPI into an environment of its own."""

import os
import subprocess
from pathlib import Path

HOME = Path(__file__).parent / ".peers"
REQUIREMENTS = {
    "asreview": ["asreview==3.0.8", "buscarpy"],
    "bibdedupe": ["bib-dedupe"],
}
ONE_CORE = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)


def program(peer, name="python"):
    """The path of a program in the peer's environment, which is made on first use."""
    home = HOME / peer
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    ready = home / "ready"
    if not ready.exists():
        subprocess.run(["uv", "venv", "--quiet", "--clear", "--python", "3.11", home], check=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", home]
        subprocess.run([*install, *REQUIREMENTS[peer]], check=True)
        ready.touch()
    return programs / name


def data_folder():
    folder = os.environ.get("TOPSIFT_DATA")
    if not folder:
        raise SystemExit("Set TOPSIFT_DATA to the folder of reference data.")
    return Path(folder).resolve()
