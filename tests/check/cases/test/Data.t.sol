// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Cheats} from "./Cheats.sol";

contract Data is Cheats {
    struct Pair {
        int8 low;
        bytes2 tag;
    }

    /// @custom:expect refuted
    function check_longArray(uint8[] calldata items) public pure {
        if (items.length > 1000) assert(items[999] != 77);
    }

    /// @custom:expect proved
    function check_copyOfAnyLength(bytes calldata data, uint256 index) public pure {
        bytes memory copy = data;
        assert(copy[index] == data[index] && copy.length == data.length);
    }

    /// @custom:expect refuted; {low: -3, tag: 0xbeef}
    function check_secondDynamicArgument(string calldata name, Pair[] calldata pairs) public pure {
        vm.assume(bytes(name).length == 33);
        assert(pairs[1].low != -3 || pairs[1].tag != 0xbeef);
    }

    /// @custom:expect bounded; items of a bytes[]: 3
    function check_nestedArrays(bytes[] calldata parts) public pure {
        assert(parts.length < 4);
    }

    /// @custom:expect proved
    function check_pastTheEndOfCalldata(uint256 offset) public pure {
        uint256 word;
        assembly { word := calldataload(offset) }
        if (offset >= msg.data.length) assert(word == 0);
    }

    /// @custom:expect refuted
    function check_fixedWriteHidesNothing(uint8 offset) public pure {
        uint256 word;
        assembly {
            mstore(add(512, offset), not(0))
            mstore(512, 0)
            word := mload(544)
        }
        assert(word == 0);
    }

    /// @custom:expect proved
    function check_emptyCopyAnywhere(uint256 offset) public pure {
        assembly { calldatacopy(offset, offset, 0) }
        assert(new uint256[](1)[0] == 0);
    }

    /// @custom:expect refuted
    function check_conditionAboveOne(uint256 x) public pure {
        vm.assume(x > 1);
        bool taken;
        assembly { if x { taken := 1 } }
        assert(!taken);
    }

    function touch(uint256 offset) external pure {
        assembly { mstore8(offset, 1) }
    }

    /// @custom:expect refuted
    function check_memoryBeyondAnyGas(uint256 offset) public view {
        try this.touch(offset) {} catch { assert(false); }
    }

    /// @custom:expect unknown; symbolic writes
    function check_deepLogIsRefused(uint8 size) public pure {
        bytes memory data = new bytes(size);
        for (uint256 i; i < 100_000; i++) {
            assembly {
                mstore(0, i)
                mstore(add(add(data, 64), size), i)
            }
        }
    }

    function echo(bytes calldata data) external pure returns (bytes memory) {
        return data;
    }

    /// @custom:expect proved
    function check_returnOfAnyLength(bytes calldata data) public view {
        bytes memory back = this.echo(data);
        assert(back.length == data.length);
        if (data.length > 40) assert(back[40] == data[40]);
    }
}
