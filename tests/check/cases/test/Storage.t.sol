// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Cheats} from "./Cheats.sol";

contract Storage is Cheats {
    bytes32 constant NAMESPACE =
        keccak256(abi.encode(uint256(keccak256("assay.space")) - 1)) & ~bytes32(uint256(0xff));
    uint256 constant OPAQUE = 0x7d1f0c9be3a2455f8e6b19d4c07a3358e2f1b6a90c4d7e8512f3a6b9c0d1e2f3;

    mapping(uint256 => uint256) single;
    mapping(uint256 => mapping(uint256 => uint256)) nested;
    uint256[] list;

    function setUp() public {
        nested[0x777][0x888] = 1;
        single[0x999] = 1;
        list.push(5);
    }

    /// @custom:expect refuted; a = 1911; b = 2184
    function check_foldedNestedKey(uint256 a, uint256 b) public view {
        assert(nested[a][b] == 0);
    }

    /// @custom:expect refuted; key = 2457
    function check_foldedKey(uint256 key) public view {
        assert(single[key] == 0);
    }

    /// @custom:expect refuted; key = 3
    function check_entryWrittenAsNumber(uint256 key) public {
        // The slot of single[3].
        assembly { sstore(0x101e368776582e57ab3d116ffe2517c0a585cd5b23174b01e275c2d8329c3d83, 1) }
        assert(key == 0x999 || single[key] == 0);
    }

    /// @custom:expect proved; storage slot 0x7d1f0c9b
    function check_opaqueSlotIsListed(uint256 key) public {
        assembly { sstore(OPAQUE, 7) }
        assert(single[key] != 7);
    }

    /// @custom:expect proved
    function check_namespacedSlot(uint256 key) public {
        bytes32 slot = NAMESPACE;
        assembly { sstore(add(slot, 2), 7) }
        assert(single[key] != 7);
    }

    /// @custom:expect proved
    function check_arrayBesideMapping(uint256 index, uint256 key) public {
        list.push(6);
        list[index] = 7;
        assert(single[key] != 7 && list.length == 2);
    }

    /// @custom:expect refuted
    function check_rawSlotReachesMapping(uint256 slot, uint256 key) public {
        assembly { sstore(slot, 7) }
        assert(single[key] != 7);
    }

    /// @custom:expect refuted
    function check_aliasedReferences(uint256 a, uint256 b) public {
        mapping(uint256 => uint256) storage first = nested[a];
        mapping(uint256 => uint256) storage second = nested[b];
        first[0] = 1;
        second[0] = 2;
        assert(first[0] == 1);
    }

    /// @custom:expect proved; twice its own key
    function check_hashPlusKey(uint256 a, uint256 b) public {
        vm.assume(a != b);
        vm.store(address(1234), ownerSlot(a), bytes32(uint256(1)));
        assert(vm.load(address(1234), ownerSlot(b)) == 0 || a ^ b == 1 << 255);
    }

    function ownerSlot(uint256 id) internal pure returns (bytes32 slot) {
        assembly {
            mstore(0, id)
            mstore(0x1c, shl(192, 0x7d8825530a5a2e7a))
            slot := add(id, add(id, keccak256(0, 32)))
        }
    }
}

contract AnyStorage is Cheats {
    struct Record {
        uint256 total;
        uint256[] parts;
    }

    uint256[] list;
    mapping(uint256 => Record) records;
    uint256[][] rows;

    function setUp() public {
        svm.enableSymbolicStorage(address(this));
    }

    /// @custom:expect proved
    function check_lengthsDoNotWrap(uint256 key, uint256 item) public {
        list.push(item);
        records[key].parts.push(item);
        rows[key].push(item);
        assert(list[list.length - 1] == item && records[key].parts.length > 0);
        assert(rows[key].length > 0);
    }

    /// @custom:expect refuted
    function check_otherSlotsAreUnbounded(uint256 key) public view {
        assert(records[key].total < 2 ** 200 || list[key] < 2 ** 200);
    }
}

contract Hashes is Cheats {
    /// @custom:expect unknown; hash or signature
    function check_hashMayEqualConstant(uint256 x) public pure {
        assert(uint256(keccak256(abi.encode(x))) != 3 << 200);
    }

    /// @custom:expect refuted; x = 4321
    function check_preimageFromSource(uint256 x) public pure {
        assert(keccak256(abi.encode(x)) != keccak256(abi.encode(4321)));
    }

    /// @custom:expect proved
    function check_lengthIsPartOfInput(uint8 n) public pure {
        vm.assume(n > 0 && n < 40);
        assert(keccak256(new bytes(n)) != keccak256(""));
    }

    /// @custom:expect bounded; bytes of a hashed string
    function check_hashOfAnyLength(bytes calldata data) public pure {
        assert(data.length < 999 || uint256(keccak256(data)) % 2 == 0);
    }

    /// @custom:expect refuted
    function check_hashBits(uint256 x) public pure {
        assert(uint256(keccak256(abi.encode(x))) % 100 != 0);
    }

    /// @custom:expect proved; vm.deal gives less than 2^128 wei
    function check_anyDealNamesItsLimit(uint256 amount) public {
        vm.deal(address(0xbeef), amount);
        assert(address(0xbeef).balance < 2 ** 128);
    }

    /// @custom:expect refuted
    function check_addressFromFoldedHash(bytes1 name) public {
        vm.deal(address(uint160(uint256(keccak256("a")))), 1);
        assert(address(uint160(uint256(keccak256(abi.encodePacked(name))))).balance == 0);
    }

    /// @custom:expect proved
    function check_signatureRecovers(uint256 key, bytes32 digest) public pure {
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(key, digest);
        assert(ecrecover(digest, v, r, s) == vm.addr(key));
    }

    /// @custom:expect proved
    function check_keysDiffer(uint256 a, uint256 b) public pure {
        vm.assume(a != b);
        assert(vm.addr(a) != vm.addr(b));
    }

    /// @custom:expect refuted
    function check_signerSignsOwnName(address owner, uint8 v, bytes32 r, bytes32 s) public pure {
        vm.assume(owner != address(0));
        assert(ecrecover(keccak256(abi.encode(owner)), v, r, s) != owner);
    }

    /// @custom:expect refuted
    function check_recoveryCanFail(bytes32 digest, bytes32 r) public pure {
        vm.assume(r != 0 && uint256(r) < 1000);
        assert(ecrecover(digest, 27, r, bytes32(uint256(1))) != address(0));
    }

    /// @custom:expect proved
    function check_sha256IsAFunction(uint256 a, uint256 b) public pure {
        if (a == b) assert(sha256(abi.encode(a)) == sha256(abi.encode(b)));
    }

    /// @custom:expect refuted
    function check_curveRefusesInput(uint256 x) public view {
        (bool ok,) = address(6).staticcall(abi.encode(x, 0, 0, 0));
        assert(ok);
    }
}
