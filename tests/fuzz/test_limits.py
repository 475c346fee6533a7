"""Inputs past each limit of docs/limits.md, under a cap on memory and on the processor's time."""

import gzip
import http.server
import json
import os
import resource
import socket
import subprocess
import threading
import zlib
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MIB = 1 << 20
# ASan reserves terabytes, and is slow.
IS_SANITIZED = os.environ.get("ASSAY_PRESET") == "sanitizers"


def assay(*arguments, mebibytes=1024, seconds=10):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (20 if IS_SANITIZED else 1),) * 2)
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB,) * 2)

    command = ["assay", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, check=False)


def refuses(message, *arguments, status=2, **caps):
    done = assay(*arguments, **caps)
    printed = done.stdout + done.stderr
    assert (done.returncode, message in printed) == (status, True), printed[:1000]
    assert len(printed) < 5000


@pytest.fixture
def write(tmp_path):
    def write_file(name, content="", size=None):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if size:
            os.truncate(path, size)
        return path

    return write_file


def nested(before, core, after, depth):
    return before * depth + core + after * depth


def rlp_list(payload):
    size = len(payload).to_bytes(4).lstrip(b"\0")
    return bytes([0xF7 + len(size)]) + size + payload


def test_a_large_file(write):
    refuses("limit of 1073741824 bytes", "replay", write("a.json", size=1025 * MIB))


def zstd_frame(blocks, states_size):
    """Each block is one byte repeated 2^17 times."""
    header = b"\x80\x38" + (blocks << 17).to_bytes(4, "little") if states_size else b"\x00\x38"
    return b"\x28\xb5\x2f\xfd" + header + b"\x02\x00\x10 " * (blocks - 1) + b"\x03\x00\x10 "


@pytest.mark.parametrize(
    "bomb",
    [zstd_frame(9000, False), zstd_frame(9000, True), zstd_frame(5000, True) * 2],
    ids=["unstated", "stated", "summed"],
)
def test_a_zstd_bomb(write, bomb):
    refuses("limit of 1073741824 bytes", "replay", write("a.json.zst", bomb), mebibytes=128)


@pytest.mark.skipif(IS_SANITIZED, reason="ASan reserves too much to run under a cap")
def test_too_little_memory(write):
    large = write("a.json.zst", zstd_frame(5000, True))
    refuses("out of memory", "replay", large, mebibytes=256, status=3)


@pytest.mark.parametrize("end", ["", '"'])
def test_deep_json(write, end):
    deep = write("a.json", "[" * 20 * MIB + end)
    refuses("nested more than 1024 deep", "replay", deep)


@pytest.fixture
def genesis(write):
    return write("g.json", '{"config":{"chainId":1},"gasLimit":9999,"difficulty":1,"alloc":{}}')


def test_rlp_exports(write, genesis):
    claim = write("a.rlp.gz", gzip.compress(b"\xfb\x10\x00\x00\x01"))
    refuses("limit of 256 MiB", "replay", claim, "--genesis", genesis)
    # Readers follow the shape of a block, so they never go deeper than that.
    depth = 100_000
    lists = b"".join(b"\xfa" + (4 * level + 70_000).to_bytes(3) for level in range(depth)[::-1])
    refuses("malformed", "replay", write("b.rlp", lists + bytes(70_000)), "--genesis", genesis)

    word = b"\xa0" + bytes(32)
    roots = word * 2 + b"\x94" + bytes(20) + word * 3 + b"\xb9\x01\x00" + bytes(256)
    header = rlp_list(roots + b"\x01" * 6 + word + b"\x88" + bytes(8))
    block = rlp_list(header + rlp_list((b"\xc9" + b"\x80" * 9) * 300_000) + b"\xc0")
    done = assay("replay", write("c.rlp", block), "--genesis", genesis)
    assert "limit of 262144 transactions" in done.stdout + done.stderr
    assert done.returncode in (1, 2)


def era1_record(kind, content=b"", size=None):
    return kind.to_bytes(2, "little") + (size or len(content)).to_bytes(6, "little") + content


def test_era1_records(write, genesis):
    claim = write("a.era1", era1_record(0x3265, size=256 * MIB + 1))
    refuses("limit of 256 MiB", "replay", claim, "--genesis", genesis)

    # 65,536 zeros in Snappy: their number, one of them, and copies. Its masked CRC-32C comes first.
    zeros = b"\x80\x80\x04\x00\x00" + b"\xfe\x01\x00" * 1023 + b"\xfa\x01\x00"
    frame = b"\x00" + (4 + len(zeros)).to_bytes(3, "little") + bytes.fromhex("59d0cb2b") + zeros
    header = era1_record(3, b"\xff\x06\x00\x00sNaPpY" + frame * 4097)
    records = era1_record(0x3265) + header + era1_record(4) + era1_record(7, bytes(32))
    numbers = (number.to_bytes(8, "little", signed=True) for number in (1, 8 - len(records), 1))
    bomb = write("b.era1", records + era1_record(0x3266, b"".join(numbers)))
    refuses("limit of 268435456 bytes", "replay", bomb, "--genesis", genesis, mebibytes=1536)


def test_code(write):
    digits = "00" * (MIB + 1)
    refuses("longer than 1 MiB", "equiv", write("a.hex", digits), "0x00")
    artifact = write("a.json", json.dumps({"deployedBytecode": digits}))
    refuses("longer than 1 MiB", "equiv", artifact, "0x00")
    refuses("512 KiB", "inspect", write("b.hex", digits[: MIB + 2]))


def test_bundles(write):
    # Steps are read before any node is asked, and nothing listens on a port that is only bound.
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        simulate = ["simulate", "--rpc", f"http://127.0.0.1:{reserved.getsockname()[1]}"]
        refuses("limit of 67108864 bytes", *simulate, write("a.json", size=65 * MIB))
        steps = ["0x" + "11" * 32] * 10_001
        refuses("at most 10,000 steps", *simulate, write("b.json", json.dumps(steps)))
        refuses("at most 10,000 steps", *simulate, write("c.txt", "\r".join(steps)))


def test_lean_proofs_and_replies_of_a_model(write, tmp_path):
    source = write("A.sol", "contract A { function check_a() external {} }")
    (tmp_path / "proofs").mkdir()
    write("proofs/A.check_a.000000000000.lean", size=17 * MIB)
    refuses("limit of 16777216 bytes", "prove", source, "--lean", mebibytes=4096)
    model = ["--model-command", f"head -c {8 * MIB + 1} /dev/zero"]
    refuses("limit is 8388608 bytes", "rewrite", source, *model, status=3, mebibytes=4096)


def test_the_memory_of_a_call():
    # MLOAD at 2^32, with gas enough.
    refuses("limit is 4 GiB", "evm", "run", "64010000000051", "--gas", 2**60)


def test_a_node_that_answers_without_end():
    class Node(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.send_header("Content-Encoding", "deflate")
            self.end_headers()
            self.wfile.write(bomb)

    # After a full flush, deflate's blocks can be repeated.
    packer = zlib.compressobj()
    first, more = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    bomb = first + more * 1030
    with http.server.HTTPServer(("127.0.0.1", 0), Node) as node:
        threading.Thread(target=node.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{node.server_port}"
        flags = ["--blocks", "1:1", "--no-cache", "--retries", 0]
        refuses("limit is 1073741824 bytes", "replay", url, *flags, mebibytes=3584)
        node.shutdown()


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("uint8" + "[]" * 50_000, "nested more than 64 deep"),
        (nested("(", "bool", ")", 50_000), "nested more than 64 deep"),
        ("uint8[65536][65536]", "limit of 4 GiB"),
    ],
    ids=["arrays", "tuples", "size"],
)
def test_abi_types(tmp_path, kind, message):
    call = f"x=0x{'11' * 20} f()({kind})"
    done = assay("replay", HERE / "../../examples/chain", "--call", call, "--out", tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True)


CLAUSES = {
    "nested more than 200 deep": nested("(", "true", ")", 5000),
    "more than 65536 bits": "2 ** 2 ** 2 ** 2 ** 2 ** 2 > 0",
    "needs more than": "1.0" + " * 3 ** 40000" * 150 + " > 0",
    "too large": "1e999999999 > 0",
    "more than 4096 parts": nested("msg.sig[u8(", "x", ")]", 30) + " == 0x00",
    "limit of work": nested("sum(m[", "x", "].a)", 40) + " == 0",
}
MEMBERS = {
    "nested more than 32 deep": "storage z: " + "[" * 50_000,
    "nested more than 16 deep": "".join(f"fn g{i}() {{ g{i + 1}() }}\n" for i in range(99)),
}


@pytest.mark.parametrize("message", [*CLAUSES, *MEMBERS])
def test_specifications(write, message):
    member = MEMBERS.get(message) or f"pub fn f() ensures {CLAUSES.get(message)} {{}}"
    text = "contract A {\nstruct S { a: [u8] }\nstorage x: u8\nstorage m: map<u256, S>\n"
    refuses(message, "build", "--print", write("A.spec", text + member + "\n}"))


def test_a_large_specification(write):
    refuses("limit of 262144 bytes", "build", "--print", write("A.spec", size=MIB))


def test_solidity_that_doubles_with_each_line(write):
    constants = (f"uint constant C{i + 1} = C{i} + C{i};" for i in range(200))
    structs = (f"struct S{i + 1} {{ S{i}[] a; S{i}[] b; }}" for i in range(24))
    source = f"""{"".join(constants)} uint constant C0 = 1;
        {"".join(structs)} struct S0 {{ uint a; }}
        /// @custom:invariant C200 == 2 ** 200 && s.a.length == 0
        contract A {{ S24 s; }}"""
    refuses("more than 100000 parts", "prove", write("A.sol", source), mebibytes=4096)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a." * 400_000 + "a = 1", "limit of 8192 dots"),
        ("a = " + "[" * 400_000, "maximum nested value depth of 256"),
        ("#" * 2 * MIB, "limit of 1048576 bytes"),
    ],
    ids=["keys", "values", "size"],
)
def test_toml(write, content, message):
    refuses(message, "prove", write("foundry.toml", content).parent)


def test_dotenv(write):
    project = write("foundry.toml").parent
    write(".env", "A0=x\n" + "".join(f"A{i + 1}=${{A{i}}}${{A{i}}}\n" for i in range(99)))
    refuses("limit of 1 MiB", "prove", project)
    write(".env", size=2 * MIB)
    refuses("limit of 1048576 bytes", "prove", project)


def test_certificates(write, tmp_path):
    assert assay("cert", "keygen", tmp_path / "key").returncode == 0
    verify = ["cert", "verify", "--key", tmp_path / "key.pub"]
    refuses("limit of 67108864 bytes", *verify, write("a", size=65 * MIB))
    refuses("nested more than 1024 deep", *verify, write("b", "[" * 20 * MIB), status=1)


def test_deep_calls_and_hashes():
    flags = ["--jobs", 2, "--json", "--timeout", 0]
    done = assay("prove", HERE / "Deep.sol", *flags, mebibytes=4096, seconds=60)
    verdicts = {each["name"]: each["verdict"] for each in json.loads(done.stdout)["results"]}
    refuted = {f"check_{name}": "refuted" for name in ("trace", "hashes", "pairs", "slot")}
    assert verdicts == refuted | {"check_calls": "proved"}


def test_deep_arithmetic_in_an_audit():
    flags = ["--contract", "Sum", "--property", "overflow"]
    refuses("2048 operations deep", "audit", HERE / "Deep.sol", *flags, status=3, mebibytes=4096)
