// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Field} from "../src/Field.sol";

contract FieldTest {
    /// Z3 leaves this unknown. Its proof is in ../proofs, and `assay prove --lean` checks it.
    function check_scaledSum(uint256 a, uint256 b, uint256 factor, uint256 modulus) public pure {
        uint256 plain = addmod(mulmod(a, factor, modulus), mulmod(b, factor, modulus), modulus);
        assert(Field.scaledSum(a, b, factor, modulus) == plain);
    }
}
