// SPDX-License-Identifier: MIT

interface IERC20 {
    fn transfer(to: address, value: u256) -> bool
}

/// Pays tokens out only after the payment has been announced for the whole delay.
contract Timelock {
    struct Payment {
        token: IERC20
        to: address
        amount: u256
        queuedAt: u256
        /// Zero when nothing is queued.
        readyAt: u256
    }

    const LEAST_DELAY: u256 = 1 hours
    immutable admin: address
    immutable delay: u256
    storage payments: map<u256, Payment>

    event Queued(indexed id: u256, readyAt: u256)
    event Cancelled(indexed id: u256)
    event Executed(indexed id: u256)
    error NotAdmin
    error TooEarly(readyAt: u256)

    invariant delay >= LEAST_DELAY
    invariant forall (u256 id)
        payments[id].readyAt != 0 ==> payments[id].readyAt == payments[id].queuedAt + delay

    constructor(wait: u256)
        requires wait >= LEAST_DELAY
        ensures admin == msg.sender && delay == wait

    pub fn queue(id: u256, token: IERC20, to: address, amount: u256)
        requires payments[id].readyAt == 0
        guard msg.sender == admin else NotAdmin
        guard block.timestamp <= u256.max - delay
        ensures payments[id].token == token && payments[id].to == to
        ensures payments[id].amount == amount
        ensures payments[id].queuedAt == block.timestamp
        ensures payments[id].readyAt == block.timestamp + delay
        emits Queued(id, block.timestamp + delay)

    pub fn cancel(id: u256)
        guard msg.sender == admin else NotAdmin
        ensures payments[id].readyAt == 0
        emits Cancelled(id)

    pub fn execute(id: u256)
        requires payments[id].readyAt != 0
        guard block.timestamp >= payments[id].readyAt else TooEarly(payments[id].readyAt)
        ensures block.timestamp >= old(payments[id].queuedAt) + delay
    {
        payments[id].readyAt = 0
        emit Executed(id)
        guard payments[id].token.transfer(payments[id].to, payments[id].amount)
    }
}
