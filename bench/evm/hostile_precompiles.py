"""Loops of each precompile, on valid input that takes none of its short cuts."""

import hashlib
import random
from collections.abc import Iterator

from assembly import OTHER, Program, apply, call, code, load

SECP256K1_X = 0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798
P256_X = 0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296
P256_Y = 0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5
P256_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
BN254_G2 = (
    0x198E9393920D483A7260BFB731FB5D25F1AA493335A9E71297E485B7AEF312C2,
    0x1800DEEF121F1E76426A00665E5C4479674322D4F75EDADD46DEBD5CD992F6ED,
    0x090689D0585FF075EC9E99AD690C3395BC4B313370B38EF355ACDADCD122975B,
    0x12C85EA5DB8C6DEB4AAB71808DCB408FE3D1E7690C43D37B4CE6CC0166FA7DAA,
)
BLS12_G1_X = bytes.fromhex(
    "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
    "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"
)
SCALAR = 0x2B7E151628AED2A6ABF7158809CF4F3C762E7160F38B4DA56A784D9045190CFE


def words(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(32) for number in numbers)


def looping(name: str, address: int, data: bytes, fill: bytes = b"") -> Program:
    """`fill` may write more of the input. The first call must succeed, and its answer is stored."""
    once = call(address, len(data))
    # Without an answer, the first copy fails and ends the run.
    copies = [apply("RETURNDATACOPY", len(data), 0, size) for size in (1, "RETURNDATASIZE")]
    store = apply("SSTORE", 1, apply("KECCAK256", len(data), "RETURNDATASIZE"))
    setup = code(load(OTHER, len(data)), fill, once, *copies, store)
    return Program(name, once + code("POP"), setup, [data], reserve=600_000)


def hashes_and_signatures() -> Iterator[Program]:
    yield looping("ecrecover", 1, words(SCALAR, 27, SECP256K1_X, SCALAR * 3))
    for address, name in ((2, "SHA-256"), (3, "RIPEMD-160"), (4, "identity")):
        for size in (32, 8192):
            yield looping(f"{name} of {size} bytes", address, b"\1" * size)
    for rounds in (1, 100_000):
        yield looping(f"BLAKE2 F, rounds: {rounds}", 9, rounds.to_bytes(4) + b"\1" * 209)
    # The key and the nonce are both 1.
    signature = words(SCALAR, P256_X, (SCALAR + P256_X) % P256_ORDER, P256_X, P256_Y)
    yield looping("P-256", 0x100, signature)


def modexp() -> Iterator[Program]:
    chance = random.Random(3)
    for size, bits in ((8, 32), (8, 8192), (32, 32), (32, 256), (40, 256), (256, 17), (1024, 2)):
        for parity, last in (("odd", b"\xf1"), ("even", b"\xf8")):
            exponent = (2**bits - 1).to_bytes((bits + 7) // 8)
            base = chance.randbytes(size - 1) + b"\3"
            modulus = b"\xc5" + chance.randbytes(size - 2) + last
            data = words(size, len(exponent), size) + base + exponent + modulus
            yield looping(f"modexp, {size} bytes, {parity}, {bits}-bit exponent", 5, data)


def bn254() -> Iterator[Program]:
    multiple = apply("STATICCALL", "GAS", 7, 0, 96, 64, 64)
    yield looping("BN254 add", 6, words(1, 2, SCALAR, 0), multiple)
    yield looping("BN254 mul", 7, words(1, 2, SCALAR))
    for pairs in (1, 2, 8):
        yield looping(f"BN254 pairing of {pairs}", 8, words(1, 2, *BN254_G2) * pairs)


def bls12() -> Iterator[Program]:
    # A wrong proof takes as long as a right one, and costs the same if the call has no more gas.
    point = bytes([BLS12_G1_X[0] | 0x80]) + BLS12_G1_X[1:]
    data = b"\1" + hashlib.sha256(point).digest()[1:] + words(SCALAR, SCALAR + 1) + point * 2
    body = call(10, len(data), gas=50_000) + code("POP")
    yield Program("KZG point evaluation", body, load(OTHER, len(data)), [data])

    def map_point(group: int, offset: int) -> bytes:
        """Puts a point of its own there. The field element lies past the input."""
        element = apply("MSTORE", 4096 + 32, SCALAR + offset)
        return element + apply(
            "STATICCALL", "GAS", 15 + group, 4096, 64 * group, offset, 128 * group
        )

    for group in (1, 2):
        size = 128 * group
        both = map_point(group, 0) + map_point(group, size)
        yield looping(f"BLS12 G{group} add", 9 + 2 * group, bytes(2 * size), both)
        for count in (1, 8):
            points = code(*(map_point(group, index * (size + 32)) for index in range(count)))
            data = (bytes(size) + words(SCALAR)) * count
            yield looping(f"BLS12 G{group} MSM of {count}", 10 + 2 * group, data, points)
        yield looping(f"BLS12 map to G{group}", 15 + group, words(0, SCALAR) * group)
    yield looping("BLS12 pairing of 1", 15, bytes(384), map_point(1, 0) + map_point(2, 128))


def programs() -> list[Program]:
    return [*hashes_and_signatures(), *modexp(), *bn254(), *bls12()]
