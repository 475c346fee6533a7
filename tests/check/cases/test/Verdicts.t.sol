// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Cheats} from "./Cheats.sol";

contract Verdicts is Cheats {
    /// @custom:expect proved; 1 x "too large"
    function check_holds(uint256 x) public pure {
        require(x < 10, "too large");
        assert(x * x < 100);
    }

    /// @custom:expect refuted; x = 1234; y = -2; assert(x != 1234 || y != -2)
    function check_fails(uint256 x, int8 y) public pure {
        assert(x != 1234 || y != -2);
    }

    /// @custom:expect vacuous; vm.assume cannot hold at test/Verdicts.t.sol:21
    function check_clashingAssumptions(uint256 x) public pure {
        vm.assume(x > 5);
        vm.assume(x < 3);
    }

    /// @custom:expect vacuous; it reverts with "never" at test/Verdicts.t.sol:26
    function check_alwaysReverts(uint256 x) public pure {
        require(x & 1 == 2, "never");
    }

    /// @custom:expect bounded; loop turns at test/Verdicts.t.sol:31: 256
    function check_endlessLoop(uint256 n) public pure {
        for (uint256 i; i < n; i++) assert(i < 1000);
    }

    /// @custom:expect refuted; n = 201
    function check_lateTurn(uint256 n) public pure {
        uint256 i;
        while (i < n) i++;
        assert(i != 201);
    }

    /// @custom:expect proved
    function check_loopThatEnds(uint8 n) public pure {
        uint256 total;
        for (uint256 i; i < n; i++) total += 2;
        assert(total == 2 * uint256(n));
    }

    /// @custom:expect unknown; vm.createFork(string) is not supported
    function check_unsupportedCheatcode(bool use) public {
        if (use) vm.createFork("");
    }

    /// @custom:expect proved
    function check_unreachableCheatcode(uint256 x) public {
        if (x > 9) if (x < 3) vm.createFork("");
    }

    /// @custom:expect refuted
    function check_failureBesideUnsupported(bool use) public {
        if (!use) vm.createFork("");
        assert(false);
    }

    /// @custom:expect unknown; did not confirm
    function check_failureBehindGas() public view {
        assert(gasleft() > 5000);
    }

    /// @custom:expect proved
    function check_gasFalls() public view {
        uint256 first = gasleft();
        assert(gasleft() < first);
    }

    /// @custom:expect unknown; no target has a function to call
    function invariant_nothing() public pure {}

    function insist(uint256 x) external pure {
        assert(x != 7);
    }

    /// @custom:expect refuted; assert(x != 7)
    function check_panicInCallee(uint256 x) public view {
        this.insist(x);
    }

    /// @custom:expect proved
    function check_caughtPanic(uint256 x) public view {
        try this.insist(x) {} catch {}
    }

    /// @custom:expect refuted; code = 1
    function check_symbolicPanicCode(uint256 code) public pure {
        assembly {
            mstore(0, 0x4e487b71)
            mstore(32, code)
            revert(28, 36)
        }
    }

    /// @custom:expect proved
    function check_mergedBranches(uint256 flags) public pure {
        uint256 set;
        uint256 clear;
        for (uint256 i; i < 30; i++) {
            if ((flags >> i) & 1 == 1) set++;
            else clear++;
        }
        assert(set <= 30 && clear <= 30);
    }

    /// @custom:expect refuted
    function check_mergeKeepsBothSides(uint16 flags) public pure {
        uint256 copy;
        for (uint256 i; i < 16; i++) {
            if ((flags >> i) & 1 == 1) copy |= 1 << i;
        }
        assert(copy != 0x9a35);
    }
}

contract SetUpReverts {
    function setUp() public pure {
        revert("not ready");
    }

    /// @custom:expect vacuous; the end of setUp: it reverts with "not ready"
    function check_nothing() public pure {}
}

contract SetUpFails is Cheats {
    function setUp() public pure {
        assert(svm.createUint(8, "seed") != 9);
    }

    /// @custom:expect refuted; seed = 9
    function check_nothing() public pure {}
}

contract SetUpForks is Cheats {
    uint256 mode;

    function setUp() public {
        if (svm.createUint(8, "seed") > 100) mode = 1;
        else if (svm.createUint(8, "other") == 3) mode = 2;
        assembly { tstore(0, 1) }
    }

    /// @custom:expect refuted; other = 3
    function check_everyStartIsKept() public view {
        assert(mode < 2);
    }

    /// @custom:expect proved
    function check_transientStorageIsCleared() public view {
        uint256 left;
        assembly { left := tload(0) }
        assert(left == 0);
    }
}

contract OldDsTest {
    bool public IS_TEST = true;
    bool public failed;

    /// @custom:expect refuted; DSTest failure flag
    function check_flagInOwnStorage(uint256 x) public {
        if (x == 5) failed = true;
    }
}
