// SPDX-License-Identifier: MIT
// With two turns of each loop and three calls, the solver leaves all of these open.
pragma solidity ^0.8.24;

import "./Base.sol";

contract FuzzTest {
    function countTo(uint256 limit) internal pure returns (uint256 count) {
        while (count < limit) count++;
    }

    /// @custom:expect refuted; turns = 100
    function check_shrunk(uint8 turns) public pure { assert(countTo(turns) < 100); }

    /// @custom:expect refuted; word = 10863450
    function check_guided(uint24 word) public pure {
        uint256 rebuilt;
        for (uint256 bit = 1; bit <= word; bit *= 2) if (word & bit != 0) rebuilt += bit;
        assert(rebuilt + 1 != 0xa5c35b);
    }

    /// @custom:expect refuted; items = [0, 0, 0, 0, 0, 0]
    function check_array(uint8[] calldata items) public pure { assert(countTo(items.length) < 6); }

    /// @custom:expect refuted; randomUint = 20
    function check_cheatcodes(uint8 turns) public {
        vm.assume(turns > 10);
        vm.warp(vm.randomUint() % 64);
        assert(countTo(block.timestamp) != 20);
    }

    /// @custom:expect bounded; --loop
    function check_neverProved(uint8 turns) public pure {
        uint256 state = 1;
        for (uint256 i; i < turns; i++) state = state * 5 % 13;
        assert(state != 2);
    }
}

contract Safe {
    uint256 public stage;

    function unlock(uint256 key) external { if (stage == 0 && key * 7 == 0xdeadbeef123 * 7) stage = 1; }
    function turn(uint16 notch) external { if (stage > 0 && notch == stage * 1000 + 7) stage++; }
    function reset() external { stage = 0; }
}

/// The solver finds the key, and the fuzzer goes on from there.
contract TradeTest {
    Safe safe = new Safe();

    /// @custom:expect refuted; 7 moves
    function invariant_shut() public view { assert(safe.stage() != 7); }
}
