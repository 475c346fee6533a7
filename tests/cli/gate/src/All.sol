// One contract of each kind that a certificate treats differently.
pragma solidity ^0.8.24;

library Half {
    function of_(uint256 a) external pure returns (uint256) {
        return a / 2;
    }
}

contract Plain {
    uint8 public level;

    function raise() external {
        if (level < 9) level++;
        assert(level != 0);
    }
}

contract Linked {
    uint256 public immutable base;

    constructor(uint256 chosen) {
        base = chosen;
    }

    function half() external view returns (uint256) {
        return Half.of_(base);
    }
}

/// @custom:invariant ready || size == 0
contract Cloned {
    bool public ready;
    uint8 public size;

    function initialize(uint8 chosen) external {
        require(!ready);
        ready = true;
        size = chosen;
    }
}
