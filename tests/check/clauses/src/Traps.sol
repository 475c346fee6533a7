// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// One function takes the lock and another opens it.
contract Unlockable {
    bool locked;
    uint256 level;

    /// @custom:ensures level == old(level)
    /// @custom:expect refuted
    function run() external {
        require(!locked);
        locked = true;
        (bool ok,) = msg.sender.call("");
        require(ok);
        locked = false;
    }

    function unlock() external {
        locked = false;
    }

    function raise() external {
        require(!locked);
        level += 1;
    }
}

/// A stipend is enough to write transient storage.
contract TransientStipend {
    uint256 transient note;

    /// @custom:ensures note == old(note)
    /// @custom:expect refuted
    function pay() external {
        payable(msg.sender).transfer(0);
    }

    function scribble() external {
        note = 7;
    }
}

/// @custom:invariant a == b
/// @custom:expect proved
contract StaticLapse {
    uint256 a;
    uint256 b;

    function step(address feed) external {
        a += 1;
        (bool ok,) = feed.staticcall("");
        require(ok);
        b += 1;
    }

    function check() external view {
        assert(a == b); // @custom:expect refuted
    }
}

/// @custom:invariant sum(held) <= cap
/// @custom:expect refuted
contract SumWraps {
    uint256 cap = type(uint256).max;
    mapping(address => uint256) held;

    function set(uint256 amount) external {
        held[msg.sender] = amount;
    }
}

/// The search does not look for the slot of an entry.
/// @custom:invariant sum(held) == total
/// @custom:expect unknown; not inductive
contract RawWrite {
    mapping(address => uint256) held;
    uint256 total;

    function poke(uint256 slot) external {
        require(slot > 1);
        assembly {
            sstore(slot, 1)
        }
    }
}

contract IgnoredFailure {
    /// @custom:ensures address(this).balance <= old(address(this).balance) - 1
    /// @custom:expect refuted
    function pay(address payable to) external returns (bool) {
        require(address(this).balance > 0);
        return to.send(1);
    }
}

contract Quantifiers {
    mapping(uint256 => uint256) marks;

    /// @custom:requires !(forall (uint256 k) marks[k] == 0)
    /// @custom:ensures marks[0] != 0
    /// @custom:expect refuted
    function some() external view {}

    /// @custom:requires forall (uint256 k) marks[k] < 9
    /// @custom:ensures result < 9
    /// @custom:expect proved
    /// @custom:ensures result < 8
    /// @custom:expect refuted
    function get(uint256 k) external view returns (uint256) {
        return marks[k];
    }

    /// @custom:ensures forall (uint256 k) 1 / k <= 1
    /// @custom:expect refuted
    /// @custom:ensures forall (uint256 k) marks[k + 1] >= 0
    /// @custom:expect refuted
    function set(uint256 k, uint256 mark) external {
        marks[k] = mark;
    }
}

contract Surplus {
    uint256 level;

    /// @custom:ensures level == 0
    /// @custom:expect refuted
    function odd() external {
        level = msg.data.length > 4 ? 1 : 0;
    }

    /// @custom:guard tx.origin == msg.sender
    /// @custom:expect refuted
    /// @custom:guard msg.sender.code.length == 0
    /// @custom:expect refuted
    function any() external {}
}

/// @custom:invariant address(this).balance >= owed
/// @custom:expect refuted
contract Doomed {
    uint256 owed;

    function fund() external payable {
        owed += msg.value;
    }

    function close() external {
        selfdestruct(payable(msg.sender));
    }
}

/// @custom:invariant false
/// @custom:expect vacuous; constructor always reverts
contract Stillborn {
    constructor(uint256 x) {
        require(x < x);
    }
}

/// @custom:invariant total <= 3
/// @custom:expect refuted
contract Batch {
    uint256 total;

    function pay(address[] calldata to) external {
        require(total == 0);
        for (uint256 i = 0; i < to.length; i++) {
            total += 2;
            payable(to[i]).transfer(0);
        }
    }
}

contract Signed {
    address signer;
    mapping(bytes32 => bool) used;

    constructor(address signer_) {
        signer = signer_;
    }

    /// @custom:guard !used[digest]
    /// @custom:expect refuted
    function redeem(bytes32 digest, uint8 v, bytes32 r, bytes32 s) external {
        require(signer != address(0) && ecrecover(digest, v, r, s) == signer);
        used[digest] = true;
    }
}

/// The calls that are not followed have any arguments, and so an `assume` does not rule them out.
contract Unfollowed {
    event Note();

    /// @custom:assume names.length > 0
    /// @custom:ensures result < 40
    /// @custom:expect bounded; items of
    /// @custom:ensures result != 3
    /// @custom:expect refuted
    function count(string[] calldata names) external pure returns (uint256) {
        return names.length;
    }

    /// @custom:assume flags > 0
    /// @custom:ensures !result
    /// @custom:expect unknown; too many paths
    function note(uint256 flags) external returns (bool) {
        for (uint256 i; i < 1000; ++i) emit Note();
        pick(flags); pick(flags >> 3); pick(flags >> 6); pick(flags >> 9);
        return flags & 0xfff == 0x555;
    }

    function pick(uint256 flags) private {
        if (flags & 1 != 0) emit Note();
        if (flags & 2 != 0) emit Note();
        if (flags & 4 != 0) emit Note();
    }
}

/// Its key is a larger nest of hashes than is taken apart.
/// @custom:invariant forall (bytes32 key) marks[key] == 0
/// @custom:expect refuted
contract DeepKey {
    mapping(bytes32 => uint256) marks;

    function mark(bytes32 key) external {
        for (uint256 i; i < 12; ++i) key = keccak256(abi.encode(key, key));
        marks[key] = 1;
    }
}

/// Only a long array breaks it.
/// @custom:invariant !isFull
/// @custom:expect bounded
contract LateItem {
    bool isFull;

    function fill(bytes[] calldata items) external {
        for (uint256 i; i < items.length; ++i) {
            if (i == 300) isFull = true;
        }
    }
}
