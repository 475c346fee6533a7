// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

abstract contract Scheduler {
    uint256 constant DELAY = 2 days;
    mapping(bytes32 => uint256) readyAt;

    function idOf(address to, uint256 value) internal pure virtual returns (bytes32);
    function schedule(address to, uint256 value) external {
        readyAt[idOf(to, value)] = block.timestamp + DELAY;
    }
    function postpone(bytes32 id, uint256 later) external {
        require(readyAt[id] != 0 && later > readyAt[id]);
        readyAt[id] = later;
    }
    function run(address payable to, uint256 value) external {
        bytes32 id = idOf(to, value);
        require(readyAt[id] != 0 && block.timestamp >= readyAt[id]);
        delete readyAt[id];
        to.transfer(value);
    }
}

/// @custom:expect timelock proved; DELAY
contract WholeId is Scheduler {
    function idOf(address to, uint256 value) internal pure override returns (bytes32) {
        return keccak256(abi.encode(to, value));
    }
}

/// @custom:expect timelock refuted; another `value`
contract PartialId is Scheduler {
    function idOf(address to, uint256) internal pure override returns (bytes32) {
        return keccak256(abi.encode(to));
    }
}

/// @custom:expect timelock refuted; before ADMIN_DELAY
contract WrongDelay {
    uint256 constant FEE_DELAY = 1 days;
    uint256 constant ADMIN_DELAY = 7 days;
    address admin;
    address pendingAdmin;
    uint256 adminEta;

    function offer(address next) external {
        pendingAdmin = next;
        adminEta = block.timestamp + FEE_DELAY;
    }
    function accept() external {
        require(adminEta != 0 && block.timestamp >= adminEta);
        admin = pendingAdmin;
    }
}

/// @custom:expect timelock refuted; before delay
contract WaitsTheMinimum {
    uint256 constant MINIMUM_DELAY = 1 days;
    uint256 delay = 2 days;
    uint256 eta;

    function queue() external { eta = block.timestamp + MINIMUM_DELAY; }
    function execute() external { require(eta != 0 && block.timestamp >= eta); delete eta; }
}

/// @custom:expect timelock proved; reviewPeriod
contract WaitsForBlocks {
    uint256 constant reviewPeriod = 100;
    uint256 rate;
    uint256 nextRate;
    uint256 readyAt;

    function announce(uint256 next) external {
        nextRate = next;
        readyAt = block.number + reviewPeriod;
    }
    function adopt() external {
        require(readyAt != 0 && block.number >= readyAt);
        rate = nextRate;
    }
}

abstract contract Recovery {
    uint256 constant threshold = 2;
    address owner;
    address candidate;
    uint256 approvals;

    function approve() external { approvals++; }
    function recover() external { require(approvals >= threshold); owner = candidate; }
}

/// @custom:expect quorum proved; approvals; recover
contract FreshApprovals is Recovery {
    function nominate(address next) external { candidate = next; approvals = 0; }
}

/// @custom:expect quorum refuted; fewer votes than threshold
contract StaleApprovals is Recovery {
    function nominate(address next) external { candidate = next; }
}

/// @custom:expect quorum refuted; never set
contract NeverSubmitted {
    struct Operation { uint256 quorum; uint256 approvals; }

    uint256 quorum = 2;
    mapping(bytes32 => Operation) operations;

    function submit(bytes32 id) external { operations[id] = Operation(quorum, 0); }
    function approve(bytes32 id) external { operations[id].approvals++; }
    function execute(address payable to) external {
        Operation storage operation = operations[keccak256(abi.encode(to))];
        require(operation.approvals >= operation.quorum);
        to.transfer(1);
    }
}

interface Rounds {
    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80);
}

abstract contract StoredPrice {
    Rounds immutable feed;
    uint256 constant HEARTBEAT = 1 hours;
    uint256 constant GRACE = 5 minutes;
    uint256 price;
    uint256 pricedAt;
    uint256 minted;

    constructor(Rounds source) { feed = source; }
    function stamp(uint256 updatedAt) internal view virtual returns (uint256);
    function poke() external {
        (, int256 answer,, uint256 updatedAt,) = feed.latestRoundData();
        require(answer > 0 && block.timestamp - updatedAt <= HEARTBEAT + GRACE);
        price = uint256(answer);
        pricedAt = stamp(updatedAt);
    }
    function mint() external payable {
        require(block.timestamp - pricedAt <= HEARTBEAT + GRACE);
        minted += msg.value * price;
    }
}

/// @custom:expect oracle proved; HEARTBEAT; GRACE
contract KeepsTheAge is StoredPrice {
    constructor(Rounds source) StoredPrice(source) {}
    function stamp(uint256 updatedAt) internal pure override returns (uint256) { return updatedAt; }
}

/// @custom:expect oracle refuted; stored answer that is too old
contract ResetsTheAge is StoredPrice {
    constructor(Rounds source) StoredPrice(source) {}
    function stamp(uint256) internal view override returns (uint256) { return block.timestamp; }
}

interface PastVotes {
    function getPastVotes(address voter, uint256 time) external view returns (uint256);
}

/// @custom:expect snapshot-voting refuted; cutoff
contract WeighsTheAgent {
    PastVotes immutable token;
    uint256 count;
    mapping(uint256 => uint256) cutoff;
    mapping(uint256 => mapping(uint256 => uint256)) tally;
    mapping(uint256 => mapping(address => bool)) hasVoted;

    constructor(PastVotes votes) { token = votes; }
    function open() external { cutoff[++count] = block.number - 1; }
    function voteFor(address holder, uint256 id, uint256 option) external {
        hasVoted[id][holder] = true;
        tally[id][option] += token.getPastVotes(msg.sender, cutoff[id]);
    }
}

/// @custom:expect overflow refuted; charged
contract WrapsOnLength {
    uint256 charged;

    function send(address[] calldata payees, uint256 each) external {
        unchecked { charged = payees.length * each; }
    }
}

/// Its calls come in a `bytes[]`, so it is proved by leaping over loops.
abstract contract Batches {
    uint256 constant QUORUM = 2;
    mapping(bytes32 => uint256) approvals;

    function approve(bytes32 id) external { approvals[id]++; }
    function isExempt(uint256 count) internal pure virtual returns (bool);

    function execute(bytes[] memory calls) external {
        require(approvals[keccak256(abi.encode(calls))] >= QUORUM || isExempt(calls.length));
        for (uint256 i; i < calls.length; ++i) {
            (bool ok,) = address(0xbeef00).call(calls[i]);
            require(ok);
        }
    }
}

/// @custom:expect quorum proved; approvals
contract SoundBatches is Batches {
    function isExempt(uint256) internal pure override returns (bool) { return false; }
}

/// No search goes so far, but neither may a proof overlook it.
/// @custom:expect quorum unknown; execute breaks it
contract LongBatchesExempt is Batches {
    function isExempt(uint256 count) internal pure override returns (bool) { return count == 77; }
}

abstract contract BatchScheduler {
    uint256 constant DELAY = 2 days;
    mapping(bytes32 => uint256) readyAt;

    function idOf(address to, bytes[] calldata calls) internal pure returns (bytes32) {
        return keccak256(abi.encode(to, calls));
    }
    function isUrgent(uint256) internal pure virtual returns (bool) { return false; }

    function schedule(address to, bytes[] calldata calls) external {
        readyAt[idOf(to, calls)] = block.timestamp + DELAY;
    }
    function execute(address to, bytes[] calldata calls) external {
        bytes32 id = idOf(to, calls);
        require(readyAt[id] != 0 && (block.timestamp >= readyAt[id] || isUrgent(calls.length)));
        delete readyAt[id];
        for (uint256 i = 0; i < calls.length; ++i) {
            (bool ok,) = to.call(calls[i]);
            require(ok);
        }
    }
}

/// @custom:expect timelock proved; DELAY
contract AnyBatch is BatchScheduler {}

/// @custom:expect timelock bounded; DELAY
contract LongBatchRunsEarly is BatchScheduler {
    function isUrgent(uint256 count) internal pure override returns (bool) { return count > 9; }
}
