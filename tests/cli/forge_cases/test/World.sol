// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

interface Vm {
    struct Log {
        bytes32[] topics;
        bytes data;
        address emitter;
    }

    struct Wallet {
        address addr;
        uint256 publicKeyX;
        uint256 publicKeyY;
        uint256 privateKey;
    }

    function assume(bool) external pure;
    function deal(address, uint256) external;
    function prank(address) external;
    function warp(uint256) external;
    function expectRevert() external;
    function expectRevert(bytes4) external;
    function expectRevert(bytes calldata) external;
    function expectRevert(bytes4, address) external;
    function expectRevert(bytes calldata, uint64) external;
    function expectPartialRevert(bytes4) external;
    function expectEmit() external;
    function expectEmit(address) external;
    function expectEmit(bool, bool, bool, bool) external;
    function expectCall(address, bytes calldata) external;
    function expectCall(address, bytes calldata, uint64) external;
    function expectCall(address, uint256, bytes calldata) external;
    function mockCall(address, bytes calldata, bytes calldata) external;
    function mockCall(address, uint256, bytes calldata, bytes calldata) external;
    function mockCallRevert(address, bytes calldata, bytes calldata) external;
    function clearMockedCalls() external;
    function snapshotState() external returns (uint256);
    function revertToState(uint256) external returns (bool);
    function revertToStateAndDelete(uint256) external returns (bool);
    function recordLogs() external;
    function getRecordedLogs() external returns (Log[] memory);
    function getCode(string calldata) external view returns (bytes memory);
    function envOr(string calldata, string calldata) external view returns (string memory);
    function toString(int256) external pure returns (string memory);
    function toString(address) external pure returns (string memory);
    function addr(uint256) external pure returns (address);
    function sign(uint256, bytes32) external pure returns (uint8, bytes32, bytes32);
    function signCompact(uint256, bytes32) external pure returns (bytes32, bytes32);
    function etch(address, bytes calldata) external;
    function load(address, bytes32) external view returns (bytes32);
    function getNonce(address) external view returns (uint64);
    function setNonce(address, uint64) external;
    function resetNonce(address) external;
    function computeCreateAddress(address, uint256) external pure returns (address);
    function computeCreate2Address(bytes32, bytes32, address) external pure returns (address);
    function prank(address, bool) external;
    function startPrank(address, address) external;
    function store(address, bytes32, bytes32) external;
    function startPrank(address) external;
    function stopPrank() external;
    function broadcast(address) external;
    function startBroadcast() external;
    function startBroadcast(uint256) external;
    function stopBroadcast() external;
    function readCallers() external view returns (uint8, address, address);
    function record() external;
    function stopRecord() external;
    function accesses(address) external view returns (bytes32[] memory, bytes32[] memory);
    function mockCalls(address, bytes calldata, bytes[] calldata) external;
    function mockFunction(address, address, bytes calldata) external;
    function assumeNoRevert() external pure;
    function expectRevert(address) external;
    function skip(bool) external;
    function parseInt(string calldata) external pure returns (int256);
    function split(string calldata, string calldata) external pure returns (string[] memory);
    function replace(string calldata, string calldata, string calldata) external pure returns (string memory);
    function trim(string calldata) external pure returns (string memory);
    function toUppercase(string calldata) external pure returns (string memory);
    function indexOf(string calldata, string calldata) external pure returns (uint256);
    function assertEq(string calldata, string calldata) external pure;
    function assertEq(string[] calldata, string[] calldata) external pure;
    function assertApproxEqRel(uint256, uint256, uint256) external pure;
    function chainId(uint256) external;
    function fee(uint256) external;
    function txGasPrice(uint256) external;
    function difficulty(uint256) external;
    function blobBaseFee(uint256) external;
    function getBlobBaseFee() external view returns (uint256);
    function randomUint(uint256, uint256) external view returns (uint256);
    function parseUint(string calldata) external pure returns (uint256);
    function rememberKey(uint256) external returns (address);
    function expectRevert(uint64) external;
    function expectRevert(address, uint64) external;
    function expectEmit(uint64) external;
    function expectEmit(address, uint64) external;
    function label(address, string calldata) external;
    function getLabel(address) external view returns (string memory);
    function createWallet(string calldata) external returns (Wallet memory);
    function sign(Wallet calldata, bytes32) external returns (uint8, bytes32, bytes32);
    function getNonce(Wallet calldata) external returns (uint64);
    function toBase64(bytes calldata) external pure returns (string memory);
    function toBase64URL(bytes calldata) external pure returns (string memory);
    function deployCode(string calldata) external returns (address);
    function deployCode(string calldata, bytes calldata, uint256, bytes32) external returns (address);
}

contract Box {
    error TooLarge(uint256 value);
    error Empty();

    event Set(address indexed by, uint256 value);
    event Other();

    uint256 public value;

    function set(uint256 next) external payable returns (uint256) {
        value = next;
        if (next > 100) revert TooLarge(next);
        require(next != 13, "unlucky");
        emit Other();
        emit Set(msg.sender, next);
        return next;
    }

    function refuse() external pure {
        revert Empty();
    }

    function relay(Box other) external pure {
        other.refuse();
    }
}

contract Unborn {
    constructor() {
        revert("no");
    }
}

abstract contract World {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    Box box = new Box();
    Box other = new Box();
}
