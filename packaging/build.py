"""Build this machine's packages: a wheel, an archive with the manual pages, and their checksums.

It needs Rust and maturin. On Linux the binary is static, so both packages run on any distribution.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = "soulsieve.exe" if sys.platform == "win32" else "soulsieve"
COMPLETIONS = {"bash": "soulsieve.bash", "zsh": "_soulsieve", "fish": "soulsieve.fish"}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, encoding="utf-8")


def build_wheel(folder: Path, profile: str) -> Path:
    static = ["--compatibility", "manylinux2014", "--", "-C", "target-feature=+crt-static"]
    command: list[str | Path] = ["maturin", "build", "--profile", profile, "--strip", "--out", folder]
    # A profile-guided build installs its first wheel with this.
    command += ["--interpreter", sys.executable]
    subprocess.run([*command, *(static if sys.platform == "linux" else [])], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def build_archive(wheel: Path, work: Path) -> Path:
    """It holds the very binary that the wheel does."""
    version = wheel.name.split("-")[1]
    host = output_of("rustc", "--print", "host-tuple").strip().removesuffix("-gnu")
    folder = work / f"soulsieve-{version}-{host}"
    (folder / "completions").mkdir(parents=True)
    program = folder / PROGRAM
    with zipfile.ZipFile(wheel) as files:
        program.write_bytes(files.read(f"soulsieve-{version}.data/scripts/{PROGRAM}"))
    program.chmod(0o755)
    output_of(program, "man", "--output", folder / "man")
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_text(output_of(program, "completions", shell), encoding="utf-8")
    for name in ["README.md", "CHANGELOG.md", "LICENSE"]:
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "docs", folder / "docs")
    return Path(shutil.make_archive(str(folder), "zip" if sys.platform == "win32" else "gztar", work, folder.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "target/dist", metavar="DIR")
    parser.add_argument("--profile", default="dist", help="Cargo's profile; `release` builds sooner and runs slower")
    options = parser.parse_args()
    output = options.output
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        wheel = build_wheel(Path(work), options.profile)
        for package in [wheel, build_archive(wheel, Path(work))]:
            shutil.copy(package, output)
            digest = hashlib.sha256(package.read_bytes()).hexdigest()
            (output / f"{package.name}.sha256").write_bytes(f"{digest}  {package.name}\n".encode())
            print(output / package.name)


if __name__ == "__main__":
    main()
