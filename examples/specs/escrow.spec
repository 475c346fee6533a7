// SPDX-License-Identifier: MIT

/// Holds a buyer's ether until the buyer releases it, or takes it back after a deadline.
contract Escrow {
    enum Stage { Unused, Funded, Released, Refunded }

    struct Deal {
        buyer: address
        stage: Stage
        seller: address
        deadline: u64
        amount: u256
    }

    storage deals: map<u256, Deal>
    /// What each account may withdraw.
    storage credit: map<address, u256>
    storage locked: u256
    storage owed: u256

    event Opened(indexed id: u256, indexed buyer: address, indexed seller: address, amount: u256)
    event Closed(indexed id: u256, indexed payee: address)
    error Short

    invariant sum(deals.amount) == locked
    invariant sum(credit) == owed
    invariant address(this).balance >= locked + owed

    pub fn open(id: u256, seller: address, deadline: u64) payable
        requires deals[id].stage == Stage.Unused
        guard msg.value > 0
        ensures deals[id].buyer == msg.sender && deals[id].seller == seller
        ensures deals[id].stage == Stage.Funded && deals[id].deadline == deadline
        ensures deals[id].amount == old(deals[id].amount) + msg.value
        ensures locked == old(locked) + msg.value
        emits Opened(id, msg.sender, seller, msg.value)

    pub fn release(id: u256)
        requires deals[id].stage == Stage.Funded
        guard msg.sender == deals[id].buyer
        ensures deals[id].stage == Stage.Released
        ensures credit[deals[id].seller] == old(credit[deals[id].seller] + deals[id].amount)
    {
        close(id, Stage.Released, deals[id].seller)
    }

    pub fn refund(id: u256)
        requires deals[id].stage == Stage.Funded
        guard block.timestamp > deals[id].deadline
        ensures deals[id].stage == Stage.Refunded
        ensures credit[deals[id].buyer] == old(credit[deals[id].buyer] + deals[id].amount)
    {
        close(id, Stage.Refunded, deals[id].buyer)
    }

    /// Returns what the caller had left when the ether was sent.
    pub fn withdraw(amount: u256) -> u256 | Short
        ensures_ok result == old(credit[msg.sender]) - amount
        ensures_err credit[msg.sender] < amount
    {
        if credit[msg.sender] < amount {
            return Short
        }
        let left = credit[msg.sender] - amount
        credit[msg.sender] = left
        owed -= amount
        send(msg.sender, amount)
        return left
    }

    fn close(id: u256, stage: Stage, payee: address) {
        let amount = deals[id].amount
        deals[id].stage = stage
        deals[id].amount = 0
        locked -= amount
        credit[payee] += amount
        owed += amount
        emit Closed(id, payee)
    }
}
