// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

contract Wallet {
    address owner;

    function initialise() external {
        require(owner == address(0));
        owner = msg.sender;
    }

    function destroy() external {
        require(msg.sender == owner);
        selfdestruct(payable(msg.sender));
    }

    function run(address code) external {
        require(msg.sender == owner);
        (bool ok,) = code.delegatecall("");
        require(ok);
    }
}

contract Runner {
    function run(address code) external {
        (bool ok,) = code.delegatecall("");
        require(ok);
    }
}

/// Who may destroy it lies in a mapping, which no scan can list.
contract Guild {
    mapping(address => bool) members;

    constructor() {
        members[msg.sender] = true;
    }

    function destroy() external {
        require(members[msg.sender]);
        selfdestruct(payable(msg.sender));
    }
}

contract Gauge {
    uint256 level;

    constructor(uint256 first) {
        level = first;
    }

    function check(uint256 key) external view {
        if (key == 77) assert(level != 5);
    }
}

contract Asker {
    Gauge gauge;

    constructor(Gauge asked) {
        gauge = asked;
    }

    /// The gauge has no such function, so only made-up code would let this through.
    function destroy() external {
        (bool ok,) = address(gauge).staticcall("");
        require(ok);
        selfdestruct(payable(msg.sender));
    }
}

contract Token {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    bool isCareless;

    constructor(bool careless) {
        isCareless = careless;
    }

    function deposit() external payable {
        balanceOf[msg.sender] += msg.value;
    }

    function transferFrom(address from, address to, uint256 amount) external {
        if (!isCareless) allowance[from][msg.sender] -= amount;
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }

    function pay(address to) external {
        (bool ok,) = to.call("");
        require(ok || isCareless);
    }
}

contract Beacon {
    address public code;

    constructor(address first) {
        code = first;
    }
}

contract Follower {
    Beacon immutable beacon;

    constructor(Beacon followed) {
        beacon = followed;
    }

    fallback() external {
        (bool ok,) = beacon.code().delegatecall(msg.data);
        require(ok);
    }
}
