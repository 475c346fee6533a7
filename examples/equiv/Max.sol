// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Plain {
    function max(uint256 a, uint256 b) external pure returns (uint256) {
        return a > b ? a : b;
    }
}

contract Branchless {
    function max(uint256 a, uint256 b) external pure returns (uint256 larger) {
        assembly {
            larger := xor(a, mul(xor(a, b), gt(b, a)))
        }
    }
}

/// Compares the two as signed numbers, by mistake.
contract Signed {
    function max(uint256 a, uint256 b) external pure returns (uint256 larger) {
        assembly {
            larger := xor(a, mul(xor(a, b), sgt(b, a)))
        }
    }
}
