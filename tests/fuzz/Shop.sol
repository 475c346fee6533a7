// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

type Price is uint96;

/// Gives the fuzzer's clauses a variable of each kind to name.
/// @custom:invariant sum(held) <= CAP && forall (address who) held[who] <= CAP
contract Shop {
    enum Stage { Open, Closed }
    struct Deal { uint8 a; int16 b; uint[3] c; Stage stage; bytes3 tag; Deal[] more; }

    uint constant CAP = 7 / 2 * 2e3;
    bytes32 constant ROLE = keccak256("ROLE");
    address immutable owner = msg.sender;
    uint transient lock;
    int24 n;
    bool ok;
    Price price;
    mapping(address => uint64) held;
    mapping(int8 => mapping(bytes2 => Deal)) deals;
    mapping(string => uint) named;
    uint40[] packed;
    Deal[2] pair;
    string label;
    bytes blob;
    function() external hook;

    /** @custom:requires a > 0 // a remark
     *  @custom:ensures result >= old(held[to]) + a
     *      || xs.length == 0
     *  @dev Prose.
     *  @custom:modifies held[to], pair[1].c */
    function buy(uint a, address to, uint[] calldata xs, bytes memory data)
        external view returns (uint)
    {
        require(xs.length < data.length, "short");
        return held[to] + a;
    }
}
