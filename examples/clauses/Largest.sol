// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

contract Largest {
    /// @custom:ensures forall (uint256 k) k < xs.length ==> xs[k] <= best
    function largest(uint256[] calldata xs) external pure returns (uint256 best) {
        /// @custom:invariant i <= xs.length
        /// @custom:invariant forall (uint256 k) k < i ==> xs[k] <= best
        for (uint256 i = 0; i < xs.length; i++) {
            if (xs[i] > best) best = xs[i];
        }
    }
}
