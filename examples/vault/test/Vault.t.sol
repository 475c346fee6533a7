// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Vault} from "../src/Vault.sol";

/// The cheatcodes used here, so that the example needs no forge-std.
interface Vm {
    function assume(bool condition) external pure;
    function deal(address account, uint256 balance) external;
    function label(address account, string calldata name) external;
    function prank(address sender) external;
}

/// Each argument of a test stands for every value of its type.
contract VaultTest {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    address constant ALICE = address(0xA11CE);
    address constant BOB = address(0xB0B00);

    Vault vault;

    function setUp() public {
        vault = new Vault();
        vm.label(ALICE, "alice");
    }

    function check_roundTrip(uint96 amount) public {
        deposit(ALICE, amount);
        vm.prank(ALICE);
        vault.withdraw(amount);
        assert(ALICE.balance == amount);
        assert(vault.sharesOf(ALICE) == 0);
    }

    function check_everyShareIsBacked(uint96 first, uint96 second, uint256 taken) public {
        deposit(ALICE, first);
        deposit(BOB, second);
        vm.prank(BOB);
        vault.withdraw(taken);
        assert(taken <= second);
        assert(address(vault).balance == vault.totalShares());
    }

    function check_transferMakesNoShares(address to, uint96 held, uint256 sent) public {
        deposit(ALICE, held);
        vm.prank(ALICE);
        vault.transfer(to, sent);
        uint256 elsewhere = to == ALICE ? 0 : vault.sharesOf(to);
        assert(vault.sharesOf(ALICE) + elsewhere == held);
    }

    function check_onlyGuardianPauses(address caller) public {
        vm.assume(caller != vault.guardian());
        vm.prank(caller);
        try vault.setPaused(true) {} catch {}
        assert(!vault.paused());
    }

    function check_pauseNeverLocksFunds(uint96 amount) public {
        deposit(ALICE, amount);
        vault.setPaused(true);
        vm.prank(ALICE);
        (bool withdrew,) = address(vault).call(abi.encodeCall(Vault.withdraw, (amount)));
        assert(withdrew);
    }

    function deposit(address owner, uint256 amount) internal {
        vm.deal(owner, amount);
        vm.prank(owner);
        vault.deposit{value: amount}();
    }
}
