// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Feed} from "./Trades.sol";

abstract contract Capabilities {
    mapping(address => uint256) capabilities;

    constructor() { capabilities[msg.sender] = 1; }
    function grant(address to, uint256 bits) external {
        require(capabilities[msg.sender] & 1 != 0);
        capabilities[to] |= bits;
    }
}

/// @custom:expect access-control proved; capabilities
contract ClearsBits is Capabilities {
    function renounce(uint256 bits) external { capabilities[msg.sender] &= ~bits; }
}

/// @custom:expect access-control refuted; capabilities
contract FlipsBits is Capabilities {
    function renounce(uint256 bits) external { capabilities[msg.sender] ^= bits; }
}

abstract contract Quotas {
    address immutable owner = msg.sender;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) quota;

    function mint(address to, uint256 amount) external {
        quota[msg.sender] -= amount;
        totalSupply += amount;
        balanceOf[to] += amount;
    }
}

/// @custom:expect access-control proved; quota
contract GuardedQuota is Quotas {
    function setQuota(address minter, uint256 amount) external {
        require(msg.sender == owner);
        quota[minter] = amount;
    }
}

/// @custom:expect access-control refuted; raises quota
contract OpenQuota is Quotas {
    function setQuota(address minter, uint256 amount) external { quota[minter] = amount; }
}

/// @custom:expect spending proved; permits.amount | pause refuted; switches
contract SpenderFirst {
    struct Permit { uint192 amount; uint64 expiry; }

    uint8 switches;
    mapping(address => uint256) public balanceOf;
    mapping(address spender => mapping(address holder => Permit)) permits;

    constructor() { balanceOf[msg.sender] = 100; }
    function pause() external { switches |= 2; }
    function permit(address spender, Permit calldata given) external {
        permits[spender][msg.sender] = given;
    }
    function pull(address from, uint192 amount) external {
        require(block.timestamp <= permits[msg.sender][from].expiry);
        permits[msg.sender][from].amount -= amount;
        balanceOf[from] -= amount;
        balanceOf[msg.sender] += amount;
    }
}

abstract contract Jobs {
    struct Job { uint256 pay; bool isOpen; }

    uint256 count;
    mapping(uint256 => Job) jobs;
    mapping(address => uint256) earned;

    function post() external payable { jobs[++count] = Job(msg.value, true); }
    function withdraw(uint256 amount) external {
        earned[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
    function close(uint256 id) internal {
        jobs[id].isOpen = false;
        earned[msg.sender] += jobs[id].pay;
    }
}

/// @custom:expect solvency proved; earned
contract PaysOnce is Jobs {
    function finish(uint256 id) external {
        require(jobs[id].isOpen);
        close(id);
    }
}

/// @custom:expect solvency refuted
contract PaysAgain is Jobs {
    function finish(uint256 id) external { close(id); }
}

/// @custom:expect assertions proved
contract Seats {
    mapping(uint256 => address) holderOf;
    mapping(address => uint256) seatOf;

    function book(uint256 seat) external {
        require(holderOf[seat] == address(0));
        holderOf[seat] = msg.sender;
        seatOf[msg.sender] = seat;
    }
    function release() external {
        uint256 seat = seatOf[msg.sender];
        require(seat != 0);
        assert(holderOf[seat] == msg.sender);
        delete holderOf[seat];
        delete seatOf[msg.sender];
    }
}

abstract contract ThreeWays {
    struct Proposal { address payable payee; uint256[3] votes; }

    uint256 immutable quorum = 100;
    uint256 count;
    mapping(uint256 => Proposal) proposals;

    function propose(address payable payee) external { proposals[++count].payee = payee; }
    function vote(uint256 id, uint8 support) external { proposals[id].votes[support] += 60; }
}

/// @custom:expect quorum proved; proposals.votes[1] + proposals.votes[2]
contract CountsTurnout is ThreeWays {
    function execute(uint256 id) external {
        Proposal storage one = proposals[id];
        require(one.votes[1] > one.votes[0] && one.votes[1] + one.votes[2] >= quorum);
        one.payee.transfer(1);
    }
}

/// @custom:expect quorum refuted
contract TakesEither is ThreeWays {
    function execute(uint256 id) external {
        Proposal storage one = proposals[id];
        require(one.votes[1] > one.votes[0] || one.votes[1] + one.votes[2] >= quorum);
        one.payee.transfer(1);
    }
}

/// @custom:expect reentrancy proved
contract CountsAfterwards {
    uint256 paid;
    mapping(address => uint256) credit;

    function deposit() external payable { credit[msg.sender] += msg.value; }
    function withdraw(uint256 amount) external {
        credit[msg.sender] -= amount;
        (bool ok,) = msg.sender.call{value: amount}("");
        require(ok);
        paid += amount;
    }
}

/// @custom:expect oracle refuted; too old | overflow refuted; owed
contract AgeOfOtherFeed {
    uint256 constant MAX_AGE = 1 days;
    uint256 constant UP = 1;
    Feed immutable feed;
    Feed immutable sequencer;
    mapping(address => uint96) owed;

    constructor(Feed prices, Feed status) { (feed, sequencer) = (prices, status); }
    function buy() external {
        (uint80 round, int256 isDown,, uint256 checkedAt,) = sequencer.latestRoundData();
        (, int256 price,,,) = feed.latestRoundData();
        require(round & UP != 0 && isDown == 0);
        require(price > 0 && block.timestamp - checkedAt <= MAX_AGE);
        owed[msg.sender] = uint96(uint256(price));
    }
}
