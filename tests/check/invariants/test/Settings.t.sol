// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Latch {
    bool public isShut;

    function shut() external {
        require(!isShut, "shut twice");
        isShut = true;
    }
}

contract RevertsTest {
    Latch latch;

    function setUp() public { latch = new Latch(); }

    /// @custom:expect proved
    function invariant_revertsAreSkipped() public view { latch.isShut(); }

    /// forge-config: default.invariant.fail-on-revert = true
    /// @custom:expect refuted; shut twice; 2 moves
    function invariant_revertsFail() public view { latch.isShut(); }
}

contract AfterwardsTest {
    Latch latch;

    function setUp() public { latch = new Latch(); }

    function afterInvariant() public view { assert(!latch.isShut()); }

    /// @custom:expect unknown; afterInvariant
    function invariant_isNotProvedWithoutIt() public view { latch.isShut(); }
}

contract HarmlessAfterwardsTest {
    Latch latch;

    function setUp() public { latch = new Latch(); }

    function afterInvariant() public view { assert(address(latch).code.length > 0); }

    /// @custom:expect proved
    function invariant_isProvedWithIt() public view { latch.isShut(); }
}
