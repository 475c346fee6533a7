// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Cheats} from "./Cheats.sol";

contract Empty {}

contract Traps is Cheats {
    uint256 constant ROOT = 0x5b1f0c9be3a2455f8e6b19d4c07a3358e2f1b6a90c4d7e8512f3a6b9c0d1e2f3;

    /// @custom:expect refuted
    function check_emptyAndZerosHashApart(uint8 n) public pure {
        assert(keccak256(new bytes(n)) == keccak256(""));
    }

    /// @custom:expect refuted
    function check_wordAcrossTheEndOfCalldata(uint256 x) public pure {
        uint256 word;
        assembly { word := calldataload(sub(calldatasize(), 1)) }
        assert(word == 0 || word != x << 248);
    }

    /// @custom:expect proved
    function check_emptyCopyLeavesMsize(uint256 offset, uint8 size) public {
        // calldatacopy(calldataload(0), 0, calldataload(32)), and then return msize().
        vm.etch(address(0xc0de), hex"6020355f5f3537595f5260205ff3");
        (, bytes memory answer) = address(0xc0de).call(abi.encode(offset, size));
        if (size == 0) assert(abi.decode(answer, (uint256)) == 0);
    }

    function touch(uint256 offset) external pure {
        assembly { mstore8(offset, 1) }
    }

    /// @custom:expect refuted
    function check_calleeRunsOutOfGas(uint64 offset) public view {
        try this.touch(offset) {} catch { assert(false); }
    }

    function left() external view returns (uint256) {
        return gasleft();
    }

    /// @custom:expect refuted
    function check_hugeLimitIsCapped(uint256 limit) public view {
        vm.assume(limit > 1 << 200);
        assert(this.left{gas: limit}() > 1 << 199);
    }

    /// @custom:expect proved
    function check_shareOfGasIsAmple() public view {
        try this.left{gas: gasleft() / 2}() {} catch { assert(false); }
    }

    /// @custom:expect refuted
    function check_remainderOfGasIsNot() public view {
        try this.left{gas: gasleft() % 64}() {} catch { assert(false); }
    }

    /// @custom:expect unknown; hash or signature
    function check_innerHashMayEqualConstant(uint256 a, uint256 x) public pure {
        assert(keccak256(abi.encode(a, keccak256(abi.encode(x)))) != keccak256(abi.encode(a, ROOT)));
    }

    /// @custom:expect proved; is no fixed address
    function check_newAddressIsListed(bytes32 salt) public {
        vm.deal(0x00000000219ab540356cBB839Cbe05303d7705Fa, 1);
        assert(address(new Empty{salt: salt}()).balance == 0);
    }
}

contract Clashes is Cheats {
    /// @custom:expect vacuous; :78, given what is assumed at test/Traps.t.sol:75 and at test/Traps.t.sol:77
    function check_onlyTheCoreIsNamed(uint256 a, uint256 b, uint256 c) public pure {
        vm.assume(a < b);
        vm.assume(a != 7);
        vm.assume(b < c);
        vm.assume(c < a);
    }
}

/// The optimiser gives these two one ending.
contract SharedCode {
    /// @custom:expect refuted; assert(sum != 77)
    function check_firstOwner(uint256 x) public pure {
        uint256 sum = x ^ 5;
        assert(sum != 77);
    }

    /// @custom:expect refuted; assert(part != 77)
    function check_secondOwner(uint256 x) public pure {
        uint256 part = x & 0xfff;
        assert(part != 77);
    }
}
