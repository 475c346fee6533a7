// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

contract Shapes {
    /// @custom:ensures total == n * m
    /// @custom:expect proved
    function nested(uint128 n, uint64 m) external pure returns (uint256 total) {
        /// @custom:invariant i <= n && total == i * m
        /// @custom:expect proved
        for (uint256 i = 0; i < n; i++) {
            /// @custom:invariant j <= m && total == i * m + j
            /// @custom:expect proved
            for (uint256 j = 0; j < m; j++) {
                total++;
            }
        }
    }

    /// @custom:ensures result == n
    /// @custom:expect proved
    function countDown(uint256 n) external pure returns (uint256) {
        uint256 steps;
        require(n != 7);
        /// @custom:invariant steps + n == old(n)
        /// @custom:expect proved
        while (n > 0) {
            n--;
            steps++;
        }
        return steps;
    }

    /// @custom:requires n > 0
    /// @custom:ensures i == n
    /// @custom:expect proved
    function atLeastOnce(uint256 n) external pure returns (uint256 i) {
        /// @custom:invariant i >= 1 && (i <= n || i == 1)
        /// @custom:expect proved
        /// @custom:invariant i <= n
        /// @custom:expect refuted
        do {
            i++;
        } while (i < n);
    }

    /// @custom:ensures at <= xs.length && (at < xs.length ==> xs[at] == x)
    /// @custom:expect proved
    /// @custom:ensures forall (uint256 k) k < at ==> xs[k] != x
    /// @custom:expect proved
    function find(uint256[] calldata xs, uint256 x) external pure returns (uint256 at) {
        /// @custom:invariant at <= xs.length
        /// @custom:expect proved
        /// @custom:invariant forall (uint256 k) k < at ==> xs[k] != x
        /// @custom:expect proved
        for (; at < xs.length; at++) {
            if (xs[at] == x) break;
        }
    }

    /// @custom:ensures result ==> forall (uint256 k) k < xs.length ==> xs[k] != address(0)
    /// @custom:expect proved
    /// @custom:ensures result
    /// @custom:expect refuted
    function allSet(address[] calldata xs) external pure returns (bool) {
        /// @custom:invariant i <= xs.length
        /// @custom:expect proved
        /// @custom:invariant forall (uint256 k) k < i ==> xs[k] != address(0)
        /// @custom:expect proved
        for (uint256 i; i < xs.length; ++i) {
            if (xs[i] == address(0)) return false;
        }
        return true;
    }

    /// @custom:ensures 2 * odd <= n
    /// @custom:expect proved
    function skipping(uint8 n) external pure returns (uint8 odd) {
        /// @custom:invariant i <= n && odd == i / 2
        /// @custom:expect proved
        for (uint8 i = 0; i < n; i++) {
            if (i % 2 == 0) continue;
            odd++;
        }
    }

    function late(uint256 n) external pure returns (uint256 count) {
        /// @custom:invariant count <= 20
        /// @custom:expect refuted
        for (uint256 i; i < n; i++) count++;
    }

    // Each false clause here is true of some other word on the stack.
    function neighbours(uint256 n) external pure returns (uint256 a) {
        uint256 b;
        {
            uint256 gone = 5;
            b = gone - 5;
        }
        (uint256 c, , uint256 d) = (0, 1, 0);
        /// @custom:invariant a == 0
        /// @custom:expect refuted
        /// @custom:invariant b == 0 && d == 0
        /// @custom:expect proved
        /// @custom:invariant c == 0
        /// @custom:expect refuted
        for (uint256 i = 0; i < n; i++) {
            a += 1;
            c += 2;
        }
    }

    modifier padded(uint256 by) {
        uint256 spins;
        /// @custom:invariant spins <= by
        /// @custom:expect proved
        while (spins < by) spins++;
        _;
    }

    /// @custom:ensures sum == 3 * n
    /// @custom:expect proved
    function modified(uint256 n, bytes calldata) external pure padded(n + 1) returns (uint256 sum) {
        /// @custom:invariant i <= n && sum == 3 * i
        /// @custom:expect proved
        for (uint256 i = 0; i < n; i++) sum += 3;
    }

    /// @custom:ensures total <= 40
    /// @custom:expect proved
    function notInductive() external pure returns (uint256 total) {
        /// @custom:invariant total <= 40
        /// @custom:expect proved
        for (uint256 i = 0; i < 4; i++) total += 10;
    }

    /// @custom:ensures total == n
    /// @custom:expect unknown
    function tooWeak(uint256 n) external pure returns (uint256 total) {
        /// @custom:invariant i <= n
        /// @custom:expect proved
        for (uint256 i = 0; i < n; i++) total++;
    }
}

contract InMemory {
    /// @custom:ensures forall (uint256 k) k < xs.length ==> least <= xs[k]
    /// @custom:expect proved
    function smallest(uint256[] memory xs) external pure returns (uint256 least) {
        least = type(uint256).max;
        /// @custom:invariant i <= xs.length
        /// @custom:expect proved
        /// @custom:invariant forall (uint256 k) k < i ==> least <= xs[k]
        /// @custom:expect proved
        for (uint256 i = 0; i < xs.length; i++) {
            if (xs[i] < least) least = xs[i];
        }
    }

    /// @custom:ensures out.length == n
    /// @custom:expect proved
    /// @custom:ensures forall (uint256 k) k < n ==> out[k] == k + 1
    /// @custom:expect proved
    function upTo(uint256 n) external pure returns (uint256[] memory out) {
        out = new uint256[](n);
        /// @custom:invariant i <= n
        /// @custom:expect proved
        /// @custom:invariant forall (uint256 k) k < i ==> out[k] == k + 1
        /// @custom:expect proved
        /// @custom:invariant forall (uint256 k) k < n ==> out[k] == 0
        /// @custom:expect refuted
        for (uint256 i = 0; i < n; i++) out[i] = i + 1;
    }

    /// @custom:ensures n == 0
    /// @custom:expect refuted
    function firstItem(uint256 n) external pure {
        uint256[] memory out = new uint256[](n);
        /// @custom:invariant i > 0 ==> out[0] == 7
        /// @custom:expect proved
        for (uint256 i; i < n; i++) out[i] = 7;
    }

    /// @custom:ensures result == 0
    /// @custom:expect refuted
    function anywhere(uint256 n) external pure returns (uint256) {
        uint256[2][2] memory grid;
        /// @custom:invariant i <= n
        /// @custom:expect proved
        for (uint256 i; i < n; i++) grid[i % 2][0] = 7;
        return grid[1][0];
    }

    struct Tally {
        uint256 count;
        uint256 cap;
    }

    /// @custom:ensures result == 0
    /// @custom:expect unknown
    function farOff(uint256 n) external pure returns (uint256) {
        Tally memory tally;
        /// @custom:invariant i <= n
        /// @custom:expect proved
        for (uint256 i; i < n; i++) {
            if (i == 900) tally = Tally(1, 1);
        }
        return tally.cap;
    }

    /// @custom:ensures result == n + 9
    /// @custom:expect proved
    function allocating(uint128 n) external pure returns (uint256) {
        Tally memory tally = Tally(0, 9);
        bytes32 seed;
        /// @custom:invariant tally.count <= n
        /// @custom:expect proved
        while (tally.count < n) {
            seed = keccak256(abi.encode(seed));
            tally.count++;
        }
        return tally.count + tally.cap;
    }
}

/// @custom:invariant sum(held) == total
/// @custom:expect proved
contract InStorage {
    mapping(address => uint256) held;
    uint256 total;
    uint128 turns;
    uint128 limit;
    uint256[] marks;

    event Given(address to);

    constructor(uint256 n) {
        /// @custom:invariant i <= n && marks.length == i
        /// @custom:expect proved
        for (uint256 i; i < n; i++) marks.push(0);
    }

    /// @custom:modifies held, total
    /// @custom:expect proved
    /// @custom:ensures total == old(total) + to.length
    /// @custom:expect proved
    function give(address[] calldata to) external {
        /// @custom:invariant i <= to.length && total == old(total) + i
        /// @custom:expect proved
        /// @custom:invariant total == old(total)
        /// @custom:expect refuted
        for (uint256 i; i < to.length; i++) {
            held[to[i]] += 1;
            total += 1;
            emit Given(to[i]);
        }
    }

    /// @custom:modifies turns, held[msg.sender], total
    /// @custom:expect proved
    /// @custom:ensures turns == old(turns)
    /// @custom:expect refuted
    function spin(uint256 n) external {
        /// @custom:invariant i <= n
        /// @custom:expect proved
        for (uint256 i; i < n; i++) {
            turns++;
            held[msg.sender]++;
            total++;
        }
    }

    /// @custom:ensures forall (uint256 k) k < marks.length ==> marks[k] == value
    /// @custom:expect proved
    /// @custom:ensures marks.length == old(marks.length)
    /// @custom:expect proved
    function fill(uint256 value) external {
        /// @custom:invariant i <= marks.length
        /// @custom:expect proved
        /// @custom:invariant forall (uint256 k) k < i ==> marks[k] == value
        /// @custom:expect proved
        for (uint256 i; i < marks.length; i++) marks[i] = value;
    }
}

contract Calling {
    uint256 paid;
    uint256 pokes;

    function poke() external payable {
        pokes++;
    }

    /// @custom:ensures paid == old(paid) + to.length && pokes == old(pokes)
    /// @custom:expect proved
    /// @custom:ensures address(this).balance == old(address(this).balance)
    /// @custom:expect refuted
    function pay(address payable[] calldata to) external {
        /// @custom:invariant i <= to.length && paid == old(paid) + i
        /// @custom:expect proved
        for (uint256 i; i < to.length; i++) {
            paid++;
            to[i].transfer(1);
        }
    }

    /// @custom:ensures pokes == old(pokes)
    /// @custom:expect refuted
    function ping(address to, uint256 n) external {
        /// @custom:invariant i <= n
        /// @custom:expect proved
        for (uint256 i; i < n; i++) {
            (bool ok,) = to.call("");
            require(ok);
        }
    }
}
