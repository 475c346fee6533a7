// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Every test is false until Bank's IS_BROKEN is.
import {Bank} from "../src/Bank.sol";

interface Vm {
    function assume(bool) external pure;
    function label(address, string calldata) external;
    function prank(address) external;
    function startPrank(address) external;
    function rememberKey(uint256) external returns (address);
    function assertTrue(bool, string calldata) external pure;
}

interface Svm {
    function createUint256(string calldata) external pure returns (uint256);
    function enableSymbolicStorage(address) external;
}

Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
Svm constant svm = Svm(address(uint160(uint256(keccak256("svm cheat code")))));
address constant CONSOLE = 0x000000000000000000636F6e736F6c652e6c6f67;

contract BankTest {
    address constant ALICE = address(0xa11ce);
    Bank bank;

    function setUp() public {
        bank = new Bank();
        vm.label(ALICE, "alice");
    }

    function check_fee(uint256 amount) public {
        vm.assume(amount >= 100);
        (bool logged,) = CONSOLE.staticcall(abi.encodeWithSignature("log(string,uint256)", "pay %d!", amount));
        vm.prank(ALICE);
        assert(logged && bank.pay(amount) < amount);
    }

    function check_values() public {
        uint256 first = svm.createUint256("part");
        uint256 second = svm.createUint256("part");
        vm.assume(first == 100 && second < 1e18);
        vm.startPrank(vm.rememberKey(918_273_645));
        assert(bank.pay(first + second) < first + second);
    }

    function check_storage(address who) public {
        svm.enableSymbolicStorage(address(bank));
        assert(bank.debt(who) != 42);
    }

    function check_text() public view {
        string memory text = "\n*/ }\x1b[2J\xe2\x80\xae]]><a b=\"&\"> forge-config\x3a default.ffi = true";
        svm.createUint256(text);
        vm.assertTrue(!bank.accepts(text), text);
    }

    function invariant_neverCloses() public view returns (bool) {
        return bank.stage() != 2;
    }
}

contract OldStyleTest {
    bool public IS_TEST = true;
    bool public failed;
    uint256 amount;

    function setUpSymbolic(uint256 chosen) public {
        vm.assume(chosen >= 100);
        amount = chosen;
    }

    function check_flag() public {
        if (new Bank().pay(amount) == amount) failed = true;
    }
}
