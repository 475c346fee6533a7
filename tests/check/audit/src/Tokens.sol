// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Each tag names a property and its verdict, and then parts of what the result must say.

/// Its balances are in no layout, and lie where Solady's do.
abstract contract HiddenLedger {
    uint256 public totalSupply;
    mapping(address => mapping(address => uint256)) public allowance;

    constructor(uint256 supply) { totalSupply = supply; store(msg.sender, supply); }

    function approve(address spender, uint256 n) external { allowance[msg.sender][spender] = n; }

    function balanceOf(address account) public view returns (uint256 n) {
        assembly {
            mstore(0x0c, 0x11223344)
            mstore(0x00, account)
            n := sload(keccak256(0x0c, 0x20))
        }
    }

    function store(address account, uint256 n) internal {
        assembly {
            mstore(0x0c, 0x11223344)
            mstore(0x00, account)
            sstore(keccak256(0x0c, 0x20), n)
        }
    }

    function move(address from, address to, uint256 n) internal {
        store(from, balanceOf(from) - n);
        unchecked { store(to, balanceOf(to) + n); }
    }
}

/// @custom:expect supply proved; sum(balanceOf()) == totalSupply() | spending proved
///     | overflow proved | pause n/a | deadline n/a
contract SoundToken is HiddenLedger(1e24) {
    function transferFrom(address from, address to, uint256 n) external {
        allowance[from][msg.sender] -= n;
        move(from, to, n);
    }
}

/// @custom:expect supply refuted | spending refuted; falls by more than it has allowed
contract TaxedToken is HiddenLedger(1e24) {
    function transferFrom(address from, address to, uint256 n) external {
        allowance[from][msg.sender] -= n;
        move(from, to, n);
        store(from, balanceOf(from) - 1);
    }
}

abstract contract Deposits {
    enum Mode { Live, Paused, Closed }

    address immutable admin = msg.sender;
    Mode mode;
    mapping(address => uint256) deposits;
    uint256 fees;

    function setMode(Mode next) external { require(msg.sender == admin); mode = next; }

    function deposit() external payable {
        require(mode == Mode.Live);
        deposits[msg.sender] += msg.value;
    }

    function collect() external { uint256 n = fees; fees = 0; send(admin, n); }

    function send(address to, uint256 n) internal {
        (bool ok,) = to.call{value: n}("");
        require(ok);
    }
}

/// @custom:expect pause proved; mode is Paused | solvency proved; sum(deposits) | reentrancy proved
contract SoundBank is Deposits {
    function withdraw(uint256 n) external {
        require(mode != Mode.Paused && n > 1);
        deposits[msg.sender] -= n;
        fees += 1;
        send(msg.sender, n - 1);
    }
}

/// @custom:expect pause refuted | solvency refuted | reentrancy refuted; is re-entered
contract LateBank is Deposits {
    function withdraw() external {
        require(mode != Mode.Closed);
        send(msg.sender, deposits[msg.sender]);
        deposits[msg.sender] = 0;
    }
}

abstract contract Grants {
    struct Grant { uint256 total; uint256 claimed; }

    mapping(address => Grant) grants;
    uint256 outstanding;

    function grant(address to, uint256 n) external { grants[to].total += n; outstanding += n; }

    function claim(uint256 n) external {
        require(grants[msg.sender].claimed + n <= grants[msg.sender].total);
        assert(n <= outstanding);
        grants[msg.sender].claimed += n;
        outstanding -= n;
    }
}

/// @custom:expect assertions proved
contract SoundGrants is Grants {}

/// @custom:expect assertions refuted; assert(n <= outstanding)
contract LeakyGrants is Grants {
    function forget() external { outstanding = 0; }
}

/// @custom:expect overflow proved
contract SoundCasts {
    int128 net;
    uint96 points;

    function adjust(int128 by) external { net += by; }
    function settle() external {
        require(net >= 0 && net < 2 ** 96);
        points = uint96(uint128(net));
    }
}

/// @custom:expect overflow refuted; points
contract NarrowingCast {
    uint96 points;

    function award(uint256 n) external { require(n <= 2 ** 96); points += uint96(n); }
}

/// @custom:expect overflow refuted; score
contract SignChangingCast {
    uint256 score;

    function set(int256 n) external { require(n != 0); score = uint256(n); }
}

/// @custom:expect overflow unknown; on purpose
contract WrappingClock {
    uint32 time;

    function tick() external { time = uint32(block.timestamp % 2 ** 32); }
}

/// Its `play` has a thousand paths, so it is proved in fragments.
abstract contract Branching {
    mapping(address => uint256) public balanceOf;
    uint256 public totalSupply;
    uint256 score;

    function play(uint256 moves) external {
        count(moves & 1); count(moves & 2); count(moves & 4); count(moves & 8); count(moves & 16);
        count(moves & 32); count(moves & 64); count(moves & 128); count(moves & 256);
        reward();
        count(moves & 512);
    }

    function count(uint256 move) private { if (move != 0) score = move; }
    function reward() internal virtual;
}

/// @custom:expect supply proved
contract SoundGame is Branching {
    function reward() internal override { balanceOf[msg.sender] += 1; totalSupply += 1; }
}

/// @custom:expect supply refuted
contract InflatingGame is Branching {
    function reward() internal override { totalSupply++; }
}
