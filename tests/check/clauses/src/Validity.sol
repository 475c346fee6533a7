// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

enum Phase {
    Open,
    Held,
    Closed
}

struct Job {
    Phase phase;
    bool urgent;
    uint64 due;
}

/// The decoder's refusal of an enum that is out of range is one of malformed calldata.
contract EnumArguments {
    /// @custom:ensures-err phase == Phase.Closed
    /// @custom:expect proved
    /// @custom:ensures-err false
    /// @custom:expect refuted
    function one(Phase phase) external pure {
        require(phase != Phase.Closed);
    }

    /// @custom:ensures-err job.phase == Phase.Closed
    /// @custom:expect proved
    function member(Job calldata job) external pure {
        require(job.phase != Phase.Closed);
    }

    /// @custom:ensures-err phases.length == 0
    /// @custom:expect proved
    function item(Phase[] calldata phases) external pure returns (Phase) {
        return phases[0];
    }

    /// @custom:ensures-err false
    /// @custom:expect refuted
    function cast(uint8 raw) external pure returns (Phase) {
        return Phase(raw);
    }
}

contract StoredValues {
    Job[] jobs;
    mapping(uint256 => Job) byId;
    mapping(address => mapping(uint256 => Phase)) phases;

    function add(bool urgent) external {
        jobs.push(Job(Phase.Open, urgent, 1));
        byId[jobs.length].urgent = urgent;
    }

    /// @custom:ensures-err i >= jobs.length || jobs[i].phase == Phase.Closed
    /// @custom:expect proved
    function close(uint256 i) external {
        require(jobs[i].phase != Phase.Closed);
        jobs[i].phase = Phase.Closed;
    }

    /// @custom:ensures-err phases[msg.sender][id] == Phase.Closed
    /// @custom:expect proved
    function mark(uint256 id) external {
        require(phases[msg.sender][id] != Phase.Closed);
        phases[msg.sender][id] = Phase.Closed;
    }

    /// @custom:modifies byId[id].due
    /// @custom:expect proved
    function copy(uint256 id) external {
        Job memory job = byId[id];
        job.due = 5;
        byId[id] = job;
    }
}

contract StoredText {
    string text;

    /// @custom:ensures-err false
    /// @custom:expect proved
    function size() external view returns (uint256) {
        return bytes(text).length;
    }

    function set(string calldata next) external {
        text = next;
    }
}

/// Validity is proved, and never taken for granted.
contract Scribbled {
    mapping(uint256 => Phase) phases;

    function scribble(uint256 id, uint256 word) external {
        assembly {
            mstore(0, id)
            mstore(32, phases.slot)
            sstore(keccak256(0, 64), word)
        }
    }

    /// @custom:ensures-err false
    /// @custom:expect refuted
    function read(uint256 id) external view returns (Phase) {
        return phases[id];
    }
}

/// @custom:invariant forall (address a) limit[a] <= 100
/// @custom:expect proved
contract Unsatisfiable {
    mapping(address => uint256) limit;

    /// @custom:requires forall (uint256 k) k < x
    /// @custom:ensures result == 0
    /// @custom:expect vacuous
    function beyondAll(uint256 x) external pure returns (uint256) {
        return 0;
    }

    /// @custom:requires forall (address a) limit[a] > 100
    /// @custom:ensures result == 0
    /// @custom:expect vacuous
    function againstInvariant() external pure returns (uint256) {
        return 0;
    }
}

contract SignedWords {
    /// @custom:ensures result == a % b
    /// @custom:expect proved
    function remainder(int128 a, int128 b) external pure returns (int128) {
        return a % b;
    }

    /// @custom:ensures result == price * size / 1000
    /// @custom:expect proved
    function scaled(int128 price, int64 size) external pure returns (int256) {
        return int256(price) * size / 1000;
    }

    /// @custom:ensures result == a * b
    /// @custom:expect proved
    function product(int256 a, int256 b) external pure returns (int256) {
        return a * b;
    }

    /// @custom:ensures result == a * b
    /// @custom:expect refuted
    function wrappedProduct(int256 a, int256 b) external pure returns (int256) {
        unchecked {
            return a * b;
        }
    }

    /// @custom:ensures result == a / b
    /// @custom:expect refuted
    function wrappedQuotient(int256 a, int256 b) external pure returns (int256) {
        unchecked {
            return a / b;
        }
    }
}
