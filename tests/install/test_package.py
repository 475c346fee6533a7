import http.server
import json
import os
import re
import runpy
import shutil
import ssl
import subprocess
import threading
from pathlib import Path

import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = "share/doc/assay/examples"


def test_nothing_names_the_toolchain_or_the_checkout(tree):
    places = [Path(os.environ["CMAKE_PREFIX_PATH"]).parent, ROOT / "build", ROOT / "src"]
    for place in places:
        found = subprocess.run(["grep", "-rlF", place, tree], capture_output=True, text=True)
        assert (found.returncode, found.stdout) == (1, "")
    assert not [file for file in tree.rglob("*") if file.is_symlink()]


@pytest.mark.parametrize("name", ["assay", "libassay_parquet.so", "node"])
def test_it_loads_only_the_c_library_from_the_system(tree, name):
    (binary,) = filter(Path.is_file, [*tree.glob(f"bin/{name}"), *tree.glob(f"lib*/**/{name}")])
    listing = subprocess.check_output(["ldd", binary], text=True)
    outside = {
        library.partition(".so")[0]
        for library, place in re.findall(r"(\S+) => (.*)", listing)
        if not place.startswith(str(tree))
    }
    assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", "libresolv", "libutil"}


def test_what_is_bundled_has_its_licence(tree):
    licences = tree / "share/doc/assay/licences"
    rows = re.findall(
        r"^\| ([a-z]\S*) \| \S+ \| (.+?) \|", (licences / "README.md").read_text(), re.M
    )
    assert {"libz3", "openssl", "gmp", "rocksdb", "cli11", "solidity", "foundry"} <= dict(
        rows
    ).keys()
    # SQLite is in the public domain.
    assert [name for name, _ in rows if not any((licences / name).glob("*"))] in ([], ["libsqlite"])


def test_it_proves_a_project_with_its_own_solc_and_forge(tree, assay):
    done = assay("prove", tree / EXAMPLES / "vault", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["verdict"] == "proved"


def test_it_replays_into_parquet(tree, assay, tmp_path):
    chain = tree / EXAMPLES / "chain"
    done = assay("replay", chain, "--witnesses", chain / "witnesses", "--dataset", "blocks")
    assert done.returncode == 0, done.stderr
    assert pq.read_table(next(tmp_path.glob("*.parquet"))).num_rows == 3


def test_a_file_gets_the_newest_compiler_that_suits_it(assay, tmp_path):
    refusal = {"errors": [{"formattedMessage": "Source file requires different compiler version"}]}
    for version in ("0.8.9", "0.8.10"):
        program = tmp_path / f".svm/{version}/solc-{version}"
        program.parent.mkdir(parents=True)
        program.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo Version: {version} && exit\n'
            f"echo {version} >>\"$HOME/tried\"; echo '{json.dumps(refusal)}'\n"
        )
        program.chmod(0o755)
    (tmp_path / "A.sol").write_text("contract A { function check_it() public { assert(true); } }")
    done = assay("inspect", "A.sol:A")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "tried").read_text().split() == ["0.8.10", "0.8.9"]


@pytest.fixture
def https(tmp_path):
    """A server on loopback that answers each request with 418, and its certificate."""
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test"
    details = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *details], check=True, capture_output=True)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(418)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        yield f"https://127.0.0.1:{server.server_port}", certificate
        server.shutdown()


def test_https_trusts_what_the_system_does(assay, https):
    url, certificate = https
    replay = ["replay", url, "--blocks", "1:1", "--retries", "0"]
    assert "418" in assay(*replay, SSL_CERT_FILE=certificate).stderr
    refused = assay(*replay).stderr
    assert "418" not in refused
    if Path("/etc/ssl/certs/ca-certificates.crt").exists():
        # libcurl has other words for a file of certificates that it cannot read.
        assert "peer certificate" in refused


def test_find_package_gives_the_evm_and_needs_no_other(tree, tmp_path):
    environment = {"PATH": os.environ["PATH"]}
    options = [f"-DCMAKE_PREFIX_PATH={tree}", "-DCMAKE_CXX_COMPILER=clang++", "-GNinja"]
    for step in (["-S", tree / EXAMPLES / "evm", "-B", ".", *options], ["--build", "."]):
        subprocess.run(["cmake", *step], cwd=tmp_path, env=environment, check=True)
    libraries = re.search(r"LINK_LIBRARIES = (.*)", (tmp_path / "build.ninja").read_text())[1]
    assert os.environ["CMAKE_PREFIX_PATH"] not in libraries
    output = subprocess.check_output([tmp_path / "counter"], env={}, text=True)
    # 10 for the stack, 2,100 for a cold slot, and 20,000 to fill it or 2,900 to change it.
    assert output == "count 1, for 22110 gas\ncount 2, for 5010 gas\n"


def test_installing_again_replaces_its_own_files_alone(dev, tmp_path):
    prefix = tmp_path / "my prefix"
    stale, own = prefix / "lib/assay/libold.so", prefix / "share/doc/assay/examples/Mine.sol"
    manifest = prefix / "share/doc/assay/installed-files.txt"
    for file, text in [(stale, ""), (own, ""), (manifest, "lib/assay/libold.so\n")]:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    assert f"Installed {prefix}/bin/assay" in dev("install", prefix)
    present = {file for file in prefix.rglob("*") if file.is_file()}
    assert present == {own, *(prefix / name for name in manifest.read_text().splitlines())}
    assert not stale.exists()
    subprocess.run([prefix / "bin/assay", "doctor"], env={}, check=True)
    shutil.rmtree(prefix)


@pytest.mark.parametrize(("listed", "cause"), [("", "is in the way"), ("../a", "file outside")])
def test_installing_spares_what_is_not_its_own(tmp_path, monkeypatch, listed, cause):
    monkeypatch.syspath_prepend(ROOT / "tools/package")
    installer = runpy.run_path(ROOT / "tools/package/main.py")
    files = {"tree/bin/assay": "new", "prefix/bin/assay": "mine", "a": "mine"}
    files[f"prefix/{installer['MANIFEST']}"] = listed
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    with pytest.raises(SystemExit, match=cause):
        installer["install"](tmp_path / "tree", tmp_path / "prefix")
    assert {name: (tmp_path / name).read_text() for name in files} == files
