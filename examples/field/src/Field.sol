// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// Arithmetic modulo a number that the caller chooses.
library Field {
    /// Scales two values by one factor and adds them, with one multiplication in place of two.
    function scaledSum(uint256 a, uint256 b, uint256 factor, uint256 modulus)
        internal
        pure
        returns (uint256)
    {
        return mulmod(addmod(a, b, modulus), factor, modulus);
    }
}
