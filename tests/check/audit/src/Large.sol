// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// It has so much in storage that each function is asked only about what it touches.
abstract contract Crowded {
    uint256 total;
    mapping(address => uint256) stake;
    uint256[48] readings;

    function enter(uint256 amount) external {
        total += amount;
        stake[msg.sender] += amount;
    }
    function leave(uint256 amount) external {
        stake[msg.sender] -= amount;
        unchecked { total -= amount; }
    }
    function record(uint256[48] calldata values) external {
        for (uint256 i; i < 48; ++i) readings[i] = values[i];
    }
}

/// @custom:expect overflow proved
contract CrowdedAndSound is Crowded {}

/// @custom:expect overflow refuted
contract CrowdedAndReset is Crowded {
    uint8 notices;

    // With two notices, the failure lies too deep to be found before invariants are guessed.
    function notify() external { ++notices; }
    function reset() external {
        require(notices >= 2);
        total = 0;
    }
}

/// @custom:expect assertions unknown; too many paths to hold in memory
contract Branching {
    event Note();

    function note(uint256 flags) external {
        for (uint256 i; i < 1000; ++i) emit Note();
        pick(flags); pick(flags >> 3); pick(flags >> 6); pick(flags >> 9);
    }
    function pick(uint256 flags) private {
        if (flags & 1 != 0) emit Note();
        if (flags & 2 != 0) emit Note();
        if (flags & 4 != 0) emit Note();
    }
    function check(uint8 small) external pure { assert(small < 256); }
}
