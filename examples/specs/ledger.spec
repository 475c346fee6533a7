// SPDX-License-Identifier: MIT

/// Units that their holders can give away. No function has a body: each is derived.
contract Ledger {
    storage held: map<address, u256>
    storage total: u256
    invariant sum(held) == total

    constructor(supply: u256)
        ensures total == supply && held[msg.sender] == supply

    pub fn give(to: address, amount: u256)
        requires held[msg.sender] >= amount
        guard to != msg.sender
        ensures held[msg.sender] == old(held[msg.sender]) - amount
        ensures held[to] == old(held[to]) + amount
}
