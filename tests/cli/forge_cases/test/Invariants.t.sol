// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// The names of tests are as in Starts.t.sol.
import {Vm} from "./World.sol";

Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
address constant ACTOR = address(0xAC7);

contract Register {
    address public last;

    function sign() public {
        last = msg.sender;
    }

    function rest() public {}
}

/// The test is its own only target.
abstract contract Handler {
    Register register = new Register();

    function targetContracts() public view returns (address[] memory list) {
        list = new address[](1);
        list[0] = address(this);
    }

    /// Forge checks an invariant only after a call that has succeeded.
    function rest() public {}
}

contract RevertsInAPrank is Handler {
    function stumble() public {
        vm.startPrank(ACTOR);
        register.rest();
        revert();
    }

    function sign() public {
        register.sign();
    }

    function invariant_neverTheActor_fails() public view {
        assert(register.last() != ACTOR);
    }
}

contract AlwaysPranks is Handler {
    function sign(bool stumbles) public {
        vm.startPrank(ACTOR);
        register.sign();
        require(!stumbles);
        vm.stopPrank();
    }

    function invariant_onlyTheActor() public view {
        assert(register.last() == ACTOR || register.last() == address(0));
    }

    function invariant_mayPrank_fails() public {
        vm.prank(ACTOR);
        register.rest();
    }
}

contract RevertsAfterCheating is Handler {
    function setUp() public {
        vm.deal(ACTOR, 5);
    }

    function stumble() public {
        vm.warp(0);
        vm.deal(ACTOR, 0);
        vm.mockCall(address(register), "", abi.encode(ACTOR));
        revert();
    }

    function invariant_time_fails() public view {
        assert(block.timestamp > 0);
    }

    function invariant_mock_fails() public view {
        assert(register.last() != ACTOR);
    }
}

contract WhatDoesNotLast is Handler {
    function setUp() public {
        vm.deal(ACTOR, 5);
    }

    function stumble() public {
        vm.deal(ACTOR, 0);
        revert();
    }

    function move() public {
        vm.chainId(5);
    }

    function invariant_chainAndEther() public view {
        assert(block.chainid != 5 && ACTOR.balance >= 5);
    }
}

contract FailsInWords is Handler {
    function stumble() public {
        revert("my assertion failed");
    }

    function invariant_nothing_fails() public {}
}

contract RunsInvalid is Handler {
    function stumble() public {
        assembly { invalid() }
    }

    function invariant_nothing_fails() public {}
}

contract CatchesAnAssumption is Handler {
    bool isBroken;

    function take(bool condition) public {
        try vm.assume(condition) {} catch {}
        isBroken = !condition;
    }

    function invariant_holds_fails() public view {
        assert(!isBroken);
    }
}

contract CountsCalls is Handler {
    function count() public {
        vm.expectCall(address(register), "", 1);
        register.rest();
    }

    /// forge-config: default.invariant.fail_on_revert = true
    function invariant_countIsSetTwice_fails() public {}

    function invariant_revertsAreAllowed() public {}
}

contract NamedLikeSetUp is Handler {
    bool isSet;

    function setUpActor() public {
        isSet = true;
    }

    function invariant_unset_fails() public view {
        assert(!isSet);
    }
}

contract ExcludesSome is Handler {
    struct Selectors {
        address account;
        bytes4[] selectors;
    }

    function excludeSelectors() public view returns (Selectors[] memory list) {
        list = new Selectors[](1);
        list[0] = Selectors(address(register), new bytes4[](1));
        list[0].selectors[0] = Register.rest.selector;
    }

    function invariant_unsigned_fails() public view {
        assert(register.last() == address(0));
    }
}

contract SendsFromAPrecompile {
    Register register = new Register();

    function setUp() public {}

    function targetSenders() public pure returns (address[] memory list) {
        list = new address[](1);
        list[0] = address(1);
    }

    function invariant_noOtherSender_fails() public view {
        assert(uint160(register.last()) <= 1);
    }
}
