// SPDX-License-Identifier: MIT
pragma solidity ^0.8.0;

interface Vm {
    function assume(bool) external pure;
    function prank(address) external;
    function etch(address, bytes calldata) external;
    function snapshotState() external returns (uint256);
}

interface Store {
    function get(uint256 slot) external view returns (uint256);
}

/// The chain has a contract at STORE that returns any of its slots, of which 7 holds 42.
contract ForkedTest {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    Store constant STORE = Store(0x5FbDB2315678afecb367f032d93F642f64180aa3);
    address constant RICH = 0x70997970C51812dc3A010C7d01b50e0d17dc79C8;
    mapping(uint256 => uint256) own;

    function check_proved_state(uint256 key) external view {
        assert(STORE.get(7) == 42 && STORE.get(8) == 0 && own[key] == 0);
        assert(RICH.balance == 10_000 ether && address(STORE).code.length > 0);
        assert(address(STORE).codehash == keccak256(address(STORE).code));
        assert(block.number == 2 && block.chainid == 31337 && block.timestamp > 1e9);
        assert(blockhash(1) != keccak256("1") && blockhash(1) != 0);
    }

    function check_proved_pinnedSlot(uint256 slot) external view {
        vm.assume(slot > 6 && slot < 8);
        assert(STORE.get(slot) == 42);
    }

    function check_proved_anySlotIsSteady(uint256 slot) external view {
        assert(STORE.get(slot) == STORE.get(slot));
    }

    function check_proved_payment(address payable to, uint64 amount) external {
        vm.assume(to.code.length == 0 && uint160(address(to)) > 1000 && to != RICH);
        uint256 before = to.balance;
        vm.prank(RICH);
        to.transfer(amount);
        assert(to.balance == before + amount);
    }

    function check_proved_etchedAway() external {
        vm.etch(address(STORE), "");
        assert(address(STORE).code.length == 0);
    }

    function check_refuted_value(uint256 value) external view {
        assert(STORE.get(7) != value);
    }

    function check_false_anySlotIsZero(uint256 slot) external view {
        assert(STORE.get(slot) == 0);
    }

    function check_false_anyBalanceIsZero(address whom) external view {
        vm.assume(whom != address(this) && whom != msg.sender);
        assert(whom.balance == 0);
    }

    function check_false_nobodyAnswers(address whom) external view {
        vm.assume(whom != address(this) && uint160(whom) > 1000);
        (, bytes memory answer) = whom.staticcall(abi.encodeCall(Store.get, (7)));
        assert(answer.length == 0);
    }

    function check_false_noCode(address whom) external view {
        vm.assume(uint160(whom) >> 152 == 0x5F);
        assert(whom.code.length == 0);
    }

    function check_unknown_snapshot() external {
        vm.snapshotState();
    }
}
