// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Hands out a hundred tickets. It means to allow two for each holder, and has a bug.
contract Tickets {
    uint256 public issued;
    uint256 public left = 100;
    mapping(address => uint256) public held;

    function take(uint256 count) external {
        require(count <= 2 && count <= left);
        held[msg.sender] += count;
        issued += count;
        left -= count;
    }
}

contract TicketsTest {
    Tickets tickets;

    function setUp() public {
        tickets = new Tickets();
    }

    function invariant_neverOversold() public view {
        assert(tickets.issued() <= 100);
    }

    function invariant_twoEach() public view {
        assert(tickets.held(address(0xA11CE)) <= 2);
    }
}
