// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Cheats} from "./Cheats.sol";

library Linked {
    function twice(uint128 x) external pure returns (uint256) {
        return 2 * uint256(x);
    }
}

contract Box {
    uint256 public immutable limit;
    address public immutable maker = msg.sender;
    uint256 public count;
    mapping(address => uint256) public notes;
    bool public fellBack;

    constructor(uint256 most) {
        limit = most;
    }

    function bump() external {
        count++;
    }

    function who() external view returns (address, address) {
        return (msg.sender, tx.origin);
    }

    fallback() external {
        fellBack = true;
    }
}

contract Doomed {
    constructor() payable {
        selfdestruct(payable(msg.sender));
    }
}

contract Calls is Cheats {
    Box box;
    address gone;

    function setUp() public {
        box = new Box(5);
        gone = address(new Doomed{value: 1}());
    }

    /// @custom:expect proved
    function check_forgesAddresses() public view {
        assert(address(this) == 0x7FA9385bE102ac3EAc297483Dd6233D62b3e1496);
        assert(address(box) == 0x5615dEB798BB3E4dFa0139dFa1b3D433Cc23b72f);
        assert(msg.sender == tx.origin && block.chainid == 31337 && vm.getNonce(gone) == 0);
    }

    /// @custom:expect proved
    function check_symbolicImmutables(uint256 most, address maker) public {
        vm.assume(uint160(maker) < 1 << 16);
        vm.prank(maker);
        Box made = new Box(most);
        assert(made.limit() == most && made.maker() == maker);
    }

    /// @custom:expect proved
    function check_saltsGiveDistinctAddresses(bytes32 a, bytes32 b, uint256 most) public {
        assert(new Box{salt: a}(most) != new Box{salt: b}(most));
    }

    /// @custom:expect proved
    function check_linkedLibrary(uint128 x) public pure {
        assert(Linked.twice(x) == uint256(x) + x);
    }

    /// @custom:expect proved
    function check_payingOneself(uint64 amount) public {
        uint256 before = address(this).balance;
        payable(address(this)).transfer(amount);
        assert(address(this).balance == before);
    }

    /// @custom:expect refuted
    function check_addressMayBePrecompile(address target) public view {
        vm.assume(target.code.length == 0);
        (, bytes memory answer) = target.staticcall("");
        assert(answer.length == 0);
    }

    /// @custom:expect proved; not that of the cheatcodes
    function check_anyPayee(address payee, uint64 amount) public {
        uint256 before = payee.balance;
        (bool ok,) = payee.call{value: amount}("");
        if (ok && payee != address(this)) assert(payee.balance == before + amount);
    }

    /// @custom:expect refuted
    function check_gasLimitIsMetered(uint16 limit) public {
        vm.assume(limit > 20_000);
        try box.bump{gas: limit}() {} catch { assert(false); }
    }

    /// @custom:expect proved
    function check_enoughGas() public {
        try box.bump{gas: 23_000}() {} catch { assert(false); }
    }

    /// @custom:expect proved
    function check_pranks(address sender, address origin) public {
        vm.prank(sender, origin);
        (address a, address b) = box.who();
        assert(a == sender && b == origin);
        (a, b) = box.who();
        assert(a == address(this) && b == msg.sender);
        vm.startPrank(sender);
        box.bump();
        (a,) = box.who();
        vm.stopPrank();
        (b,) = box.who();
        assert(a == sender && b == address(this));
    }

    /// @custom:expect proved
    function check_environment(uint256 x, address place) public {
        vm.warp(x);
        vm.roll(x);
        vm.chainId(x);
        assert(block.timestamp == x && block.number == x && block.chainid == x);
        vm.assume(place.code.length == 0 && uint160(place) > 0xffff);
        vm.assume(place != 0x000000000000000000636F6e736F6c652e6c6f67);
        vm.etch(place, address(box).code);
        assert(Box(place).limit() == 5);
    }

    /// @custom:expect refuted; vm.assertGe(-1, 0) failed
    function check_signedAssertion() public pure {
        vm.assertGe(-1, 0);
    }

    /// @custom:expect proved
    function check_assertions(uint256[2] calldata pair, int128 x) public pure {
        vm.assertEq(abi.encode(pair), abi.encode(pair[0], pair[1]));
        vm.assertEq(new uint256[](2), new uint256[](2));
        vm.assertApproxEqAbs(x, int256(x) - 3, 3);
    }

    /// @custom:expect refuted; "too small"
    function check_assertionWithMessage(uint256 x) public pure {
        vm.assertTrue(x > 0, "too small");
    }

    /// @custom:expect refuted; data = 0x0007
    function check_createdValues() public view {
        int256 small = svm.createInt(5, "small");
        uint256 ranged = vm.randomUint(3, 9);
        vm.assume(small >= -16 && small < 16 && ranged >= 3 && ranged <= 9);
        assert(bytes2(svm.createBytes(2, "data")) != 0x0007);
    }

    /// @custom:expect refuted; calldata = bump()
    function check_anyCall() public {
        (bool ok,) = address(box).call(svm.createCalldata("Box"));
        assert(!ok || box.count() == 0);
    }

    /// @custom:expect refuted
    function check_anyCallReachesFallback() public {
        (bool ok,) = address(box).call(svm.createCalldata(address(box)));
        assert(!ok || !box.fellBack());
    }

    /// @custom:expect refuted; slot 0x
    function check_arbitraryMapping(address a, address b) public {
        svm.enableSymbolicStorage(address(box));
        assert(box.notes(a) <= box.notes(b));
    }

    /// @custom:expect proved
    function check_arbitraryStorageIsConsistent(address a) public {
        uint256 fixedKey = 0x1234;
        box.bump();
        svm.enableSymbolicStorage(address(box));
        if (uint160(a) == fixedKey) assert(box.notes(a) == box.notes(address(uint160(fixedKey))));
        assert(box.count() == 1);
    }

    receive() external payable {}
}
