// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Max {
    function max(uint256 a, uint256 b) external pure returns (uint256 larger) {
        assembly {
            larger := xor(a, mul(xor(a, b), gt(b, a)))
        }
    }
}
