// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
}

interface Feed {
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

abstract contract Desk {
    struct Order { bytes memo; address recipient; uint256 minOut; uint64 validUntil; }

    uint256 constant HEARTBEAT = 1 hours;
    Token token = Token(address(0xc0ffee));
    Feed feed = Feed(address(0xfeed00));
    mapping(address => uint256) owed;
}

/// @custom:expect deadline proved; order.validUntil | slippage proved; order.minOut
///     | oracle proved; HEARTBEAT | unchecked-call proved
contract SoundDesk is Desk {
    function buy(Order calldata order) external {
        (, int256 price,, uint256 updatedAt,) = feed.latestRoundData();
        require(price > 1 && block.timestamp - updatedAt <= HEARTBEAT);
        uint256 out = uint256(price) - 1;
        require(block.timestamp <= order.validUntil && out >= order.minOut);
        require(token.transfer(order.recipient, out));
    }
}

/// @custom:expect deadline refuted | slippage refuted | oracle refuted; too old
///     | unchecked-call refuted; returns false
contract CarelessDesk is Desk {
    function buy(Order calldata order) external {
        (, int256 price, uint256 startedAt,,) = feed.latestRoundData();
        require(price > 1 && block.timestamp - startedAt <= HEARTBEAT);
        require(block.number <= order.validUntil && uint256(price) >= order.minOut);
        token.transfer(order.recipient, uint256(price) - 1);
    }
}

/// @custom:expect unchecked-call proved
contract DeferringDesk is Desk {
    function pay(address to) external { if (!token.transfer(to, 1)) owed[to] += 1; }
}

/// Nothing but assay.toml can say what its flag and its ledger are for.
/// @custom:expect pause n/a
contract Obscure {
    bool a;
    mapping(address => uint256) b;

    function f(bool x) external { a = x; }
    function g() external { b[msg.sender] += 1; }
}

/// @custom:expect access-control refuted
contract BehindProxy {
    address owner;
    bool initialized;

    function initialize(address first) external {
        require(!initialized);
        initialized = true;
        owner = first;
    }
}

/// @custom:expect deadline unknown; can be stored
contract KeepsDeadline {
    uint256 latest;

    function buy(uint256 deadline) external view { require(block.timestamp <= deadline); }
    function bid(uint256 deadline) external { latest = deadline; }
}

/// The asset may be the vault itself, and then the payment comes out of the same balance.
/// @custom:expect slippage proved; minShares
contract OwnAsset {
    mapping(address => uint256) public balanceOf;
    OwnAsset immutable asset;

    constructor(OwnAsset paidIn) { asset = paidIn; }

    function take(address from, uint256 n) external {
        require(msg.sender == address(this));
        balanceOf[from] -= n;
    }

    function deposit(uint256 n, address receiver, uint256 minShares) external {
        require(n / 2 >= minShares);
        balanceOf[receiver] += n / 2;
        asset.take(msg.sender, n);
    }
}
