// Uses each part of the language.
enum Side { Buy, Sell }

interface Feed {
    view fn price() -> u256
}

contract Everything {
    struct Order { side: Side, size: u64 }

    const MOST: u256 = 2 ** 8
    immutable feed: Feed
    storage count: u256 = 1
    storage last: Order
    storage sizes: [u64]
    storage pair: [i32; 2]
    storage x: u256
    storage y: u256
    storage on: bool
    storage title: string = "all"

    event Placed(indexed who: address, size: u64)

    invariant count >= 1 && sizes.length <= MOST

    constructor(source: address) {
        feed = Feed(source)
    }

    pub fn swap()
        ensures x == old(y) && y == old(x)

    pub fn toggle() -> bool
        ensures result == on
        ensures on == !old(on)

    pub fn take(n: u256) -> () | Short
        ensures_ok x == old(x) - n
        ensures_err x < n

    pub fn least(a: u256, b: u256) -> u256
        ensures a < b ==> result == a
        ensures a >= b ==> result == b

    pub fn place(size: u256, side: Side)
        requires size <= u64.max
        guard sizes.length < MOST
        ensures sizes.length == old(sizes.length) + 1
        modifies sizes, last
    {
        let small = u64(size)
        sizes.push(small)
        last = Order { side: side, size: small }
        emit Placed(msg.sender, small)
    }

    pub fn turn(to: u256)
        guard to < 2
        ensures last.side == Side(to)

    pub fn nudge(by: i32)
        guard by > -10 && by < 10
    {
        if by < 0 { pair[0] = -by } else if by == 0 { return } else { pair[1] = by * 2 }
    }

    pub fn largest(xs: [u256]) -> u256
        ensures forall (k: u256) k < xs.length ==> xs[k] <= result
    {
        let best = 0
        for i in 0..xs.length
            invariant forall (u256 k) k < i ==> xs[k] <= best
        {
            if xs[i] > best { best = xs[i] }
        }
        return best
    }

    pub fn double(n: u128) -> u256
        ensures result == 2 * n
    {
        let total = 0; let i = 0
        while i < n invariant i <= n && total == 2 * i {
            total += 2
            i += 1
        }
        assert total >= i
        return total
    }

    pub fn quote() -> u256 {
        return half(feed.price())
    }

    fn half(n: u256) -> u256
        ensures result == n / 2
}
