// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

library Maths {
    /// @custom:ensures result <= a && result <= b
    /// @custom:expect proved
    /// @custom:ensures result == a
    /// @custom:expect refuted
    function min(uint256 a, uint256 b) internal pure returns (uint256) {
        return a < b ? a : b;
    }

    /// @custom:ensures product == n * step
    /// @custom:expect proved
    function times(uint256 n, uint256 step) internal pure returns (uint256 product) {
        /// @custom:invariant i <= n && product == i * step
        /// @custom:expect proved
        for (uint256 i; i < n; i++) product += step;
    }
}

contract Books {
    using Maths for uint256;

    struct Account {
        uint128 held;
        uint128 moves;
    }

    mapping(address => Account) accounts;
    uint256 pot;

    function deposit(uint128 amount) external {
        _credit(accounts[msg.sender], amount);
    }

    function move(address to, uint128 amount) external {
        _debit(msg.sender, amount);
        _credit(accounts[to], amount);
    }

    /// @custom:ensures result <= 100
    /// @custom:expect proved
    function capped(uint256 amount) external pure returns (uint256) {
        return amount.min(100);
    }

    /// @custom:ensures result == 5 * n
    /// @custom:expect proved
    function fivefold(uint256 n) external pure returns (uint256) {
        return n.times(5);
    }

    function halves(uint256 amount) external pure returns (uint256, uint256) {
        return _split(amount | 1);
    }

    /// @custom:ensures account.held == old(account.held) + amount
    /// @custom:expect proved
    /// @custom:modifies account.held
    /// @custom:expect refuted
    function _credit(Account storage account, uint128 amount) private {
        account.held += amount;
        account.moves++;
    }

    /// @custom:guard accounts[from].held >= amount
    /// @custom:expect proved
    /// @custom:guard amount > 0
    /// @custom:expect refuted
    /// @custom:ensures-err accounts[from].held < amount
    /// @custom:expect proved
    /// @custom:ensures-err amount == 0
    /// @custom:expect refuted
    /// @custom:modifies accounts[from].held
    /// @custom:expect proved
    function _debit(address from, uint128 amount) private {
        accounts[from].held -= amount;
    }

    /// @custom:requires amount > 0
    /// @custom:expect proved
    /// @custom:requires amount > 1
    /// @custom:expect refuted
    /// @custom:ensures low + high == amount && high == low + 1
    /// @custom:expect proved
    function _split(uint256 amount) private pure returns (uint256 low, uint256 high) {
        low = amount / 2;
        amount -= low;
        high = amount;
    }
}

/// The optimiser inlines `_take`, and makes one function of `_first` and `_second`.
contract Erased {
    uint256 pot;

    function fill(uint256 amount) external {
        pot += amount;
    }

    function pay(uint256 amount) external {
        require(amount <= pot);
        _take(amount);
    }

    function both(uint256 x) external pure returns (uint256) {
        return _first(x | 1) ^ _second(x);
    }

    /// @custom:requires amount <= pot
    /// @custom:expect proved
    /// @custom:requires amount < pot
    /// @custom:expect refuted
    /// @custom:ensures pot == old(pot) - amount
    /// @custom:expect proved
    function _take(uint256 amount) private {
        unchecked {
            pot -= amount;
        }
    }

    /// @custom:requires x > 0
    /// @custom:expect proved
    function _first(uint256 x) private pure returns (uint256) {
        return x / 3;
    }

    /// @custom:requires x > 0
    /// @custom:expect refuted
    function _second(uint256 x) private pure returns (uint256) {
        return x / 3;
    }
}

/// The clause is false only on a turn that no unrolling reaches.
contract CalledInALoop {
    uint256 seen;

    function run(uint256 n) external {
        for (uint256 i; i < n; i++) _note(1000 - i, i & n);
    }

    /// @custom:ensures result <= room
    /// @custom:expect bounded
    function _note(uint256 room, uint256 mask) private returns (uint256) {
        if (mask > 0) seen = room;
        return 5;
    }
}

library Linked {
    /// @custom:guard x > 0
    /// @custom:expect unknown
    function same(uint256 x) public pure returns (uint256) {
        return x;
    }
}

abstract contract Base {
    uint256 first;

    /// @custom:guard x > 0
    /// @custom:expect unknown
    constructor(uint256 x) {
        /// @custom:invariant first == i && i <= x
        /// @custom:expect proved
        for (uint256 i; i < x; i++) first++;
    }
}

contract Elsewhere is Base {
    constructor(uint256 a, uint256 b) Base(a & b) {}

    function same(uint256 x) external pure returns (uint256) {
        return Linked.same(x);
    }
}
