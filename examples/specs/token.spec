// SPDX-License-Identifier: MIT

/// An ERC-20 token with a fixed supply. No function has a body: each is derived.
contract Token {
    const name: string = "Example"
    const symbol: string = "EXM"
    const decimals: u8 = 18

    storage totalSupply: u256
    storage balanceOf: map<address, u256>
    storage allowance: map<address, map<address, u256>>

    event Transfer(indexed from: address, indexed to: address, value: u256)
    event Approval(indexed owner: address, indexed spender: address, value: u256)

    invariant sum(balanceOf) == totalSupply

    constructor(supply: u256)
        ensures totalSupply == supply
        ensures balanceOf[msg.sender] == supply
        emits Transfer(address(0), msg.sender, supply)

    pub fn transfer(to: address, value: u256) -> bool
        requires balanceOf[msg.sender] >= value
        guard to != address(0)
        ensures to != msg.sender ==> balanceOf[msg.sender] == old(balanceOf[msg.sender]) - value
        ensures to != msg.sender ==> balanceOf[to] == old(balanceOf[to]) + value
        ensures result
        emits Transfer(msg.sender, to, value)

    pub fn approve(spender: address, value: u256) -> bool
        ensures allowance[msg.sender][spender] == value
        ensures result
        emits Approval(msg.sender, spender, value)

    pub fn transferFrom(from: address, to: address, value: u256) -> bool
        requires balanceOf[from] >= value
        requires allowance[from][msg.sender] >= value
        guard to != address(0)
        ensures allowance[from][msg.sender] == old(allowance[from][msg.sender]) - value
        ensures to != from ==> balanceOf[from] == old(balanceOf[from]) - value
        ensures to != from ==> balanceOf[to] == old(balanceOf[to]) + value
        ensures result
        emits Transfer(from, to, value)
}
