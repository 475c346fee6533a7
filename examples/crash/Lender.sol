// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// Lends dollars against ether. Anyone may post a price, which only an example can afford.
contract Lender {
    /// Dollars for one ether.
    uint256 public price;
    /// The dollars that it has lent, as a token.
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) public collateral;

    function post(uint256 newPrice) external {
        price = newPrice;
    }

    /// Up to four fifths of what the collateral is worth.
    function borrow(uint256 dollars) external payable {
        collateral[msg.sender] += msg.value;
        balanceOf[msg.sender] += dollars;
        totalSupply += dollars;
        require(balanceOf[msg.sender] * 5 <= worth(collateral[msg.sender]) * 4, "too much");
    }

    function backing() external view returns (uint256) {
        return worth(address(this).balance);
    }

    function worth(uint256 amount) private view returns (uint256) {
        return amount * price / 1 ether;
    }
}
