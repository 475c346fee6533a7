// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @custom:invariant level <= 5
/// @custom:expect refuted
contract FalseIsNotAssumed {
    uint256 level;

    function set(uint256 next) external {
        level = next;
    }

    /// @custom:ensures result <= 5
    /// @custom:expect refuted
    function get() external view returns (uint256) {
        return level;
    }
}

/// @custom:invariant level <= 5
/// @custom:expect refuted
contract RequiresDoesNotHelp {
    uint256 level;

    /// @custom:requires next <= 5
    /// @custom:ensures level <= 5
    /// @custom:expect proved
    function set(uint256 next) external {
        level = next;
    }
}

/// @custom:invariant level <= 5
/// @custom:expect proved; next <= 5
contract AssumeHelps {
    uint256 level;

    /// @custom:assume next <= 5
    /// @custom:ensures level == next
    /// @custom:expect proved
    function set(uint256 next) external {
        level = next;
    }
}

/// @custom:invariant admin != address(0)
/// @custom:expect proved; zero address
/// @custom:invariant used <= limit && limit <= 100
/// @custom:expect proved
contract Immutables {
    address admin = msg.sender;
    uint256 immutable limit;
    uint256 used;

    /// @custom:guard limit_ <= 100
    /// @custom:expect proved
    /// @custom:ensures limit == limit_ && used == 0
    /// @custom:expect proved
    constructor(uint256 limit_) {
        require(limit_ <= 100);
        limit = limit_;
    }

    /// @custom:requires used > limit
    /// @custom:ensures false
    /// @custom:expect vacuous
    function use() external {
        require(used < limit);
        used += 1;
    }
}

/// Its assertions need invariants that nobody has written.
/// @custom:invariant sold <= capacity
/// @custom:expect proved
contract Inferred {
    uint256 capacity = 100;
    uint256 sold;
    uint256 reserved;
    mapping(address => uint256) held;

    function reserve(uint256 count) external {
        require(sold + reserved + count <= capacity);
        held[msg.sender] += count;
        reserved += count;
    }

    function confirm() external {
        uint256 count = held[msg.sender];
        assert(count <= reserved); // @custom:expect proved
        assert(count != 7); // @custom:expect refuted
        held[msg.sender] = 0;
        reserved -= count;
        sold += count;
    }
}

/// Only a thousand calls break it.
/// @custom:invariant count < 1000
/// @custom:expect unknown; not inductive; count = 999
contract Distant {
    uint256 count;

    function bump() external {
        count += 1;
    }

    /// @custom:ensures result != 500
    /// @custom:expect refuted; not reached from deployment; count = 500
    function get() external view returns (uint256) {
        return count;
    }
}

/// @custom:invariant stage < 5
/// @custom:expect refuted
contract Deep {
    uint256 stage;
    uint256 since;

    function advance(uint256 code) external {
        require(code == stage * 7 + 3 && block.timestamp >= since + 1 days);
        stage += 1;
        since = block.timestamp;
    }
}

/// @custom:invariant sum(balances) == supply
/// @custom:expect proved
contract Named {
    string public name;
    string public symbol;
    uint256 supply;
    mapping(address => uint256) balances;

    constructor(string memory name_, string memory symbol_, uint256 supply_) {
        name = name_;
        symbol = symbol_;
        supply = balances[msg.sender] = supply_;
    }

    function rename(string calldata next) external {
        name = next;
    }

    function spread(address[] calldata to, uint256 amount) external {
        for (uint256 i = 0; i < to.length; i++) {
            balances[to[i]] += amount;
            supply += amount;
        }
    }
}

/// @custom:invariant calls <= 1
/// @custom:expect refuted
contract Fallback {
    uint256 calls;

    /// @custom:ensures address(this).balance == old(address(this).balance) + msg.value
    /// @custom:expect proved
    receive() external payable {}

    /// @custom:guard msg.data.length > 0
    /// @custom:expect proved
    fallback() external {
        calls += 1;
    }
}

/// The loops have no invariants, and need more turns than the first try unrolls.
contract LateTurns {
    /// @custom:ensures count < 20
    /// @custom:expect refuted
    function far(uint256 n) external pure returns (uint256 count) {
        for (uint256 i; i < n; ++i) ++count;
    }

    /// @custom:ensures total == 3 * n
    /// @custom:expect proved
    function near(uint256 n) external pure returns (uint256 total) {
        require(n <= 12);
        for (uint256 i; i < n; ++i) total += 3;
    }
}
