// SPDX-License-Identifier: MIT
// Both invariants are true, and walk a list of any length, so the fuzzer is never cut short by a
// proof. One calls its target directly, and one through a handler that uses cheatcodes.
pragma solidity ^0.8.24;

interface Vm {
    function prank(address) external;
}

contract Token {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    uint256 public totalSupply;

    event Transfer(address indexed from, address indexed to, uint256 amount);

    function mint(address to, uint96 amount) external {
        totalSupply += amount;
        balanceOf[to] += amount;
        emit Transfer(address(0), to, amount);
    }

    function approve(address spender, uint256 amount) external {
        allowance[msg.sender][spender] = amount;
    }

    function transfer(address to, uint256 amount) external {
        move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external {
        allowance[from][msg.sender] -= amount;
        move(from, to, amount);
    }

    function move(address from, address to, uint256 amount) private {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
    }
}

contract Vault {
    Token public immutable asset;
    mapping(address => uint256) public sharesOf;
    uint256 public totalShares;

    constructor(Token token) {
        asset = token;
    }

    function deposit(uint256 assets) external {
        uint256 shares = assets * (totalShares + 1) / (asset.balanceOf(address(this)) + 1);
        asset.transferFrom(msg.sender, address(this), assets);
        sharesOf[msg.sender] += shares;
        totalShares += shares;
    }

    function redeem(uint256 shares) external {
        uint256 assets = shares * (asset.balanceOf(address(this)) + 1) / (totalShares + 1);
        sharesOf[msg.sender] -= shares;
        totalShares -= shares;
        asset.transfer(msg.sender, assets);
    }
}

contract Handler {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    Token public immutable token = new Token();
    Vault public immutable vault = new Vault(token);
    address[] public actors = [address(0xA), address(0xB), address(0xC)];

    function deposit(uint256 who, uint64 assets) external {
        address actor = actors[who % actors.length];
        token.mint(actor, assets);
        vm.prank(actor);
        token.approve(address(vault), assets);
        vm.prank(actor);
        vault.deposit(assets);
    }

    function redeem(uint256 who, uint256 shares) external {
        address actor = actors[who % actors.length];
        shares %= vault.sharesOf(actor) + 1;
        vm.prank(actor);
        vault.redeem(shares);
    }

    function donate(uint32 assets) external {
        token.mint(address(vault), assets);
    }

    function join() external {
        if (actors.length < 5) actors.push(address(uint160(0xA + actors.length)));
    }

    function sumOfShares() external view returns (uint256 sum) {
        for (uint256 i; i < actors.length; i++) sum += vault.sharesOf(actors[i]);
    }
}

contract HandlerTest {
    Handler handler;

    function setUp() public {
        handler = new Handler();
    }

    function targetContracts() public view returns (address[] memory list) {
        list = new address[](1);
        list[0] = address(handler);
    }

    function invariant_shares() public view {
        assert(handler.sumOfShares() == handler.vault().totalShares());
    }
}

contract Queue {
    uint64[] items;
    uint256 public total;

    function push(uint64 item) external {
        require(items.length < 16);
        items.push(item);
        total += item;
    }

    function pop() external {
        total -= items[items.length - 1];
        items.pop();
    }

    function replace(uint256 index, uint64 item) external {
        index %= items.length;
        total = total - items[index] + item;
        items[index] = item;
    }

    function sum() external view returns (uint256 all) {
        for (uint256 i; i < items.length; i++) all += items[i];
    }
}

contract DirectTest {
    Queue queue;

    function setUp() public {
        queue = new Queue();
    }

    function invariant_total() public view {
        assert(queue.sum() == queue.total());
    }
}
