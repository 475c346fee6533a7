// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Ways in which tests written for Halmos use cheatcodes.
import {Cheats} from "./Cheats.sol";

contract Caller {
    function sender() external view returns (address) {
        return msg.sender;
    }
}

contract OwnStorage is Cheats {
    bool public IS_TEST;
    bool public failed;
    uint8 neighbour;

    function setUp() public {
        svm.enableSymbolicStorage(address(this));
    }

    /// @custom:expect proved
    function check_flagIsNotArbitrary() public view {}

    /// @custom:expect refuted
    function check_neighbourIsArbitrary() public view {
        assert(neighbour != 7);
    }
}

contract LeftOver is Cheats {
    Caller caller = new Caller();

    function setUp() public {
        vm.startPrank(address(1));
    }

    /// @custom:expect proved
    function check_prankLasts() public view {
        assert(caller.sender() == address(1));
    }

    /// @custom:expect proved
    function check_prankIsReplaced(address who) public {
        vm.prank(who);
        assert(caller.sender() == who);
    }
}

contract SecondSignature is Cheats {
    /// @custom:expect refuted
    function check_signerHasOneLowSignature(uint256 key, bytes32 hash, uint8 v, bytes32 r, bytes32 s) public pure {
        (, bytes32 usual,) = vm.sign(key, hash);
        vm.assume(r != usual && uint256(s) < 2 ** 255);
        assert(ecrecover(hash, v, r, s) != vm.addr(key));
    }
}
