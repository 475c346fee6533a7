// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface Vm {
    function assume(bool) external pure;
    function prank(address) external;
    function startPrank(address) external;
    function deal(address, uint256) external;
    function warp(uint256) external;
    function fee(uint256) external;
    function etch(address, bytes calldata) external;
    function store(address, bytes32, bytes32) external;
    function randomUint() external view returns (uint256);
    function randomAddress() external view returns (address);
    function snapshotState() external returns (uint256);
    function revertToState(uint256) external returns (bool);
    function ffi(string[] calldata) external returns (bytes memory);
}

Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
address constant ALICE = address(0xA11CE);
address constant BOB = address(0xB0B);

struct Selectors {
    address target;
    bytes4[] selectors;
}

struct ArtifactSelectors {
    string artifact;
    bytes4[] selectors;
}

struct Interfaces {
    address target;
    string[] artifacts;
}

function one(address item) pure returns (address[] memory list) {
    list = new address[](1);
    list[0] = item;
}

function named(string memory item) pure returns (string[] memory list) {
    list = new string[](1);
    list[0] = item;
}

function selecting(bytes4 item) pure returns (bytes4[] memory list) {
    list = new bytes4[](1);
    list[0] = item;
}
