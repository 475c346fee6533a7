// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// State that resembles a role, and is none or a lesser one.

import {Quotas} from "./Idioms.sol";

/// @custom:expect takeover refuted | access-control refuted; raises quota
contract QuotaIsNoPrivilege is Quotas {
    function setQuota(address minter, uint256 amount) external {
        require(msg.sender == owner || quota[msg.sender] != 0);
        quota[minter] = amount;
    }
    function close() external {
        require(quota[msg.sender] != 0);
        selfdestruct(payable(msg.sender));
    }
}

abstract contract Levels {
    enum Level { None, Member, Moderator, Admin }

    mapping(address => Level) roleOf;

    constructor() { roleOf[msg.sender] = Level.Admin; }
    function appoint(address account, Level level) external {
        require(roleOf[msg.sender] >= Level.Admin);
        roleOf[account] = level;
    }
}

/// @custom:expect access-control proved; roleOf.Admin
contract AnyoneJoins is Levels {
    function join() external {
        require(roleOf[msg.sender] == Level.None);
        roleOf[msg.sender] = Level.Member;
    }
}

/// @custom:expect access-control refuted; roleOf.Admin is changed
contract ModeratorRises is Levels {
    function promote(address account, Level level) external {
        require(roleOf[msg.sender] >= Level.Moderator);
        roleOf[account] = level;
    }
}

/// @custom:expect spending refuted; approved for
contract ApprovesItself {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => bool)) public isOperator;

    constructor() { balanceOf[msg.sender] = 9; }
    function setOperator(address other) external { isOperator[other][msg.sender] = true; }
    function burn(address from, uint256 amount) external {
        require(isOperator[from][msg.sender]);
        balanceOf[from] -= amount;
    }
}

/// @custom:expect pause proved; stopped | supply proved; for each id
contract NotesThePause {
    uint256 lastPausedAt;
    bool stopped;
    mapping(address => mapping(uint256 => uint256)) public balanceOf;
    mapping(uint256 => uint256) public totalSupply;

    function stop() external { (stopped, lastPausedAt) = (true, block.timestamp); }
    function start() external { stopped = false; }
    function mint(uint256 id, uint256 amount) external {
        require(!stopped);
        balanceOf[msg.sender][id] += amount;
        totalSupply[id] += amount;
    }
}

/// @custom:expect supply refuted
contract ConvertsBetweenIds is NotesThePause {
    function convert(uint256 from, uint256 to) external {
        balanceOf[msg.sender][from] -= 1;
        balanceOf[msg.sender][to] += 1;
    }
}

abstract contract Council {
    struct Motion { address to; uint256 yes; uint256 no; }

    uint256 quorum = 1;
    uint256 count;
    mapping(uint256 => Motion) motions;

    function propose(address to) external { motions[++count].to = to; }
    function vote(uint256 id, bool isFor) external {
        if (isFor) ++motions[id].yes;
        else ++motions[id].no;
    }
    function run(uint256 id) internal {
        (bool ok,) = motions[id].to.call("");
        require(ok);
    }
}

/// @custom:expect quorum refuted
contract RunsWhatIsRejected is Council {
    function execute(uint256 id) external {
        require(motions[id].yes >= quorum || motions[id].no >= quorum);
        run(id);
    }
}

/// @custom:expect quorum refuted
contract ChecksBetweenCalls is Council {
    function execute(uint256 first, uint256 second) external {
        run(first);
        require(motions[first].yes >= quorum && motions[second].yes >= quorum);
        run(second);
    }
}

/// @custom:expect quorum refuted
contract TrustsCallsToItself is Council {
    receive() external payable {}
    function execute(uint256 id) external {
        require(motions[id].to == address(this) || motions[id].yes >= quorum);
        run(id);
    }
}

/// @custom:expect quorum proved
contract ChecksEachOfBatch is Council {
    function execute(uint256[] calldata ids) external {
        for (uint256 i = 0; i < ids.length; ++i) {
            require(motions[ids[i]].yes >= quorum);
            run(ids[i]);
        }
    }
}

/// @custom:expect quorum proved
contract LooksAtRival is Council {
    function execute(uint256 id, uint256 rival) external {
        require(motions[id].yes >= quorum && motions[id].yes >= motions[rival].yes);
        run(id);
    }
}

/// @custom:expect takeover proved; handlers
contract Dispatches {
    address immutable owner = msg.sender;
    mapping(bytes4 => address) handlers;

    function setHandler(bytes4 selector, address handler) external virtual {
        require(msg.sender == owner);
        handlers[selector] = handler;
    }
    function dispatch(bytes calldata data) external {
        (bool ok,) = handlers[bytes4(data)].delegatecall(data);
        require(ok);
    }
}

/// @custom:expect takeover refuted; changes handlers
contract OpenHandlers is Dispatches {
    function setHandler(bytes4 selector, address handler) external override {
        handlers[selector] = handler;
    }
}

/// @custom:expect overflow proved
contract RunningSum {
    uint256 owed;

    function add(uint256[] calldata amounts) external {
        uint256 total;
        for (uint256 i = 0; i < amounts.length; ++i) total += amounts[i];
        owed = total;
    }
}

/// No search goes so far, but neither may a proof overlook it.
/// @custom:expect overflow bounded
contract CutsLongSum {
    uint16 owed;

    function add(uint8[] calldata amounts) external {
        uint256 total;
        for (uint256 i = 0; i < amounts.length; ++i) total += amounts[i];
        owed = uint16(total);
    }
}

/// @custom:expect overflow bounded
contract WrapsLongSum {
    uint256 owed;

    function add(uint248[] calldata amounts) external {
        uint256 total;
        unchecked { for (uint256 i = 0; i < amounts.length; ++i) total += amounts[i]; }
        owed = total;
    }
}

/// @custom:expect overflow refuted; net[1]
contract SignedItems {
    int256[2] net;

    function set(uint256 amount) external { net[1] = int256(amount); }
}

/// @custom:expect overflow unknown; on purpose
contract KeepsOneByte {
    uint256 constant SECOND_BYTE = 65280;
    uint256 kind;

    function set(uint256 code) external { kind = ((code + 1) & SECOND_BYTE) >> 8; }
}

interface PriceOracle {
    function getPrice() external view returns (uint256, uint256);
    function latestAnswer() external view returns (int256);
    function latestTimestamp() external view returns (uint256);
}

/// @custom:expect oracle proved; MAX_AGE
contract OtherFeeds {
    uint256 constant MAX_AGE = 1 hours;
    PriceOracle immutable feed = PriceOracle(msg.sender);
    mapping(address => uint256) credit;

    function buy() external {
        (uint256 price, uint256 updatedAt) = feed.getPrice();
        require(isGood(price, updatedAt));
        credit[msg.sender] += price;
    }
    function buyTheOldWay() external {
        int256 price = feed.latestAnswer();
        require(price > 0 && block.timestamp - feed.latestTimestamp() <= MAX_AGE);
        credit[msg.sender] += uint256(price);
    }
    function isGood(uint256 price, uint256 time) internal view virtual returns (bool) {
        return price != 0 && block.timestamp - time <= MAX_AGE;
    }
}

/// @custom:expect oracle refuted; buy acts on an answer that is too old
contract OtherFeedGoesStale is OtherFeeds {
    function isGood(uint256 price, uint256) internal pure override returns (bool) {
        return price != 0;
    }
}

/// @custom:expect snapshot-voting proved
contract ExtendsPoll {
    uint256 current;
    mapping(uint256 => uint256) endsAt;
    mapping(uint256 => uint256) yes;
    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) saved;
    mapping(address => uint256) savedAt;

    function buy() external payable {
        if (savedAt[msg.sender] != current) {
            (savedAt[msg.sender], saved[msg.sender]) = (current, balanceOf[msg.sender]);
        }
        balanceOf[msg.sender] += msg.value;
    }
    function open() external { endsAt[++current] = block.timestamp + 3 days; }
    function extend() external { endsAt[current] += 1 days; }
    function vote() external {
        require(current != 0 && block.timestamp < endsAt[current]);
        yes[current] += savedAt[msg.sender] == current ? saved[msg.sender] : balanceOf[msg.sender];
    }
}

/// @custom:expect reentrancy proved
contract CallsAfterLoop {
    mapping(uint256 => uint256) counts;

    function add(uint256[] calldata ids) external {
        for (uint256 i = 0; i < ids.length; ++i) counts[ids[i]] = counts[ids[i]] / 2 + 1;
        (bool ok,) = msg.sender.call("");
        require(ok);
    }
}

/// @custom:expect timelock refuted; NOTICE
contract MinterNeverQueued {
    uint256 constant NOTICE = 7 days;
    uint256 minted;
    mapping(address => uint256) activeAt;

    function addMinter(address minter) external { activeAt[minter] = block.timestamp + NOTICE; }
    function mint() external {
        require(block.timestamp >= activeAt[msg.sender]);
        ++minted;
    }
}

/// @custom:expect access-control refuted; permissions.ADMIN is changed
contract PauserGrantsAnyBit {
    uint256 constant ADMIN = 1;
    uint256 constant PAUSER = 4;
    mapping(address => uint256) permissions;

    constructor() { permissions[msg.sender] = ADMIN | PAUSER; }
    function addPauser(address account) external {
        require(permissions[msg.sender] & ADMIN != 0);
        permissions[account] |= PAUSER;
    }
    function grant(address account, uint256 bits) external {
        require(permissions[msg.sender] & PAUSER != 0);
        permissions[account] |= bits;
    }
}

interface PastVotes {
    function getPastVotes(address account, uint256 time) external view returns (uint256);
    function getVotes(address account) external view returns (uint256);
}

/// @custom:expect snapshot-voting refuted; the snapshot moves
contract MovesSnapshotAfterWeighing {
    PastVotes immutable token;
    uint256 count;
    mapping(uint256 => uint256) snapshot;
    mapping(uint256 => uint256) yes;
    mapping(uint256 => mapping(address => uint256)) weights;

    constructor(PastVotes votes) { token = votes; }
    function propose() external { snapshot[++count] = block.number - 1; }
    function postpone(uint256 id) external {
        require(yes[id] == 0);
        snapshot[id] += 1;
    }
    function register(uint256 id) external {
        weights[id][msg.sender] = token.getPastVotes(msg.sender, snapshot[id]);
    }
    function vote(uint256 id) external {
        require(token.getVotes(msg.sender) != 0);
        yes[id] += weights[id][msg.sender];
    }
}
