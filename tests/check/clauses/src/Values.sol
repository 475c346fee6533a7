// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

contract Numbers {
    /// @custom:ensures result == a / b
    /// @custom:expect refuted
    /// @custom:ensures b == 0 || result == a / b
    /// @custom:expect proved
    function quotient(uint256 a, uint256 b) external pure returns (uint256) {
        return b == 0 ? 0 : a / b;
    }

    /// @custom:ensures result == (a + b) / 2
    /// @custom:expect proved
    function mean(uint256 a, uint256 b) external pure returns (uint256) {
        return a < b ? a + (b - a) / 2 : b + (a - b) / 2;
    }

    /// @custom:ensures result == a * b
    /// @custom:expect refuted
    /// @custom:ensures result == a * b % 2 ** 256
    /// @custom:expect proved
    function wrapped(uint256 a, uint256 b) external pure returns (uint256) {
        unchecked {
            return a * b;
        }
    }

    /// @custom:ensures b == 2 && a == -3 ==> result == a / b && result == -1
    /// @custom:expect proved
    /// @custom:ensures result * b <= a
    /// @custom:expect refuted
    function signed(int32 a, int32 b) external pure returns (int32) {
        return a / b;
    }

    /// @custom:ensures result == a - b
    /// @custom:expect proved
    /// @custom:ensures-err a - b > type(int256).max || a - b < type(int256).min
    /// @custom:expect proved
    function minus(int256 a, int256 b) external pure returns (int256) {
        return a - b;
    }

    /// @custom:ensures fee + rest == amount && fee == amount * bps / 10000
    /// @custom:expect proved
    /// @custom:ensures-err bps > 10000
    /// @custom:expect refuted
    function split(uint256 amount, uint16 bps) external pure returns (uint256 fee, uint256 rest) {
        require(bps <= 10000);
        fee = amount * bps / 10000;
        rest = amount - fee;
    }

    /// @custom:ensures result == xs[i]
    /// @custom:expect refuted
    /// @custom:ensures i < xs.length ==> result == xs[i]
    /// @custom:expect proved
    function pick(uint256[] calldata xs, uint256 i) external pure returns (uint256) {
        return i < xs.length ? xs[i] : 0;
    }
}

/// @custom:invariant forall (uint256 i) i + 1 < marks.length ==> marks[i] < marks[i + 1]
/// @custom:expect proved
/// @custom:invariant forall (uint256 i) i < items.length ==> items[i].price > 0
/// @custom:expect refuted
contract Lists {
    struct Item {
        uint128 price;
        address seller;
    }

    uint256[] marks;
    Item[] items;

    /// @custom:modifies marks
    /// @custom:expect proved
    function mark(uint256 next) external {
        require(marks.length == 0 || marks[marks.length - 1] < next);
        marks.push(next);
    }

    /// @custom:ensures items[result].seller == msg.sender && items[result].price == item.price
    /// @custom:expect proved
    /// @custom:ensures forall (uint256 i) i < old(items.length) ==> items[i].price == old(items[i].price)
    /// @custom:expect proved
    function list(Item calldata item) external returns (uint256) {
        require(item.price > 0);
        items.push(Item(item.price, msg.sender));
        return items.length - 1;
    }

    /// @custom:modifies items[id].price
    /// @custom:expect proved
    function halve(uint256 id) external {
        items[id].price /= 2;
    }
}

/// @custom:invariant forall (address a) sum(stakes[a]) == staked[a]
/// @custom:expect proved
contract Sums {
    mapping(address => mapping(uint256 => uint256)) stakes;
    mapping(address => uint256) staked;
    uint16[40] rates;
    mapping(string => uint256) pools;

    function name(string calldata label, uint256 pool) external {
        pools[label] = pool;
    }

    function setRate(uint256 pool, uint16 rate) external {
        rates[pool] = rate;
    }

    function stake(uint256 pool, uint256 amount) external {
        stakes[msg.sender][pool] += amount;
        staked[msg.sender] += amount;
    }
}

/// @custom:invariant forall (address a) grants[a].claimed <= grants[a].total
/// @custom:expect proved
contract Vesting {
    struct Grant {
        uint96 total;
        uint96 claimed;
        uint32 length;
    }

    mapping(address => Grant) grants;

    function grant(address to, uint96 total, uint32 length) external {
        grants[to] = Grant(total, 0, length);
    }

    function claim(uint256 elapsed) external {
        Grant storage mine = grants[msg.sender];
        require(elapsed < mine.length);
        mine.claimed = uint96(mine.total * elapsed / mine.length);
    }
}

contract Powers {
    /// @custom:requires n < 256
    /// @custom:ensures result == 2 ** n
    /// @custom:expect proved
    function bit(uint256 n) external pure returns (uint256) {
        return 1 << n;
    }

    /// @custom:ensures n < 256 ==> result == 2 ** n
    /// @custom:expect proved
    /// @custom:ensures n <= 256 ==> result == 2 ** n
    /// @custom:expect refuted
    /// @custom:ensures result == (n > 255 ? 0 : 2 ** n)
    /// @custom:expect proved
    function anyBit(uint256 n) external pure returns (uint256) {
        return 1 << n;
    }

    /// @custom:ensures count <= 72
    /// @custom:expect proved
    /// @custom:ensures count < 72
    /// @custom:expect refuted
    function width(uint72 x) external pure returns (uint256 count) {
        for (; x != 0; x >>= 1) ++count;
    }
}

/// @custom:invariant sum(credit) == total
/// @custom:expect proved
contract Tagged {
    mapping(address => uint256) credit;
    uint256 total;

    event Tag(string tag);

    function add(string[] calldata tags) external {
        for (uint256 i; i < tags.length; ++i) emit Tag(tags[i]);
        credit[msg.sender] += tags.length;
        total += tags.length;
    }
}
