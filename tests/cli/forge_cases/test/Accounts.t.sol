// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Forge and assay must both fail the tests whose names end in "_fails", and pass the others.
import "./World.sol";

address constant ALICE = address(0xa11ce);

contract Witness {
    uint256 public value = 7;

    function who() external view returns (address, address, address) {
        return (msg.sender, tx.origin, address(this));
    }

    function create() external {
        new Unborn();
    }

    function prankInside(Vm vm) external {
        vm.prank(ALICE);
    }
}

contract Journal is World {
    function dealAndRevert(uint256 amount, uint256 payment) public {
        vm.deal(ALICE, amount);
        payable(ALICE).transfer(payment);
        revert();
    }

    function nest(uint256 amount) external {
        try this.dealAndRevert(amount, 0) {} catch {}
        vm.deal(address(1000), 5);
        revert();
    }

    function test_dealOutlastsItsFrame(uint64 amount) public {
        try this.dealAndRevert(amount, 3) {} catch {}
        assert(ALICE.balance == amount);
    }

    function test_dealIsUndone_fails() public {
        try this.dealAndRevert(5, 0) {} catch {}
        assert(ALICE.balance == 0);
    }

    function test_dealOutlastsTwoFramesAndAnExpectation(uint64 amount) public {
        vm.deal(ALICE, 9);
        vm.expectRevert();
        this.nest(amount);
        assert(ALICE.balance == amount && address(1000).balance == 5);
    }
}

contract Misuse is World {
    function test_anyKey_fails(uint8 key) public pure {
        vm.addr(key);
    }

    function test_hashedKey(uint256 name) public pure {
        vm.addr(uint256(keccak256(abi.encode(name))));
    }

    function test_lowerNonce_fails() public {
        vm.setNonce(ALICE, 5);
        vm.setNonce(ALICE, 4);
    }

    function test_etchPrecompile_fails() public {
        vm.etch(address(1), hex"00");
    }

    function test_replaceUnusedPrank_fails() public {
        vm.startPrank(ALICE);
        vm.startPrank(address(1000));
    }

    function test_replaceUsedPrank() public {
        vm.startPrank(ALICE);
        box.set(1);
        vm.startPrank(address(1000));
    }

    function test_prankWithinPrank_fails() public {
        Witness witness = new Witness();
        vm.startPrank(address(1000));
        witness.prankInside(vm);
    }

    function test_prankDuringBroadcast_fails() public {
        vm.startBroadcast();
        vm.prank(ALICE);
    }

    function test_stopNoBroadcast_fails() public {
        vm.stopBroadcast();
    }

    /// forge-config: default.allow_internal_expect_revert = true
    function test_internalRevert() public {
        vm.expectRevert(bytes("mine"));
        revert("mine");
    }

    /// forge-config: default.allow_internal_expect_revert = true
    function test_otherInternalRevert_fails() public {
        vm.expectRevert(bytes("yours"));
        revert("mine");
    }

    /// forge-config: default.allow_internal_expect_revert = true
    function test_revertOfCheatcode() public {
        vm.expectRevert();
        vm.addr(0);
    }

    function test_creatorIsBlamed() public {
        Witness witness = new Witness();
        vm.expectRevert(address(witness));
        witness.create();
    }

    function test_assumedSuccess(uint8 x) public {
        vm.skip(false);
        vm.assumeNoRevert();
        box.set(x % 20);
        assert(box.value() != 13);
    }

    function test_onlyOneAssumedSuccess_fails(uint8 x) public {
        vm.assumeNoRevert();
        box.set(1);
        box.set(x);
    }
}

contract Senders is World {
    Witness witness = new Witness();

    function test_broadcast() public {
        address sender = vm.addr(5);
        vm.startBroadcast(5);
        (uint8 mode, address read,) = vm.readCallers();
        (address caller, address origin,) = witness.who();
        box.set(1);
        Box made = new Box();
        vm.stopBroadcast();
        assert(mode == 2 && read == sender && caller == sender && origin == sender);
        assert(address(made) == vm.computeCreateAddress(sender, 1) && vm.getNonce(sender) == 2);
        (caller, origin,) = witness.who();
        assert(caller == address(this) && origin == tx.origin);
    }

    function test_broadcastThatRevertsTakesANonce() public {
        vm.broadcast(ALICE);
        try box.set(13) {} catch {}
        box.set(1);
        assert(vm.getNonce(ALICE) == 1);
        vm.resetNonce(ALICE);
        assert(vm.getNonce(ALICE) == 0);
    }

    function test_delegatedPrank() public {
        vm.prank(address(box), true);
        (, bytes memory output) = address(witness).delegatecall(abi.encodeCall(Witness.who, ()));
        (address caller,, address self) = abi.decode(output, (address, address, address));
        assert(caller == address(box) && self == address(box));
    }

    function test_create2Address(bytes32 salt) public {
        bytes32 hash = keccak256(type(Box).creationCode);
        assert(vm.computeCreate2Address(salt, hash, address(this)) == address(new Box{salt: salt}()));
    }

    function test_compactSignature(bytes32 digest) public pure {
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(5, digest);
        (bytes32 first, bytes32 second) = vm.signCompact(5, digest);
        assert(first == r && second == s | bytes32(uint256(v - 27) << 255));
    }
}

contract Slots is World {
    uint256 own;

    function test_recorded(uint8 x) public {
        vm.record();
        own = x;
        box.set(x % 10);
        box.value();
        vm.stopRecord();
        box.value();
        (bytes32[] memory reads, bytes32[] memory writes) = vm.accesses(address(box));
        assert(reads.length == 2 && writes.length == 1 && reads[1] == 0);
        (, writes) = vm.accesses(address(this));
        assert(writes.length == 1 && vm.load(address(this), writes[0]) == bytes32(uint256(x)));
    }

    function test_ownSlotIsMissed_fails(uint8 x) public {
        // The loop makes the code hot, so that recording begins in a decoded block.
        for (uint256 i; i < 2000; ++i) own = i;
        vm.record();
        own = x;
        (, bytes32[] memory writes) = vm.accesses(address(this));
        assert(writes.length != 1);
    }

    function test_mocksInTurn(uint256 x) public {
        bytes[] memory outputs = new bytes[](2);
        (outputs[0], outputs[1]) = (abi.encode(x), abi.encode(2));
        vm.mockCalls(address(box), abi.encodeCall(box.value, ()), outputs);
        assert(box.value() == x && box.value() == 2 && box.value() == 2);
    }

    function test_standInKeepsStorage() public {
        box.set(3);
        vm.mockFunction(address(box), address(new Witness()), abi.encodePacked(Witness.who.selector));
        (,, address self) = Witness(address(box)).who();
        assert(self == address(box) && box.value() == 3);
    }

    function test_strings() public pure {
        string[] memory parts = vm.split("a,,-12,", ",");
        assert(parts.length == 4 && vm.parseInt(parts[2]) == -12);
        vm.assertEq(vm.toUppercase(vm.replace(vm.trim(" a-b-\n"), "-", "+=")), "A+=B+=");
        assert(vm.indexOf("abc", "c") == 2 && vm.indexOf("abc", "d") == type(uint256).max);
    }
}
