// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// The names of tests are as in Starts.t.sol.
import "./World.sol";

contract TwoSlots {
    uint256 a;
    uint256 b;

    receive() external payable {
        require(a + b < 9);
    }
}

contract Outcomes is World {
    function demand(bool condition) external pure {
        vm.assume(condition);
    }

    function test_caughtAssumption_fails(bool condition) public view {
        try this.demand(condition) {} catch {}
        assert(condition);
    }

    function test_caughtAtOnce_fails(bool condition) public pure {
        try vm.assume(condition) {} catch {}
        assert(condition);
    }

    function test_assumptionIsPassedOn(bool condition) public view {
        this.demand(condition);
        assert(condition);
    }

    function test_assumptionIsNoExpectedRevert_fails(bool condition) public {
        vm.expectRevert();
        vm.assume(condition);
        box.refuse();
    }

    function test_caughtAfterAssumeNoRevert_fails(bool isLucky) public {
        vm.assumeNoRevert();
        try box.set(isLucky ? 1 : 13) {} catch {}
        assert(isLucky);
    }

    function test_mockNeedsItsEther_fails() public {
        vm.mockCallRevert(address(box), "", "no");
        vm.expectRevert(bytes("no"));
        box.set{value: 1 ether}(1);
    }

    function test_cheatcodesWarmSlots() public {
        address payable reader = payable(address(new TwoSlots()));
        assert(!reader.send(1));
        vm.load(reader, 0);
        vm.store(reader, bytes32(uint256(1)), bytes32(uint256(1)));
        assert(reader.send(1));
    }

    function origin() external view returns (address) {
        return tx.origin;
    }

    function askOrigin() external view returns (address) {
        return this.origin();
    }

    function test_originInALibrary_unmodelled() public {
        vm.startPrank(address(5), address(6));
        (, bytes memory output) = address(this).delegatecall(abi.encodeCall(this.askOrigin, ()));
        assert(abi.decode(output, (address)) != address(6));
    }
}
