// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface Vm {
    function assume(bool) external pure;
    function prank(address) external;
    function prank(address, address) external;
    function startPrank(address) external;
    function stopPrank() external;
    function deal(address, uint256) external;
    function warp(uint256) external;
    function roll(uint256) external;
    function chainId(uint256) external;
    function etch(address, bytes calldata) external;
    function store(address, bytes32, bytes32) external;
    function load(address, bytes32) external view returns (bytes32);
    function getNonce(address) external view returns (uint64);
    function addr(uint256) external pure returns (address);
    function sign(uint256, bytes32) external pure returns (uint8, bytes32, bytes32);
    function randomUint(uint256, uint256) external view returns (uint256);
    function assertTrue(bool, string calldata) external pure;
    function assertGe(int256, int256) external pure;
    function assertEq(bytes calldata, bytes calldata) external pure;
    function assertEq(uint256[] calldata, uint256[] calldata) external pure;
    function assertApproxEqAbs(int256, int256, uint256) external pure;
    function createFork(string calldata) external returns (uint256);
}

interface Svm {
    function createUint(uint256, string calldata) external pure returns (uint256);
    function createInt(uint256, string calldata) external pure returns (int256);
    function createBytes(uint256, string calldata) external pure returns (bytes memory);
    function createCalldata(string calldata) external view returns (bytes memory);
    function createCalldata(address) external view returns (bytes memory);
    function enableSymbolicStorage(address) external;
}

abstract contract Cheats {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    Svm constant svm = Svm(address(uint160(uint256(keccak256("svm cheat code")))));
}
