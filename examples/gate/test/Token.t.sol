// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Token} from "../src/Token.sol";

contract TokenTest {
    uint256 constant SUPPLY = 1_000_000 ether;

    Token token;

    function setUp() public {
        token = new Token(SUPPLY);
    }

    /// Forge runs this one.
    function test_deployerHoldsEverything() public view {
        assert(token.balanceOf(address(this)) == SUPPLY);
    }

    /// Forge and assay both fuzz this one.
    function testFuzz_approve(address spender, uint256 amount) public {
        token.approve(spender, amount);
        assert(token.allowance(address(this), spender) == amount);
    }

    /// assay proves this one.
    function check_transferDelivers(address to, uint256 amount) public {
        token.transfer(to, amount);
        assert(token.balanceOf(to) == (to == address(this) ? SUPPLY : amount));
    }
}
