// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Staffed {
    address owner = msg.sender;
    address keeper;

    function setKeeper(address next) external { require(msg.sender == owner); keeper = next; }
    function sweep(address payable to) external { require(msg.sender == keeper); to.transfer(1); }
}

/// @custom:expect access-control proved; owner; keeper | takeover n/a
contract SoundHandover is Staffed {
    address offeredTo;

    function offer(address next) external { require(msg.sender == owner); offeredTo = next; }
    function take() external {
        require(msg.sender == offeredTo);
        owner = offeredTo;
        delete offeredTo;
    }
}

/// @custom:expect access-control refuted; owner is changed
contract KeeperRises is Staffed {
    function handOver(address next) external {
        require(msg.sender == owner || msg.sender == keeper);
        owner = next;
    }
}

/// @custom:expect access-control refuted; takes ether
contract TrustsOrigin is Staffed {
    function pay(address payable to) external { require(tx.origin == owner); to.transfer(1); }
}

/// @custom:expect takeover proved; setUp
contract SoundClone {
    address owner;
    bool isReady;

    function setUp(address first) external { require(!isReady); isReady = true; owner = first; }
    function close() external { require(msg.sender == owner); owner = address(0); }
}

/// @custom:expect takeover refuted; initialises the contract again
contract ReopenedClone {
    address owner;

    function setUp(address first) external { require(owner == address(0)); owner = first; }
    function close() external { require(msg.sender == owner); owner = address(0); }
}

abstract contract Modular {
    address immutable owner = msg.sender;
    mapping(address => bool) enabled;

    function enable(address module) external {
        require(msg.sender == owner);
        enabled[module] = true;
    }
    function delegate(address module) internal {
        (bool ok,) = module.delegatecall("");
        require(ok);
    }
}

/// @custom:expect takeover proved
contract ListedModules is Modular {
    function run(address module) external payable { require(enabled[module]); delegate(module); }
}

/// @custom:expect takeover refuted; chooses the target
contract AnyModule is Modular {
    function run(address module) external {
        require(enabled[module] || enabled[owner]);
        delegate(module);
    }
}

abstract contract Noticed {
    uint256 constant NOTICE = 3 days;
    uint256 fee;
    uint256 nextFee;
    uint256 readyAt;

    function schedule(uint256 next) external { nextFee = next; readyAt = block.timestamp + NOTICE; }

    function applyFee() external {
        require(nextFee != 0 && block.timestamp >= readyAt);
        fee = nextFee;
    }
}

/// @custom:expect timelock proved; NOTICE; readyAt
contract SoundNotice is Noticed {
    function cancel() external { nextFee = 0; }
}

/// @custom:expect timelock refuted; applyFee acts before NOTICE
contract CancelledWait is Noticed {
    function cancel() external { readyAt = 0; }
}

/// @custom:expect timelock refuted; setFee acts before NOTICE
contract WayRound is Noticed {
    function setFee(uint256 next) external { fee = next; }
}

interface Votes {
    function getPastVotes(address voter, uint256 time) external view returns (uint256);
}

abstract contract Council {
    struct Motion { uint256 snapshot; uint256 yes; bool passed; }

    Votes token = Votes(address(0xbeef00));
    uint256 constant QUORUM = 1000;
    Motion[] motions;
    uint256 executions;

    function propose() external { motions.push(Motion(block.number - 1, 0, false)); }
}

/// @custom:expect quorum proved; motions.yes | snapshot-voting proved; motions.snapshot
contract SoundCouncil is Council {
    function vote(uint256 id) external {
        motions[id].yes += token.getPastVotes(msg.sender, motions[id].snapshot);
    }

    function execute(uint256 id) external {
        require(motions[id].yes >= QUORUM);
        motions[id].passed = true;
    }
}

/// @custom:expect quorum refuted | snapshot-voting refuted
contract HastyCouncil is Council {
    function vote(uint256 id) external {
        motions[id].yes += token.getPastVotes(msg.sender, block.number - 1);
    }

    function execute(uint256 id) external {
        require(motions[id].yes > 0);
        motions[id].passed = true;
    }
}
