// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import "./Base.sol";

contract Panel {
    bool public left;
    bool public right;
    address public last = ALICE;

    function pressLeft() external { left = true; last = msg.sender; }
    function pressRight() external { right = true; }
}

contract Lamp {
    bool public lit;

    function light() external { lit = true; }
}

abstract contract Room {
    Panel panel = new Panel();
    Lamp lamp = new Lamp();
}

abstract contract PanelOnly is Room {
    /// @custom:expect proved
    function invariant_lampIsLeftOut() public view { assert(!lamp.lit()); }

    /// @custom:expect refuted; 1 moves
    function invariant_panelIsIn() public view { assert(!panel.right()); }
}

contract TargetContractTest is PanelOnly {
    function targetContracts() public view returns (address[] memory) { return one(address(panel)); }
}

contract ExcludeContractTest is PanelOnly {
    function excludeContracts() public view returns (address[] memory) { return one(address(lamp)); }
}

contract TargetArtifactTest is PanelOnly {
    function targetArtifacts() public pure returns (string[] memory) { return named("Panel"); }
}

contract ExcludeArtifactTest is PanelOnly {
    function excludeArtifacts() public pure returns (string[] memory) {
        return named("test/Targets.t.sol:Lamp");
    }
}

abstract contract LeftOnly is Room {
    /// @custom:expect proved
    function invariant_rightIsLeftOut() public view { assert(!panel.right()); }

    /// @custom:expect refuted; 1 moves
    function invariant_leftIsIn() public view { assert(!panel.left()); }
}

contract TargetSelectorTest is LeftOnly {
    function targetSelectors() public view returns (Selectors[] memory list) {
        list = new Selectors[](1);
        list[0] = Selectors(address(panel), selecting(Panel.pressLeft.selector));
    }

    /// @custom:expect refuted; 1 moves
    function invariant_othersStayIn() public view { assert(!lamp.lit()); }
}

contract ExcludeSelectorTest is LeftOnly {
    function excludeSelectors() public view returns (Selectors[] memory list) {
        list = new Selectors[](1);
        list[0] = Selectors(address(panel), selecting(Panel.pressRight.selector));
    }
}

contract ListedAndExcludedTest is TargetSelectorTest {
    function excludeSelectors() public view returns (Selectors[] memory) {
        return targetSelectors();
    }
}

contract ArtifactSelectorTest is LeftOnly {
    function targetArtifactSelectors() public pure returns (ArtifactSelectors[] memory list) {
        list = new ArtifactSelectors[](1);
        list[0] = ArtifactSelectors("Panel", selecting(Panel.pressLeft.selector));
    }
}

contract TargetSenderTest is Room {
    function targetSenders() public pure returns (address[] memory) { return one(BOB); }

    /// @custom:expect proved
    function invariant_known() public view { assert(panel.last() == ALICE || panel.last() == BOB); }

    /// @custom:expect refuted; 1 moves
    function invariant_bobIsIn() public view { assert(panel.last() == ALICE); }
}

contract ExcludeSenderTest is Room {
    function excludeSenders() public pure returns (address[] memory) { return one(BOB); }

    /// @custom:expect proved
    function invariant_notBob() public view { assert(panel.last() != BOB); }

    /// @custom:expect proved
    function invariant_notItself() public view { assert(panel.last() != address(panel)); }

    /// @custom:expect refuted; 1 moves
    function invariant_precompileIsIn() public view { assert(panel.last() != address(1)); }
}

contract Proxy {
    address immutable code = address(new Panel());

    fallback(bytes calldata data) external returns (bytes memory) {
        (bool done, bytes memory answer) = code.delegatecall(data);
        require(done);
        return answer;
    }
}

interface Left {
    function pressLeft() external;
}

contract InterfaceTest {
    Panel panel = Panel(address(new Proxy()));

    function targetInterfaces() public view returns (Interfaces[] memory list) {
        list = new Interfaces[](1);
        list[0] = Interfaces(address(panel), named("Left"));
    }

    /// @custom:expect proved
    function invariant_outsideTheInterface() public view { assert(!panel.right()); }

    /// @custom:expect refuted; 1 moves; Left.pressLeft
    function invariant_throughTheProxy() public view { assert(!panel.left()); }
}

contract OwnTargetTest {
    uint256 count;

    function targetContracts() public view returns (address[] memory) { return one(address(this)); }
    function setUp() public { count = 1; }
    function bump() public { count++; }

    /// @custom:expect refuted; 2 moves
    function invariant_small() public view { assert(count < 3); }
}

contract NoTargetTest {
    /// @custom:expect unknown; no target has a function to call
    function invariant_alone() public pure {}
}

contract MisnamedTest is Room {
    function targetArtifacts() public pure returns (string[] memory) { return named("Nobody"); }

    /// @custom:expect unknown; 0 contracts have the name Nobody
    function invariant_misnamed() public pure {}
}
