// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Holds ether, and issues one transferable share for each wei. One function has a bug.
contract Vault {
    error NotGuardian();
    error Paused();
    error TooFewShares();

    address public immutable guardian = msg.sender;
    bool public paused;
    uint256 public totalShares;
    mapping(address => uint256) public sharesOf;

    function deposit() external payable {
        if (paused) revert Paused();
        sharesOf[msg.sender] += msg.value;
        totalShares += msg.value;
    }

    function withdraw(uint256 shares) external {
        if (shares > sharesOf[msg.sender]) revert TooFewShares();
        sharesOf[msg.sender] -= shares;
        totalShares -= shares;
        (bool sent,) = msg.sender.call{value: shares}("");
        require(sent, "payment failed");
    }

    function transfer(address to, uint256 shares) external {
        uint256 senderShares = sharesOf[msg.sender];
        uint256 receiverShares = sharesOf[to];
        if (shares > senderShares) revert TooFewShares();
        sharesOf[msg.sender] = senderShares - shares;
        // The bug: when `to` is the sender, this overwrites the debit with a stale balance.
        sharesOf[to] = receiverShares + shares;
    }

    function setPaused(bool value) external {
        if (msg.sender != guardian) revert NotGuardian();
        paused = value;
    }
}
