// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Forge and assay must both fail the tests whose names end in "_fails", and pass the others.
import "./World.sol";

contract Reverts is World {
    function test_plainRevert_fails(uint8 x) public {
        box.set(x);
    }

    function test_expectedAndUndone(uint256 x) public {
        vm.assume(x > 100);
        vm.expectRevert(abi.encodeWithSelector(Box.TooLarge.selector, x));
        box.set(x);
        assert(box.value() == 0);
    }

    function test_reason() public {
        vm.expectRevert(bytes("unlucky"));
        box.set(13);
    }

    function test_otherReason_fails() public {
        vm.expectRevert(bytes("unluck"));
        box.set(13);
    }

    function test_noRevert_fails(bool small) public {
        vm.expectRevert();
        box.set(small ? 1 : 200);
    }

    function test_noCall_fails() public {
        vm.expectRevert();
    }

    function test_ownRevert_fails() public {
        vm.expectRevert();
        revert("mine");
    }

    function test_selectorIsNotAll_fails() public {
        vm.expectRevert(Box.TooLarge.selector);
        box.set(200);
    }

    function test_partial() public {
        vm.expectPartialRevert(Box.TooLarge.selector);
        box.set(200);
    }

    function test_reverter() public {
        vm.expectRevert(Box.Empty.selector, address(other));
        box.relay(other);
    }

    function test_otherReverter_fails() public {
        vm.expectRevert(Box.Empty.selector, address(box));
        box.relay(other);
    }

    function test_twice() public {
        vm.expectRevert(bytes("unlucky"), uint64(2));
        box.set(13);
        other.set(13);
        box.set(1);
    }

    function test_creation() public {
        vm.expectRevert(bytes("no"));
        new Unborn();
    }
}

contract Logs is World {
    function test_expected(uint8 x) public {
        vm.expectEmit(address(box));
        emit Box.Set(address(this), x % 10);
        box.set(x % 10);
    }

    function test_otherData_fails(uint8 x) public {
        vm.expectEmit();
        emit Box.Set(address(this), 3);
        box.set(x % 10);
    }

    function test_uncheckedParts() public {
        vm.expectEmit(false, true, true, false);
        emit Box.Set(address(1), 3);
        box.set(4);
    }

    function test_otherEmitter_fails() public {
        vm.expectEmit(address(other));
        emit Box.Other();
        box.set(4);
    }

    function test_inOrder() public {
        vm.expectEmit();
        emit Box.Other();
        vm.expectEmit();
        emit Box.Set(address(this), 4);
        box.set(box.value() + 4);
    }

    function test_outOfOrder_fails() public {
        vm.expectEmit();
        emit Box.Set(address(this), 4);
        vm.expectEmit();
        emit Box.Other();
        box.set(4);
    }

    function test_laterCall_fails() public {
        vm.expectEmit();
        emit Box.Set(address(this), 4);
        box.set(3);
        box.set(4);
    }

    function test_noCall_fails() public {
        vm.expectEmit();
        emit Box.Other();
    }

    function test_recorded(uint8 x) public {
        vm.recordLogs();
        box.set(x % 10);
        Vm.Log[] memory logs = vm.getRecordedLogs();
        assert(logs.length == 2 && logs[1].emitter == address(box));
        assert(logs[1].topics[0] == Box.Set.selector && logs[0].data.length == 0);
        assert(abi.decode(logs[1].data, (uint256)) == x % 10);
        assert(vm.getRecordedLogs().length == 0);
    }
}

contract Calls is World {
    bytes setAny = abi.encodePacked(Box.set.selector);

    function test_expected(uint8 x) public {
        vm.expectCall(address(box), abi.encodeCall(Box.set, x % 10));
        box.set(x % 10);
    }

    function test_otherArgument_fails(uint8 x) public {
        vm.expectCall(address(box), abi.encodeCall(Box.set, 3));
        box.set(x % 10);
    }

    function test_expectedTwice_fails() public {
        vm.expectCall(address(box), setAny);
        vm.expectCall(address(box), setAny);
        box.set(1);
    }

    function test_tooMany_fails() public {
        vm.expectCall(address(box), setAny, 1);
        box.set(1);
        box.set(2);
    }

    function test_never() public {
        vm.expectCall(address(box), setAny, 0);
        other.set(1);
    }

    function test_otherValue_fails() public {
        vm.expectCall(address(box), 5, setAny);
        box.set{value: 4}(1);
    }

    function test_longestMockWins(uint256 x) public {
        vm.mockCall(address(box), abi.encodeCall(Box.set, 7), abi.encode(70));
        vm.mockCall(address(box), setAny, abi.encode(1));
        assert(box.set(x) == (x == 7 ? 70 : 1));
        assert(box.value() == 0);
        vm.clearMockedCalls();
        assert(box.set(7) == 7);
    }

    function test_mockWithoutCode(uint256 x) public {
        vm.mockCall(address(0xabc), abi.encodeWithSignature("value()"), abi.encode(x));
        assert(Box(address(0xabc)).value() == x);
    }

    function test_mockByValue() public {
        vm.mockCall(address(box), 5, setAny, abi.encode(50));
        assert(box.set{value: 5}(1) == 50);
        assert(box.set{value: 6}(1) == 1);
    }

    function test_mockMovesEther() public {
        vm.mockCall(address(box), setAny, abi.encode(50));
        box.set{value: 5}(1);
        assert(address(box).balance == 5);
    }

    function test_mockRevert() public {
        vm.mockCallRevert(address(box), setAny, "mocked");
        vm.expectRevert(bytes("mocked"));
        box.set(1);
    }
}

contract Others is World {
    uint256 early;

    function setUp() public {
        early = vm.snapshotState();
        other.set(9);
    }

    function test_snapshot(uint8 x) public {
        box.set(5);
        uint256 id = vm.snapshotState();
        box.set(x % 10);
        vm.deal(address(box), 3);
        vm.warp(99);
        Box made = new Box();
        assert(vm.revertToStateAndDelete(id));
        assert(box.value() == 5 && address(box).balance == 0 && block.timestamp == 1);
        assert(address(made).code.length == 0 && !vm.revertToState(id));
    }

    function transientAfterRestoring(uint256 x) internal returns (uint256 sum) {
        assembly { tstore(1, x) }
        uint256 id = vm.snapshotState();
        assembly { tstore(1, 7) tstore(2, 8) }
        vm.revertToState(id);
        assembly { sum := add(tload(1), tload(2)) }
    }

    function test_snapshotOfTransient(uint256 x) public {
        assert(transientAfterRestoring(x) == x);
    }

    function test_snapshotOfTransient_fails(uint256 x) public {
        assert(transientAfterRestoring(x) == 15);
    }

    function test_snapshotFromSetUp_fails() public {
        vm.revertToState(early);
        assert(other.value() == 9);
    }

    function test_code() public view {
        assert(keccak256(vm.getCode("World.sol:Box")) == keccak256(type(Box).creationCode));
    }

    function test_text(int256 x) public view {
        assert(bytes(vm.toString(x)).length != 0);
        vm.assertEq(vm.toString(-120), "-120");
        vm.assertEq(vm.toString(address(vm)), "0x7109709ECfa91a80626fF3989D68f67F5b1DD12D");
        vm.assertEq(vm.envOr("ASSAY_UNSET", "default"), "default");
    }

    function test_lists_fails(bool same) public pure {
        string[] memory a = new string[](2);
        string[] memory b = new string[](2);
        (a[1], b[1]) = ("x", same ? "x" : "y");
        vm.assertEq(a, b);
    }

    function test_close() public pure {
        vm.assertApproxEqRel(110, 100, 0.1e18);
    }

    function test_close_fails() public pure {
        vm.assertApproxEqRel(111, 100, 0.1e18);
    }
}

contract Mirror {
    function who() external payable returns (address) {
        return msg.sender;
    }

    function ask(address code) external payable returns (address) {
        (, bytes memory answer) = code.delegatecall(abi.encodeCall(Mirror.who, ()));
        return abi.decode(answer, (address));
    }
}

contract Corners is World {
    Mirror mirror = new Mirror();
    Mirror code = new Mirror();

    function test_emitOutlivesACaughtRevert_fails() public {
        vm.expectEmit();
        emit Box.Other();
        try box.set(13) {} catch {}
    }

    function test_emitOutlivesAnExpectedRevert() public {
        vm.expectEmit();
        emit Box.Other();
        vm.expectRevert();
        box.set(13);
        box.set(1);
    }

    function test_twoWaitForTheirEvents_unmodelled() public {
        vm.expectEmit();
        vm.expectEmit();
        emit Box.Other();
        emit Box.Set(address(this), 1);
        box.set(1);
    }

    function test_delegateCallSpendsAPrank() public {
        vm.prank(address(77));
        (bool ok,) = address(mirror).delegatecall(abi.encodeCall(Mirror.who, ()));
        assert(ok && mirror.who() == address(this));
    }

    function test_delegateCallSendsNoValue_fails() public {
        vm.expectCall(address(code), 5, abi.encodeCall(Mirror.who, ()));
        mirror.ask{value: 5}(address(code));
    }

    function test_revertedCreationIsAtOne() public {
        vm.expectRevert();
        assert(address(new Unborn()) == address(1));
    }
}
