// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Cheats} from "./Cheats.sol";

contract Counter {
    uint256 public count;

    function bump() external returns (uint256) {
        return ++count;
    }
}

/// Each false one first fails past the turns that are unrolled, so only a wrong induction proves it.
contract Loops is Cheats {
    uint256 total;
    mapping(uint256 => uint256) marks;
    Counter counter = new Counter();

    /// @custom:expect proved
    function check_strides(uint256 n, uint128 rate) public pure {
        uint256 paid;
        for (uint256 left = n; left > 0; left--) paid += rate;
        assert(paid == n * rate);
    }

    /// @custom:expect proved
    function check_leastItem(uint256[] calldata items, uint256 index) public pure {
        uint256 least = type(uint256).max;
        for (uint256 i; i < items.length; i++) if (items[i] < least) least = items[i];
        assert(least <= items[index]);
    }

    /// @custom:expect proved
    function check_conservedSum(uint64[] calldata parts, uint128 whole) public pure {
        uint256 left = whole;
        uint256 spent;
        for (uint256 i; i < parts.length && parts[i] <= left; i++) {
            left -= parts[i];
            spent += parts[i];
        }
        assert(left + spent == whole);
    }

    /// @custom:expect proved
    function check_nestedLoops(uint256 n, uint256 m) public pure {
        uint256 seen;
        for (uint256 i; i < n; i++) for (uint256 j; j < m; j++) if (seen < 100) seen++;
        assert(seen <= 100);
    }

    /// @custom:expect proved
    function check_callsInLoop(uint256 n) public {
        for (uint256 i; i < n; i++) counter.bump();
        assert(counter.count() == n);
    }

    /// @custom:expect vacuous; it reverts with "never" at test/Unbounded.t.sol
    function check_noTurnGetsThrough(uint256 n) public pure {
        uint256 i;
        while (i < n) i++;
        require(i != n, "never");
    }

    /// @custom:expect bounded
    function check_lateLocal(uint256 n) public pure {
        bool seen;
        for (uint256 i; i < n; i++) if (i == 5000) seen = true;
        assert(!seen);
    }

    /// @custom:expect bounded
    function check_lateStorage(uint256 n) public {
        for (uint256 i; i < n; i++) if (i == 5000) total = 1;
        assert(total == 0);
    }

    /// @custom:expect bounded
    function check_lateKey(uint256 n) public {
        for (uint256 i; i < n; i++) marks[i] = 1;
        assert(marks[5000] == 0);
    }

    /// @custom:expect bounded
    function check_lateMemory(uint256 n) public pure {
        uint256[] memory items = new uint256[](600);
        for (uint256 i; i < n; i++) items[i] = 1;
        assert(items[599] == 0);
    }

    /// @custom:expect bounded
    function check_lateInnerLoop(uint256 n) public pure {
        uint256 seen;
        for (uint256 i; i < n; i++) for (uint256 j = 5000; j < i; j++) seen++;
        assert(seen == 0);
    }

    /// @custom:expect bounded
    function check_lateWrap(uint256 n) public pure {
        uint256 far;
        unchecked { for (uint256 i; i < n; i++) far += 1 << 240; }
        assert(n == 0 || far != 0);
    }

    /// @custom:expect bounded
    function check_lateEther(uint256 n) public {
        for (uint256 i; i < n; i++) {
            assembly { pop(call(gas(), 0xbeef, 1, 0, 0, 0, 0)) }
        }
        assert(address(0xbeef).balance < 5000);
    }

    /// @custom:expect bounded
    function check_lateTransient(uint256 n) public {
        for (uint256 i; i < n; i++) assembly { if eq(i, 5000) { tstore(0, 1) } }
        uint256 seen;
        assembly { seen := tload(0) }
        assert(seen == 0);
    }
}

contract Lengths is Cheats {
    mapping(string => uint256) names;

    /// @custom:expect proved
    function check_copyHashesAlike(bytes calldata data) public pure {
        bytes memory copy = data;
        assert(keccak256(copy) == keccak256(data) && keccak256(data) != 0);
    }

    /// @custom:expect proved
    function check_stringKeys(string calldata a, string calldata b) public {
        names[a] = 1;
        if (bytes(a).length != bytes(b).length) assert(names[b] == 0);
    }

    /// @custom:expect bounded; bytes of a hashed string
    function check_longInputsMayDiffer(bytes calldata data) public pure {
        bytes memory copy = data;
        if (copy.length > 500) copy[300] = 0;
        assert(keccak256(copy) == keccak256(data));
    }

    /// @custom:expect bounded; bytes of a hashed string
    function check_longInputsMayAgree(bytes calldata data, uint256[5] calldata words) public pure {
        assert(keccak256(data) != keccak256(abi.encode(words)));
    }
}

contract Joins {
    function score(uint256 flags, uint256 bit) internal pure returns (uint256) {
        if ((flags >> bit) & 1 == 1) return 1 << bit;
        return 0;
    }

    function five(uint256 flags, uint256 from) internal pure returns (uint256) {
        return score(flags, from) | score(flags, from + 1) | score(flags, from + 2)
            | score(flags, from + 3) | score(flags, from + 4);
    }

    function copyOf(uint256 flags) internal pure returns (uint256) {
        return five(flags, 0) | five(flags, 5) | five(flags, 10) | five(flags, 15) | five(flags, 20);
    }

    /// @custom:expect proved
    function check_branchesInARow(uint32 flags) public pure {
        assert(copyOf(flags) == flags & 0x1ffffff);
    }

    /// @custom:expect refuted
    function check_oneOfAllBranches(uint32 flags) public pure {
        assert(copyOf(flags) != 0x15a9c33);
    }
}
