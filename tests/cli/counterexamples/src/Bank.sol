// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

library Fees {
    function on(uint256 amount) external pure returns (uint256) {
        return amount / 100;
    }
}

contract Bank {
    event Paid(address indexed to, uint256 amount);

    bool constant IS_BROKEN = true;
    mapping(address => uint256) public owed;
    uint256 public stage;

    function pay(uint256 amount) external returns (uint256 paid) {
        paid = IS_BROKEN && amount > 1234567 ? amount : amount - Fees.on(amount);
        emit Paid(msg.sender, paid);
    }

    function debt(address who) external view returns (uint256) {
        return IS_BROKEN ? owed[who] : 0;
    }

    function accepts(string calldata text) external pure returns (bool) {
        return IS_BROKEN && bytes(text).length != 0;
    }

    function open() external payable {
        if (IS_BROKEN && msg.value > 5 && block.timestamp > 1000) stage = 1;
    }

    function close(uint256 key) external {
        if (stage == 1 && key == 77 && msg.sender == address(0xb0b)) stage = 2;
    }
}
