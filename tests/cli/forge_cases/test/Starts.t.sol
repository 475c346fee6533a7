// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

// Forge and assay must both fail the tests whose names end in "_fails", and pass the others. Forge
// fails those that end in "_unmodelled" too, and assay must say that it does not know.
import {Vm} from "./World.sol";

Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);

contract Accounts {
    address constant SENDER = 0x1111111111111111111111111111111111111111;
    address constant USUAL = 0x1804c8AB1F12E6bbf3894d4083f33e07309d1f38;
    address deployer = msg.sender;
    address setter;

    function setUp() public {
        setter = tx.origin;
    }

    function test_senders() public view {
        assert(deployer == SENDER && setter == USUAL && msg.sender == SENDER && tx.origin == SENDER);
        assert(address(this) == vm.computeCreateAddress(SENDER, 1));
        assert(address(this).balance == 65536 && SENDER.balance == 65536 && USUAL.balance == 65536);
    }

    function test_factory(bytes32 salt) public {
        address factory = 0x4e59b44847b379578588920cA78FbF26c0B4956C;
        (, bytes memory made) = factory.call(abi.encodePacked(salt, hex"00"));
        assert(address(bytes20(made)) == vm.computeCreate2Address(salt, keccak256(hex"00"), factory));
    }
}

contract LeftOver {
    function setUp() public {
        vm.expectCall(address(77), "", 0);
        vm.startPrank(address(5));
    }

    function test_callsAreStillCounted_fails() public {
        payable(address(77)).transfer(0);
    }

    function test_prankIsStillUnused_fails() public {
        vm.startPrank(address(6));
    }
}

contract ExpectsEarly {
    constructor() {
        vm.expectCall(address(77), "");
    }

    function test_theCallMayWait() public {
        payable(address(77)).transfer(0);
    }
}

contract BadSetUp {
    function setUp() public {
        vm.startPrank(address(5));
        vm.startPrank(address(6));
    }

    function test_nothing_fails() public {}
}

contract Prepared {
    bool isPrepared;

    function beforeTestSetup(bytes4) public view returns (bytes[] memory calls) {
        calls = new bytes[](1);
        calls[0] = abi.encodeCall(this.prepare, ());
    }

    function prepare() public {
        isPrepared = true;
    }

    function test_isNot_unmodelled() public view {
        assert(!isPrepared);
    }
}

abstract contract Base {
    /// forge-config: default.allow_internal_expect_revert = true
    function test_inherited_fails() public {
        vm.expectRevert();
        revert();
    }
}

contract Comments is Base {
    // forge-config: default.allow_internal_expect_revert = true
    function test_notNatSpec_fails() public {
        test_inherited_fails();
    }

    /**
        forge-config: default.allow-internal-expect-revert = true
    */
    // Another comment.
    function test_block() public {
        test_inherited_fails();
    }

    function swap() public returns (uint256 old) {
        assembly {
            old := tload(0)
            tstore(0, 1)
        }
    }

    /// forge-config: default.evm_version = "shanghai"
    function test_version_unmodelled() public {
        swap();
    }

    /// forge-config: default.isolate = true
    function test_isolate_unmodelled() public {
        this.swap();
        assert(this.swap() == 1);
    }
}

contract Idle {
    function rest() public {}
}

contract Construction {
    address constant LIBRARY_DEPLOYER = 0x1F95D37F27EA0dEA9C252FC09D5A6eaA97647353;
    address constant FACTORY = 0x4e59b44847b379578588920cA78FbF26c0B4956C;
    uint256 senderHad = msg.sender.balance;
    uint256 deployerHad = LIBRARY_DEPLOYER.balance;
    uint256 factorySize = FACTORY.code.length;
    Idle target = new Idle();

    constructor() {
        vm.deal(msg.sender, 5);
        vm.chainId(9);
        vm.warp(8);
    }

    function test_sendersWereRich() public view {
        assert(senderHad == type(uint256).max && deployerHad == type(uint256).max);
        assert(msg.sender.balance == 65536 && LIBRARY_DEPLOYER.balance == 65536);
    }

    function invariant_deployerWasRich() public view {
        assert(deployerHad == type(uint256).max);
    }

    function test_factoryComesLater() public view {
        assert(factorySize == 0 && FACTORY.code.length > 0);
    }

    function test_timeLastsAndTheChainDoesNot() public view {
        assert(block.timestamp == 8 && block.chainid == 31337);
    }
}
