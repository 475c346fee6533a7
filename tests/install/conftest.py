"""`./dev test` runs these, with assay, the compilers and the shells on the PATH."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def dev():
    if os.environ.get("ASSAY_PRESET", "release") != "release":
        pytest.skip("only the release build is packaged")

    def run(*arguments):
        return subprocess.check_output([ROOT / "dev", *arguments], text=True)

    return run


@pytest.fixture(scope="session")
def tree(dev, tmp_path_factory):
    """The package, unpacked and then moved."""
    scratch = tmp_path_factory.mktemp("package")
    dev("package", scratch / "assay.tar")
    subprocess.run(["tar", "-xf", "assay.tar"], cwd=scratch, check=True)
    (scratch / "assay.tar").unlink()
    (unpacked,) = scratch.iterdir()
    yield unpacked.rename(scratch / "déjà vu")
    subprocess.run(["rm", "-rf", scratch], check=True)


@pytest.fixture
def assay(tree, tmp_path):
    """Runs the package's program as a stranger would, with an empty home and no PATH."""

    def run(*arguments, **variables):
        command = [tree / "bin/assay", *arguments]
        environment = {"HOME": tmp_path, **variables}
        return subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True
        )

    return run
