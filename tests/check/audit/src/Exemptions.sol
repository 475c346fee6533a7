// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Faults that hide behind a usual name, or beside a function that is sound.

interface IAsset {
    function transfer(address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external returns (bool);
    function issue(address to, uint256 amount) external;
}

interface IRounds {
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

interface ISource {
    function latest() external view returns (uint256 price, uint256 updatedAt);
}

interface ISplitOracle {
    function price() external view returns (uint256);
    function lastUpdated() external view returns (uint256);
}

abstract contract Stakes {
    mapping(address => uint256) stakes;
    uint256 totalStaked;

    function stake() external payable {
        stakes[msg.sender] += msg.value;
        totalStaked += msg.value;
    }
    function unstake(uint256 amount) external {
        stakes[msg.sender] -= amount;
        totalStaked -= amount;
    }
}

/// @custom:expect supply proved; totalStaked
contract StakesAddUp is Stakes {}

/// @custom:expect supply refuted
contract ForfeitKeepsTotal is Stakes {
    function forfeit() external { stakes[msg.sender] = 0; }
}

/// @custom:expect solvency refuted
contract BondIsNeverCleared {
    mapping(address => uint256) bonds;

    function post() external payable { bonds[msg.sender] = msg.value; }
    function leave() external { payable(msg.sender).transfer(bonds[msg.sender]); }
}

/// @custom:expect solvency refuted
contract NotesOnlyTheTime {
    mapping(address => uint256) deposits;
    mapping(address => uint256) lastExit;

    function deposit() external payable { deposits[msg.sender] += msg.value; }
    function leave() external {
        lastExit[msg.sender] = block.timestamp;
        payable(msg.sender).transfer(deposits[msg.sender]);
    }
}

abstract contract Closable {
    address owner;

    function close() external {
        require(msg.sender == owner);
        selfdestruct(payable(owner));
    }
}

/// @custom:expect takeover refuted; again
contract LatchIsNeverSet is Closable {
    bool ready;

    function adopt(address first) external {
        require(!ready);
        owner = first;
    }
}

/// @custom:expect takeover refuted; again
contract LatchIsNeverTested is Closable {
    bool ready;

    function adopt(address first) external {
        ready = true;
        owner = first;
    }
}

/// @custom:expect takeover refuted; again
contract PoolStartsAgain is Closable {
    address asset;

    function initializePool(address chosen) external { asset = chosen; }
}

/// @custom:expect takeover proved
contract EachUserStarts is Closable {
    mapping(address => uint256) limits;
    uint256 users;
    uint256 stake;

    function initializeRound(uint256 chosen) external { stake = chosen; }
    function initializeUser(uint256 limit) external {
        limits[msg.sender] = limit;
        users += 1;
    }
}

abstract contract CallsItself {
    address owner = msg.sender;

    function close(address heir) external {
        require(msg.sender == address(this));
        selfdestruct(payable(heir));
    }
    function call(address target, bytes calldata data) internal {
        (bool ok,) = target.call(data);
        require(ok);
    }
}

/// @custom:expect takeover proved
contract OwnerForwards is CallsItself {
    function forward(address target, bytes calldata data) external {
        require(msg.sender == owner);
        call(target, data);
    }
}

/// @custom:expect takeover refuted
contract AnyoneForwards is CallsItself {
    function forward(address target, bytes calldata data) external { call(target, data); }
}

/// @custom:expect unchecked-call refuted; returns false
contract MintIsUnchecked {
    IAsset asset;

    constructor(IAsset chosen) { asset = chosen; }
    function buy() external payable { asset.mint(msg.sender, msg.value); }
}

/// @custom:expect unchecked-call refuted
contract ReceiptIsNoRecord {
    mapping(uint256 => address) payees;
    uint256 count;

    function pay(address payee) external payable {
        count += 1;
        payee.call{value: msg.value}("");
        payees[count] = payee;
    }
}

/// @custom:expect unchecked-call proved
contract NothingIsOwedOfNothing {
    mapping(address => uint256) arrears;

    function pay(address payee) external payable {
        (bool ok,) = payee.call{value: msg.value}("");
        if (!ok) arrears[payee] += msg.value;
    }
}

abstract contract Rights {
    mapping(address => bool) granted;
    mapping(bytes32 => bool) cancelled;

    function grant(uint256 deadline) external {
        require(block.timestamp <= deadline);
        granted[msg.sender] = true;
    }
}

/// @custom:expect deadline refuted; revoke
contract RevokesLate is Rights {
    function revoke(uint256 deadline) external { granted[msg.sender] = false; }
}

/// @custom:expect deadline refuted; buyInDeadline
contract BuysInLate is Rights {
    function buy(uint256 buyInDeadline) external { granted[msg.sender] = true; }
    function lease(uint256 expiresIn) external { granted[msg.sender] = expiresIn > 0; }
}

/// @custom:expect deadline proved
contract CancelsWhatHasExpired is Rights {
    function cancel(uint256 amount, uint256 deadline) external {
        cancelled[keccak256(abi.encode(msg.sender, amount, deadline))] = true;
    }
}

abstract contract Pair {
    IAsset gold;
    IAsset silver;

    function list(IAsset first, IAsset second) external {
        require(first != second);
        (gold, silver) = (first, second);
    }
    function buy(uint256 limit) external payable {
        require(msg.value * 3 >= limit);
        gold.transfer(msg.sender, msg.value * 3);
    }
}

/// @custom:expect slippage refuted
contract ChecksItsStatistics is Pair {
    mapping(address => uint256) bought;

    function swap(uint256 minOut) external payable {
        uint256 gross = msg.value * 2;
        require(gross >= minOut);
        bought[msg.sender] += gross;
        gold.transfer(msg.sender, gross - gross / 100);
    }
}

/// @custom:expect slippage refuted; createPosition
contract CreatesTooLittle is Pair {
    function createPosition(uint256 minOut) external payable {
        gold.transfer(msg.sender, msg.value);
    }
}

/// @custom:expect slippage refuted; fill
contract MinimumNamesTheOrder is Pair {
    mapping(bytes32 => bool) filled;

    function fill(uint256 salt, uint256 minTokens) external payable {
        filled[keccak256(abi.encode(salt, minTokens))] = true;
        gold.transfer(msg.sender, msg.value);
    }
}

/// @custom:expect slippage refuted; buySilver
contract LimitIsIgnored is Pair {
    function buySilver(uint256 limit) external payable { silver.transfer(msg.sender, msg.value); }
}

/// @custom:expect slippage unknown
contract BothBoundTheFirst is Pair {
    function split(uint256 minFirst, uint256 minSecond) external payable {
        uint256 first = msg.value * 2;
        require(first >= minFirst && first >= minSecond);
        gold.transfer(msg.sender, first);
        silver.transfer(msg.sender, msg.value / 2);
    }
}

/// @custom:expect timelock refuted; hurry
contract PaysInAHurry {
    uint256 constant DELAY = 2 days;
    mapping(uint256 => uint256) readyAt;
    mapping(uint256 => uint256) amounts;
    mapping(uint256 => bool) paid;
    address payable owner = payable(msg.sender);

    function queue(uint256 id, uint256 amount) external payable {
        (readyAt[id], amounts[id]) = (block.timestamp + DELAY, amount);
    }
    function execute(uint256 id) external {
        require(readyAt[id] != 0 && block.timestamp >= readyAt[id]);
        pay(id);
    }
    function hurry(uint256 id) external { pay(id); }
    function pay(uint256 id) private {
        require(!paid[id]);
        paid[id] = true;
        owner.transfer(amounts[id]);
    }
}

abstract contract StoredCalls {
    struct Call { address target; uint256 eta; bytes data; }

    uint256 constant DELAY = 2 days;
    mapping(uint256 => Call) calls;

    function queue(uint256 id, address target, bytes4 selector) external {
        require(calls[id].eta == 0);
        calls[id] = Call(target, block.timestamp + DELAY, abi.encodePacked(selector));
    }
    function execute(uint256 id) external {
        Call storage next = calls[id];
        require(next.eta != 0 && block.timestamp >= next.eta);
        next.eta = 0;
        (bool ok,) = next.target.call(next.data);
        require(ok);
    }
}

/// @custom:expect timelock refuted
contract DataIsSwapped is StoredCalls {
    function amend(uint256 id, bytes4 selector) external {
        calls[id].data = abi.encodePacked(selector);
    }
}

abstract contract Priced {
    uint256 constant MAX_AGE = 1 hours;
    IRounds feed;
    address other;
    mapping(address => uint256) credits;

    function connect(IRounds first, address second) external { (feed, other) = (first, second); }
    function fresh() internal view returns (uint256) {
        (, int256 answer,, uint256 updatedAt,) = feed.latestRoundData();
        require(answer > 0 && block.timestamp - updatedAt <= MAX_AGE);
        return uint256(answer);
    }
}

/// @custom:expect oracle refuted; issue
contract IssuesOnAnyAnswer is Priced {
    function buy() external { credits[msg.sender] = fresh(); }
    function issue() external {
        (, int256 answer,,,) = feed.latestRoundData();
        IAsset(other).issue(msg.sender, uint256(answer));
    }
}

/// @custom:expect oracle refuted
contract TriggerIsStale is Priced {
    function claim() external {
        (, int256 peg,,,) = IRounds(other).latestRoundData();
        require(peg < 95e6);
        credits[msg.sender] = fresh();
    }
}

/// @custom:expect oracle refuted; above the greatest
contract CeilingIsForgotten is Priced {
    uint256 constant MIN_USD = 100e8;
    uint256 constant MAX_USD = 9000e8;

    function buy() external {
        uint256 usd = fresh();
        require(usd >= MIN_USD);
        credits[msg.sender] = usd;
    }
}

/// @custom:expect oracle refuted; too old
contract SourceIsStale is Priced {
    function buy() external {
        (uint256 price,) = ISource(other).latest();
        require(price > 0);
        credits[msg.sender] = price;
    }
}

/// @custom:expect oracle refuted; too old
contract TimeIsNeverAsked is Priced {
    function buy() external {
        uint256 price = ISplitOracle(other).price();
        require(price > 0);
        credits[msg.sender] = price;
    }
}

abstract contract Checkpoints {
    struct Point { uint64 from; uint192 votes; }
    struct Poll { uint64 snapshot; uint256 forVotes; }

    mapping(address => Point[]) points;
    mapping(address => uint256) public balanceOf;
    mapping(uint256 => Poll) polls;
    mapping(uint256 => mapping(address => bool)) voted;
    uint256 count;

    constructor() {
        balanceOf[msg.sender] = 1000;
        note(msg.sender);
    }
    function note(address account) internal {
        points[account].push(Point(uint64(block.number), uint192(balanceOf[account])));
    }
    function move(address to, uint256 amount) internal {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        note(to);
    }
    function votesAt(address account, uint256 at) public view returns (uint256) {
        Point[] storage all = points[account];
        for (uint256 i = all.length; i > 0; i--) {
            if (all[i - 1].from <= at) return all[i - 1].votes;
        }
        return 0;
    }
    function propose() external { polls[++count].snapshot = uint64(block.number - 1); }
    function vote(uint256 id) external {
        require(polls[id].snapshot != 0 && !voted[id][msg.sender]);
        voted[id][msg.sender] = true;
        polls[id].forVotes += votesAt(msg.sender, polls[id].snapshot);
    }
}

/// @custom:expect snapshot-voting proved
contract BothAreNoted is Checkpoints {
    function transfer(address to, uint256 amount) external {
        move(to, amount);
        note(msg.sender);
    }
}

/// @custom:expect snapshot-voting refuted
contract SenderIsNotNoted is Checkpoints {
    function transfer(address to, uint256 amount) external { move(to, amount); }
}

/// @custom:expect pause refuted; staked
contract StakeLeavesWhilePaused {
    bool public paused;
    mapping(address => uint256) balances;
    mapping(address => uint256) staked;

    function pause() external { paused = true; }
    function stake() external payable {
        require(!paused);
        balances[msg.sender] += msg.value;
    }
    function lock(uint256 amount) external {
        require(!paused);
        balances[msg.sender] -= amount;
        staked[msg.sender] += amount;
    }
    function leave(uint256 amount) external {
        staked[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }
}
