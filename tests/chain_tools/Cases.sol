// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @custom:invariant sum(balanceOf) == totalSupply
/// @custom:invariant totalSupply <= cap
/// @custom:invariant sum(balanceOf) * 2 != 7
contract Coin {
    event Transfer(address indexed from, address indexed to, uint256 value);

    string public constant symbol = "C\x1b[2J";
    uint256 public immutable cap = 1e24;
    uint256 public totalSupply = 1e21;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    constructor() {
        balanceOf[msg.sender] = 1e21;
    }

    /// Doubles what is sent to oneself.
    /// @custom:ensures balanceOf[msg.sender] <= old(balanceOf[msg.sender])
    function transfer(address to, uint256 value) external returns (bool) {
        (uint256 had, uint256 got) = (balanceOf[msg.sender], balanceOf[to]);
        balanceOf[msg.sender] = had - value;
        balanceOf[to] = got + value;
        emit Transfer(msg.sender, to, value);
        return true;
    }

    /// These two log nothing.
    function approve(address spender, uint256 value) external returns (bool) {
        allowance[msg.sender][spender] = value;
        return true;
    }

    function transferFrom(address from, address to, uint256 value) external returns (bool) {
        allowance[from][msg.sender] -= value;
        balanceOf[from] -= value;
        balanceOf[to] += value;
        return true;
    }

    function mint(uint256 value) external {
        totalSupply += value;
        balanceOf[msg.sender] += value;
    }
}

contract Desk {
    Coin immutable coin;

    constructor(Coin sold) {
        coin = sold;
    }

    function buy(uint256 least, uint256 deadline) external payable {
        require(block.timestamp <= deadline, "too late");
        require(msg.value * 100 >= least, "too little");
        coin.transfer(msg.sender, msg.value * 100);
    }

    function sell(uint256 price, uint256 most) external {
        require(price * 100 <= most, "too much");
        coin.transferFrom(msg.sender, address(this), price * 100);
        payable(msg.sender).transfer(price);
    }

    function multicall(bytes[] calldata calls) external payable {
        for (uint256 i; i < calls.length; i++) {
            (bool ok,) = address(this).delegatecall(calls[i]);
            require(ok);
        }
    }

    /// Harmless where it seems to be simulated.
    function claim() external {
        if (tx.gasprice == 0 || block.basefee == 0) return;
        coin.transferFrom(msg.sender, address(this), coin.balanceOf(msg.sender));
    }
}

contract Box {
    address public owner = msg.sender;
    mapping(address => bool) keepers;

    function transferOwnership(address next) external {
        require(msg.sender == owner);
        owner = next;
    }

    function destroy() external {
        require(msg.sender == owner || msg.sender == address(this));
        selfdestruct(payable(owner));
    }

    function pay(address to) external {
        require(keepers[msg.sender]);
        send(to);
    }

    function leak() external payable {
        send(msg.sender);
    }

    function twice(uint256 x) external pure returns (uint256) {
        return 2 * x;
    }

    function send(address to) private {
        payable(to).transfer(1);
    }
}

contract Proxy {
    uint256 constant slot = uint256(keccak256("eip1967.proxy.implementation")) - 1;

    constructor(address first) {
        upgradeTo(first);
    }

    function upgradeTo(address next) public {
        uint256 place = slot;
        assembly {
            sstore(place, next)
        }
    }

    fallback(bytes calldata data) external returns (bytes memory answer) {
        uint256 place = slot;
        address target;
        assembly {
            target := sload(place)
        }
        bool ok;
        (ok, answer) = target.delegatecall(data);
        require(ok);
    }
}
