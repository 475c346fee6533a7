// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

interface IToken {
    function balanceOf(address account) external view returns (uint256);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

/// The lock shuts out all but views, so the invariant may lapse during the call.
/// @custom:invariant sum(held) == total
/// @custom:expect proved
/// @custom:invariant address(this).balance >= total
/// @custom:expect proved
/// @custom:invariant address(this).balance == total
/// @custom:expect refuted
contract Locked {
    uint256 total;
    mapping(address => uint256) held;
    bool locked;

    modifier once() {
        require(!locked);
        locked = true;
        _;
        locked = false;
    }

    function deposit() external payable once {
        held[msg.sender] += msg.value;
        total += msg.value;
    }

    /// @custom:ensures held[msg.sender] == old(held[msg.sender]) - amount
    /// @custom:expect proved
    /// @custom:modifies held[msg.sender], total
    /// @custom:expect proved
    /// @custom:ensures address(this).balance == old(address(this).balance) - amount
    /// @custom:expect refuted
    function withdraw(uint256 amount) external once {
        held[msg.sender] -= amount;
        (bool ok,) = msg.sender.call{value: amount}("");
        require(ok);
        total -= amount;
    }

    /// @custom:ensures result == sum(held)
    /// @custom:expect refuted
    function owed() external view returns (uint256) {
        return total;
    }
}

/// @custom:invariant a == b
/// @custom:expect refuted
contract HalfLocked {
    uint256 a;
    uint256 b;
    uint256 other;
    bool transient locked;

    /// @custom:ensures a == old(a) + 1
    /// @custom:expect proved
    /// @custom:modifies a, b, locked
    /// @custom:expect refuted
    function step(address hook) external {
        require(!locked);
        locked = true;
        a += 1;
        (bool ok,) = hook.call("");
        require(ok);
        b += 1;
        locked = false;
    }

    function poke() external {
        other += 1;
    }
}

/// @custom:invariant address(this).balance >= total
/// @custom:expect proved
contract Stipend {
    uint256 total;

    receive() external payable {
        total += msg.value;
    }

    /// @custom:ensures total == old(total) - amount
    /// @custom:expect proved
    /// @custom:ensures address(this).balance == old(address(this).balance) - amount
    /// @custom:expect proved
    /// @custom:ensures-err amount > total
    /// @custom:expect refuted
    function take(uint256 amount) external {
        payable(msg.sender).transfer(amount);
        total -= amount;
    }
}

contract Pool {
    IToken immutable token;
    address admin = msg.sender;
    mapping(address => uint256) shares;

    constructor(IToken token_) {
        token = token_;
    }

    /// @custom:ensures got == amount
    /// @custom:expect refuted
    /// @custom:ensures admin == old(admin)
    /// @custom:expect proved
    /// @custom:ensures shares[msg.sender] >= got
    /// @custom:expect proved
    function join(uint256 amount) external returns (uint256 got) {
        uint256 first = token.balanceOf(address(this));
        require(token.transferFrom(msg.sender, address(this), amount));
        got = token.balanceOf(address(this)) - first;
        require(got > 0);
        shares[msg.sender] += got;
    }
}

/// @custom:invariant level <= 10
/// @custom:expect refuted
contract Delegating {
    uint256 level;

    function run(address module) external {
        (bool ok,) = module.delegatecall("");
        require(ok);
    }
}

/// @custom:invariant level == 0
/// @custom:expect refuted
contract SelfCalling {
    uint256 level;

    function raise() external {
        require(msg.sender == address(this));
        level = 1;
    }

    function trigger() external {
        this.raise();
    }
}

/// @custom:invariant level == 0
/// @custom:expect proved
contract NeverSelfCalling {
    uint256 level;

    function raise() external {
        require(msg.sender == address(this));
        level = 1;
    }
}

/// @custom:invariant level == 0
/// @custom:expect refuted
contract Forwarding {
    uint256 level;

    function raise() external {
        require(msg.sender == address(this));
        level = 1;
    }

    function forward(address to, bytes calldata data) external {
        (bool ok,) = to.call(data);
        require(ok);
    }
}

/// @custom:invariant last <= block.timestamp
/// @custom:expect proved
/// @custom:invariant block.timestamp <= last + 1 days
/// @custom:expect refuted
contract Clock {
    uint256 last = block.timestamp;

    function tick() external {
        last = block.timestamp;
    }
}

/// Nothing that can be entered once it is closed writes `pot`, and `paid` only rises.
contract Phases {
    bool closed;
    uint256 pot;
    uint256 paid;

    function fill(uint256 amount) external {
        require(!closed);
        pot += amount;
    }

    function close() external {
        require(!closed);
        closed = true;
    }

    /// @custom:ensures pot == old(pot) && paid > old(paid)
    /// @custom:expect proved
    /// @custom:ensures paid <= old(paid) + 2
    /// @custom:expect refuted; calls pay()
    function pay() external {
        require(closed);
        paid += 1;
        (bool ok,) = msg.sender.call("");
        require(ok);
    }
}

/// What a turn beyond the unrolling does must not be missed.
/// @custom:invariant flag == 0
/// @custom:expect bounded
/// @custom:invariant other == 0
/// @custom:expect proved
contract LateTurn {
    uint256 flag;
    uint256 other;

    function scan(uint256 n) external {
        for (uint256 i = 0; i < n; i++) {
            if (i == 1000) flag = 1;
        }
    }
}
