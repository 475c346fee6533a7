// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// The cheatcodes used here, so that the example needs no forge-std.
interface Vm {
    function assume(bool condition) external pure;
    function readFile(string calldata path) external view returns (string memory);
}

/// One test for each verdict.
contract VerdictsTest {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));

    mapping(uint256 => bool) claimed;

    function check_feeNeverExceedsAmount(uint256 amount, uint256 basisPoints) public pure {
        vm.assume(basisPoints <= 10_000);
        assert(amount * basisPoints / 10_000 <= amount);
    }

    function check_halvesAddUp(uint256 amount) public pure {
        assert(amount / 2 + amount / 2 == amount);
    }

    function check_claimsEveryId(uint256 count) public {
        for (uint256 id = 0; id < count; id++) claimed[id] = true;
        assert(count == 0 || claimed[0]);
    }

    function check_impossibleAssumptions(uint256 amount) public pure {
        vm.assume(amount > 100);
        vm.assume(amount < 10);
        assert(false);
    }

    function check_readsAFile() public view {
        assert(bytes(vm.readFile("rates.csv")).length > 0);
    }
}
