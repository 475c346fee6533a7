"""Adds to what `cmake --install` writes all that it takes from the toolchain."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from licences import write_licences

# The launcher of tools/solc needs bash and node on the PATH, which a user's may lack.
SOLC = """#!/bin/sh
[ "$1" = --version ] || exec "${{0%/*}}/solc-js/node" "${{0%/*}}/solc-js/solc.js" "$@"
echo "solc, the solidity compiler commandline interface"
echo "Version: {version}"
"""

# The linker reads a script in place of a library. So one target stands for all that is bundled,
# and a program depends only on those that it uses.
DEPENDENCIES = """find_package(Threads REQUIRED)
if(NOT TARGET assay::bundled)
  get_filename_component(_assay_libraries "${CMAKE_CURRENT_LIST_DIR}/../../assay" ABSOLUTE)
  add_library(assay::bundled SHARED IMPORTED)
  set_target_properties(assay::bundled PROPERTIES
    IMPORTED_LOCATION "${_assay_libraries}/libassay_bundled.so"
    INTERFACE_LINK_LIBRARIES Threads::Threads)
endif()
"""


def libraries_of(binary: Path, conda: Path) -> dict[str, Path]:
    """Those of the toolchain that it loads, directly or not, by the names that it asks for."""
    listing = subprocess.check_output(["ldd", binary], text=True, env={"PATH": os.defpath})
    if "not found" in listing:
        raise FileNotFoundError(f"{binary} lacks a library:\n{listing}")
    loaded = re.findall(r"^\t(\S+) => (.+) \(0x", listing, re.MULTILINE)
    found = {name: Path(path).resolve() for name, path in loaded}
    return {name: file for name, file in found.items() if file.is_relative_to(conda.resolve())}


def copy_without_prefix(source: Path, target: Path, conda: Path) -> None:
    """Conda writes its prefix into libraries, as where to find settings, plug-ins and certificates.

    On another machine anyone might own that path. One of the same length keeps all offsets.
    """
    prefix = os.fsencode(conda)
    nowhere = b"/nonexistent".ljust(len(prefix), b"/")
    target.write_bytes(source.read_bytes().replace(prefix, nowhere))
    shutil.copymode(source, target)


def set_run_path(binary: Path, libraries: Path) -> None:
    path = Path("$ORIGIN", os.path.relpath(libraries, binary.parent))
    # Unlike RUNPATH, RPATH comes before a user's LD_LIBRARY_PATH.
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", path, binary], check=True)


def add_solidity(solidity: Path, conda: Path, programs: Path) -> Path:
    """Brings forge and solc, and gives the path of the node that runs the second."""
    scripts = programs / "solc-js"
    left_out = shutil.ignore_patterns("@foundry-rs", ".*")
    shutil.copytree(solidity / "node_modules", scripts / "node_modules", ignore=left_out)
    shutil.copy(solidity / "bin/solc.js", scripts)
    shutil.copy(solidity / "bin/forge", programs)
    version = (solidity / "bin/solc.version").read_text().strip()
    (programs / "solc").write_text(SOLC.format(version=version))
    (programs / "solc").chmod(0o755)
    copy_without_prefix(conda / "bin/node", scripts / "node", conda)
    return scripts / "node"


def link_to_bundled(libraries: Path, names: list[str]) -> None:
    """Makes `find_package(assay)` look for no other package."""
    script = f"INPUT(librocksdb.a AS_NEEDED({' '.join(names)}))\n"
    (libraries / "libassay_bundled.so").write_text(script)
    package = libraries.parent / "cmake/assay"
    (package / "assay-dependencies.cmake").write_text(DEPENDENCIES)
    (package / "Libraries.cmake").unlink()
    targets = package / "assay-targets.cmake"
    foreign = r"(?<=[;:\"])(?!assay::)\w+::\w+(?=[;>\"])"
    targets.write_text(re.sub(foreign, "assay::bundled", targets.read_text()))


def make_tree(build: Path, conda: Path, solidity: Path, tree: Path) -> list[str]:
    """Gives the names of the packages whose licences it could not find."""
    install = ["cmake", "--install", str(build), "--prefix", str(tree)]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"DESTDIR": ""})
    program = tree / "bin/assay"
    (module,) = tree.glob("lib*/assay/libassay_parquet.so")
    libraries = module.parent

    linked = libraries_of(program, conda)
    shared = linked | libraries_of(module, conda) | libraries_of(conda / "bin/node", conda)
    for name, file in shared.items():
        copy_without_prefix(file, libraries / name, conda)
    node = add_solidity(solidity, conda, tree / "libexec/assay")
    for binary in (program, module, node):
        set_run_path(binary, libraries)

    archive = conda / "lib/librocksdb.a"
    copy_without_prefix(archive, libraries / archive.name, conda)
    headers = [conda / "include/gmp.h", conda / "include/gmpxx.h"]
    for header in headers:
        copy_without_prefix(header, tree / "include/assay" / header.name, conda)
    link_to_bundled(libraries, list(linked))

    taken = [*shared.values(), conda / "bin/node", archive, *headers]
    return write_licences(conda, taken, solidity, tree / "share/doc/assay/licences")
