// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @custom:invariant sum(held) == total
/// @custom:invariant address(this).balance >= total
contract Till {
    mapping(address => uint256) held;
    uint256 total;

    /// @custom:ensures held[msg.sender] == old(held[msg.sender]) + msg.value
    function deposit() external payable {
        held[msg.sender] += msg.value;
        total += msg.value;
    }

    /// @custom:guard amount <= held[msg.sender]
    function withdraw(uint256 amount) external {
        held[msg.sender] -= amount;
        total -= amount;
        (bool sent,) = msg.sender.call{value: amount}("");
        require(sent);
    }
}
