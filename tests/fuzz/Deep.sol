// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

function hashes(uint x, uint n) pure returns (uint) {
    assembly { for {} n { n := sub(n, 1) } { mstore(0, x) x := keccak256(0, 32) } }
    return x;
}

/// As a tree, it has 2^n leaves.
function pairs(uint x, uint n) pure returns (uint) {
    assembly { for {} n { n := sub(n, 1) } { mstore(0, x) mstore(32, x) x := keccak256(0, 64) } }
    return x;
}

contract DeepTest {
    uint depth;

    function down(uint x) external returns (uint) {
        depth++;
        try this.down(x + 1) returns (uint reached) { return reached; } catch { return x; }
    }
    /// The prover, whose gas never runs out, goes on to the EVM's limit.
    function check_calls(uint64 x) external {
        uint reached = this.down(x);
        assert(reached == x + depth - 1 && depth > 500);
    }

    function fail(uint n, uint x) external { if (n == 0) assert(x != 7); else this.fail(n - 1, x); }
    function check_trace(uint x) external { this.fail(500, x); }

    function check_hashes(uint x, uint y) external pure { assert(hashes(x, 50000) != hashes(y, 50000)); }
    function check_pairs(uint x, uint y) external pure { assert(pairs(x, 64) != pairs(y, 64)); }
    function check_slot(uint8 x) external {
        (uint a, uint b) = (pairs(x, 64), hashes(1, 50000));
        assembly { sstore(b, 1) a := add(sload(a), sload(b)) }
        assert(a != 1);
    }
}

contract Sum {
    uint public total;

    function add(uint x, uint y) external {
        assembly { for { let n := 20000 } n { n := sub(n, 1) } { x := add(mul(x, y), y) } }
        total = x;
    }
}
