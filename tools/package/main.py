"""Makes a tree that needs only the C library, and installs it or packs it. ./dev runs this.

main.py BUILD CONDA SOLIDITY install PREFIX
main.py BUILD CONDA SOLIDITY archive [FILE]
"""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from bundle import make_tree

MANIFEST = Path("share/doc/assay/installed-files.txt")


def listing(names: set[Path]) -> str:
    return "".join(f"{name}\n" for name in sorted(names))


def installed_under(prefix: Path) -> set[Path]:
    manifest = prefix / MANIFEST
    lines = manifest.read_text().splitlines() if manifest.exists() else []
    names = {Path(line) for line in lines if line}
    if any(name.is_absolute() or ".." in name.parts for name in names):
        sys.exit(f"dev: {manifest} names a file outside {prefix}; nothing was changed")
    return names


def install(tree: Path, prefix: Path) -> None:
    """Replaces the files of an earlier install, and touches no others."""
    names = {file.relative_to(tree) for file in tree.rglob("*") if not file.is_dir()}
    earlier = installed_under(prefix)
    foreign = sorted(prefix / name for name in names - earlier if os.path.lexists(prefix / name))
    if foreign:
        others = f", like {len(foreign) - 1} more," if len(foreign) > 1 else ""
        sys.exit(
            f"dev: {foreign[0]}{others} is in the way and is from no earlier ./dev install; "
            "nothing was changed. Move it, or name another prefix"
        )
    # An install that is cut short must know its own files the next time.
    (prefix / MANIFEST).parent.mkdir(parents=True, exist_ok=True)
    (prefix / MANIFEST).write_text(listing(names | earlier | {MANIFEST}))
    for name in sorted(names):
        target = prefix / name
        target.parent.mkdir(parents=True, exist_ok=True)
        # A file that is renamed into place does not disturb an assay that is running.
        partial = target.with_name(f".{target.name}.partial")
        shutil.move(tree / name, partial)
        partial.replace(target)
    for name in earlier - names - {MANIFEST}:
        (prefix / name).unlink(missing_ok=True)
    (prefix / MANIFEST).write_text(listing(names | {MANIFEST}))

    programs = prefix / "bin"
    print(f"Installed {programs / 'assay'}")
    on_path = shutil.which("assay", path=os.environ["ASSAY_USER_PATH"])
    if on_path is None:
        print(f"Add {programs} to your PATH.")
    elif not (programs / "assay").samefile(on_path):
        print(f"{on_path} comes before it on your PATH.")


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.mode & 0o100 else 0o644
    return member.replace(uid=0, gid=0, uname="", gname="", mode=mode, deep=False)


def archive(tree: Path, name: str, file: Path) -> None:
    partial = file.with_name(f".{file.name}.partial")
    with (
        tarfile.open(partial, "w")
        if file.suffix == ".tar"
        else tarfile.open(partial, "w:gz", compresslevel=6)
    ) as packed:
        packed.add(tree, name, filter=without_owner)
    partial.replace(file)
    print(file)


def main() -> None:
    build, conda, solidity = map(Path, sys.argv[1:4])
    action, *places = sys.argv[4:]
    with tempfile.TemporaryDirectory(dir=build, prefix="tree-") as scratch:
        tree = Path(scratch)
        unlicensed = make_tree(build, conda, solidity, tree)
        if action == "install":
            install(tree, Path(places[0]).absolute())
            return
        if unlicensed:
            sys.exit(
                f"dev: conda's cache has lost the licences of {', '.join(unlicensed)}; "
                f"remove {conda}, so that they are fetched again"
            )
        version = subprocess.check_output([build / "assay", "--version"], text=True).split()[1]
        name = f"assay-{version}-linux-{platform.machine()}"
        archive(tree, name, Path(places[0]) if places else build.parent / f"{name}.tar.gz")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"dev: {error}")
