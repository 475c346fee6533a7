// SPDX-License-Identifier: MIT
// Each contract X_same… is equivalent to X, and each X_other… is not.
pragma solidity ^0.8.28;

interface IToken {
    function transfer(address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
    function poke() external;
}

event Paid(address indexed to, uint256 amount);
event Note(bytes data);

// Calls

contract Cached {
    uint256 n;
    function bump() external { n++; }
    function run(IToken t) external returns (uint256) { t.poke(); return n; }
}
contract Cached_otherReentry {
    uint256 n;
    function bump() external { n++; }
    function run(IToken t) external returns (uint256 m) { m = n; t.poke(); }
}

contract Frozen {
    uint256 n;
    uint256 k;
    function bump() external { k++; }
    function run(IToken t) external returns (uint256) { t.poke(); return n; }
}
contract Frozen_sameAsNothingWritesIt {
    uint256 n;
    uint256 k;
    function bump() external { k++; }
    function run(IToken t) external returns (uint256 m) { m = n; t.poke(); }
}

abstract contract Lock {
    uint256 busy;
    uint256 n;
    modifier locked() { require(busy == 0); busy = 1; _; busy = 0; }
    function bump() external locked { n++; }
}
contract Locked is Lock {
    function run(IToken t) external locked returns (uint256) { t.poke(); return n; }
}
contract Locked_same is Lock {
    function run(IToken t) external locked returns (uint256 m) { m = n; t.poke(); }
}

contract Viewed {
    uint256 n;
    function bump() external { n++; }
    function run(IToken t) external view returns (uint256) { return t.balanceOf(msg.sender) ^ n; }
    function pay(address payable to) external returns (uint256) { to.transfer(1); return n; }
}
contract Viewed_same {
    uint256 n;
    function bump() external { n++; }
    function run(IToken t) external view returns (uint256 m) { m = n; m ^= t.balanceOf(msg.sender); }
    function pay(address payable to) external returns (uint256 m) { m = n; to.transfer(1); }
}

contract Stipend {
    uint256 transient n;
    function bump() external { n = 7; }
    function pay(address payable to) external returns (uint256) { to.transfer(1); return n; }
}
contract Stipend_otherTransient {
    uint256 transient n;
    function bump() external { n = 7; }
    function pay(address payable to) external returns (uint256 m) { m = n; to.transfer(1); }
}

contract Ether {
    function run(IToken t) external returns (uint256) { t.poke(); return address(this).balance; }
}
contract Ether_otherGift {
    function run(IToken t) external returns (uint256 m) { m = address(this).balance; t.poke(); }
}

contract Raw {
    function run(address t) external view returns (bool) {
        (bool ok, bytes memory r) = t.staticcall(abi.encode(1));
        return ok && r.length >= 32;
    }
}
contract Raw_otherPrecompile {
    function run(address t) external view returns (bool) {
        (bool ok, bytes memory r) = t.staticcall(abi.encode(1));
        return ok && r.length >= 32 && t.code.length != 0;
    }
}

contract Proxy {
    address logic;
    fallback() external payable {
        address target = logic;
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), target, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}
contract Proxy_same {
    address logic;
    fallback(bytes calldata data) external payable returns (bytes memory) {
        (bool ok, bytes memory r) = logic.delegatecall(data);
        if (!ok) assembly { revert(add(r, 32), mload(r)) }
        return r;
    }
}
contract Proxy_otherKind {
    address logic;
    fallback(bytes calldata data) external payable returns (bytes memory) {
        (bool ok, bytes memory r) = logic.call{value: msg.value}(data);
        if (!ok) assembly { revert(add(r, 32), mload(r)) }
        return r;
    }
}
contract Proxy_otherLongReply {
    address logic;
    fallback(bytes calldata data) external payable returns (bytes memory) {
        (bool ok, bytes memory r) = logic.delegatecall(data);
        if (!ok) assembly { revert(add(r, 32), mload(r)) }
        if (r.length > 700) r[700] = 0;
        return r;
    }
}

contract Doomed {
    function run(IToken a, IToken b) external {
        address(a).call("1");
        address(b).call("2");
        revert("no");
    }
}
contract Doomed_sameRevert {
    function run(IToken, IToken b) external { address(b).call("3"); revert("no"); }
}
contract Parted {
    function run(address a) external {
        (, bytes memory r) = a.call("1");
        revert(string(r));
    }
}
contract Parted_otherAnswer {
    function run(address a) external {
        (, bytes memory r) = a.call("2");
        revert(string(r));
    }
}

contract Limit {
    function run(address a) external returns (bool ok) { (ok,) = a.call{gas: 50000}(""); }
}
contract Limit_other {
    function run(address a) external returns (bool ok) { (ok,) = a.call{gas: 50001}(""); }
}

contract Maker {
    function make(bytes memory code, uint256 salt) external returns (address made) {
        assembly { made := create2(0, add(code, 32), mload(code), salt) }
        require(made != address(0));
    }
}
contract Maker_same {
    function make(bytes memory code, uint256 salt) external returns (address made) {
        assembly {
            made := create2(callvalue(), add(32, code), mload(code), salt)
            if iszero(made) { revert(0, 0) }
        }
    }
}
contract Maker_otherSalt {
    function make(bytes memory code, uint128 salt, uint256) internal returns (address made) {
        assembly { made := create2(0, add(code, 32), mload(code), and(salt, shr(128, not(0)))) }
        require(made != address(0));
    }
    function make(bytes memory code, uint256 salt) external returns (address) {
        return make(code, uint128(salt), 0);
    }
}

contract Heir {
    function close(address payable to) external { selfdestruct(to); }
}
contract Heir_other {
    function close(address payable) external { selfdestruct(payable(msg.sender)); }
}

// Bytes and hashes

contract Hash {
    mapping(bytes => uint256) seen;
    function mark(bytes calldata data) external returns (bytes32, bytes32) {
        seen[data]++;
        emit Note(data);
        return (keccak256(data), sha256(data));
    }
}
contract Hash_same {
    mapping(bytes => uint256) seen;
    function mark(bytes calldata data) external returns (bytes32 hash, bytes32) {
        bytes memory copy = data;
        seen[copy] += 1;
        assembly { hash := keccak256(add(copy, 32), mload(copy)) }
        emit Note(copy);
        return (hash, sha256(copy));
    }
}
contract Hash_otherPadded {
    mapping(bytes => uint256) seen;
    function mark(bytes calldata data) external returns (bytes32, bytes32) {
        seen[data]++;
        emit Note(data);
        return (keccak256(data.length > 40 ? data[:40] : data), sha256(data));
    }
}

contract Signed {
    address owner;
    function check(bytes32 h, uint8 v, bytes32 r, bytes32 s) external view returns (bool) {
        return ecrecover(h, v, r, s) == owner;
    }
}
contract Signed_otherZero {
    address owner;
    function check(bytes32 h, uint8 v, bytes32 r, bytes32 s) external view returns (bool) {
        address signer = ecrecover(h, v, r, s);
        return signer != address(0) && signer == owner;
    }
}

contract Dirty {
    function low(uint8 x) external pure returns (uint256) { return x; }
}
contract Dirty_other {
    fallback(bytes calldata data) external returns (bytes memory) {
        require(data.length >= 36 && msg.sig == Dirty.low.selector);
        return abi.encode(uint8(data[35]));
    }
}

contract Fixed {
    address immutable owner = msg.sender;
    uint256 immutable fee;
    uint256 start;
    constructor(uint256 f) { fee = f; start = block.timestamp; }
    function get() external view returns (uint256) { return msg.sender == owner ? 0 : fee; }
}
contract Fixed_same {
    uint256 immutable fee;
    address immutable owner;
    uint256 start = block.timestamp;
    constructor(uint256 f) { owner = msg.sender; fee = f; }
    function get() external view returns (uint256 r) {
        (address o, uint256 f) = (owner, fee);
        assembly { r := mul(f, iszero(eq(caller(), o))) }
    }
}
contract Fixed_otherSwapped {
    address immutable owner = tx.origin;
    uint256 immutable rate;
    uint256 start;
    constructor(uint256 f) { rate = f; start = block.timestamp; }
    function get() external view returns (uint256) { return msg.sender == owner ? 0 : rate; }
}

// Loops

contract Total {
    uint256 total;
    uint256[] items;
    function add(uint256[] calldata xs) external {
        for (uint256 i; i < xs.length; i++) total += xs[i];
    }
    function largest() external view returns (uint256 m) {
        for (uint256 i; i < items.length; i++) if (items[i] > m) m = items[i];
    }
}
contract Total_same {
    uint256 total;
    uint256[] items;
    function add(uint256[] calldata xs) external {
        uint256 t = total;
        for (uint256 i; i != xs.length; ++i) t += xs[i];
        total = t;
    }
    function largest() external view returns (uint256 m) {
        uint256 n = items.length;
        for (uint256 i; i < n; ++i) {
            uint256 x = items[i];
            m = x >= m ? x : m;
        }
    }
}
contract Total_sameLateCheck {
    uint256 total;
    uint256[] items;
    function add(uint256[] calldata xs) external {
        uint256 t;
        for (uint256 i; i < xs.length; ++i) t += xs[i];
        total += t;
    }
    function largest() external view returns (uint256 m) {
        if (items.length == 0) return 0;
        m = items[0];
        for (uint256 i = 1; i < items.length; i++) if (items[i] > m) m = items[i];
    }
}
contract Total_otherNarrowCounter {
    uint256 total;
    uint256[] items;
    function add(uint256[] calldata xs) external {
        for (uint8 i; i < xs.length; i++) total += xs[i];
    }
    function largest() external view returns (uint256 m) {
        for (uint256 i; i < items.length; i++) if (items[i] > m) m = items[i];
    }
}

contract Sum {
    function sum(uint256[] calldata xs) external pure returns (uint256 s) {
        for (uint256 i; i < xs.length; i++) s += xs[i];
    }
}
contract Sum_sameByTwos {
    function sum(uint256[] calldata xs) external pure returns (uint256 s) {
        uint256 i;
        for (; i + 1 < xs.length; i += 2) {
            s += xs[i];
            s += xs[i + 1];
        }
        if (i < xs.length) s += xs[i];
    }
}
contract Sum_otherFortieth {
    function sum(uint256[] calldata xs) external pure returns (uint256 s) {
        for (uint256 i; i < xs.length; i++) if (i != 40) s += xs[i];
    }
}

contract Drop {
    function drop(IToken t, address[] calldata to, uint256 amount) external {
        for (uint256 i; i < to.length; i++) {
            require(t.transfer(to[i], amount), "fail");
            emit Paid(to[i], amount);
        }
    }
}
contract Drop_same {
    function drop(IToken t, address[] calldata to, uint256 amount) external {
        uint256 n = to.length;
        for (uint256 i; i != n;) {
            address who = to[i];
            if (!t.transfer(who, amount)) revert("fail");
            emit Paid(who, amount);
            unchecked { ++i; }
        }
    }
}
contract Drop_otherStopsAtTwenty {
    function drop(IToken t, address[] calldata to, uint256 amount) external {
        for (uint256 i; i < to.length && i < 20; i++) {
            require(t.transfer(to[i], amount), "fail");
            emit Paid(to[i], amount);
        }
    }
}

contract Prefix {
    function sums(uint256[] memory xs) external pure returns (uint256[] memory out) {
        out = new uint256[](xs.length);
        uint256 s;
        for (uint256 i; i < xs.length; i++) {
            s += xs[i];
            out[i] = s;
        }
    }
}
contract Prefix_same {
    function sums(uint256[] memory xs) external pure returns (uint256[] memory out) {
        uint256 n = xs.length;
        out = new uint256[](n);
        uint256 s;
        for (uint256 i; i != n; ++i) out[i] = s = xs[i] + s;
    }
}

contract Find {
    function find(address[] calldata xs, address x) external pure returns (int256) {
        for (uint256 i; i < xs.length; i++) if (xs[i] == x) return int256(i);
        return -1;
    }
}
contract Find_same {
    function find(address[] calldata xs, address x) external pure returns (int256) {
        uint256 i;
        while (i < xs.length && xs[i] != x) ++i;
        return i == xs.length ? -1 : int256(i);
    }
}
contract Find_otherLast {
    function find(address[] calldata xs, address x) external pure returns (int256 at) {
        at = -1;
        for (uint256 i; i < xs.length; i++) if (xs[i] == x) at = int256(i);
    }
}

contract Pairs {
    function unique(uint256[] calldata xs) external pure returns (uint256 n) {
        for (uint256 i; i < xs.length; i++) {
            for (uint256 j; j < i; j++) if (xs[i] == xs[j]) n++;
        }
    }
}
contract Pairs_sameNested {
    function unique(uint256[] calldata xs) external pure returns (uint256 n) {
        for (uint256 i; i != xs.length; ++i) {
            uint256 x = xs[i];
            for (uint256 j; j != i; ++j) if (xs[j] == x) n += 1;
        }
    }
}

contract Count {
    function bits(uint256 x) external pure returns (uint256 n) {
        while (x != 0) { n++; x >>= 1; }
    }
}
contract Count_same {
    function bits(uint256 x) external pure returns (uint256 n) {
        for (; x > 0; x /= 2) n += 1;
    }
}

// What the mutation test mutates, unless it is given another.

contract Token {
    string public name;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Transfer(address indexed from, address indexed to, uint256 amount);
    error Short(uint256 held);

    function approve(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] = amount;
        return true;
    }
    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        if (from != msg.sender) allowance[from][msg.sender] -= amount;
        if (balanceOf[from] < amount) revert Short(balanceOf[from]);
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
        return true;
    }
}

// One side allocates in every turn, and the other never does.
contract Payroll {
    function pay(address[] calldata to) external {
        for (uint256 i; i < to.length; i++) { (bool ok,) = to[i].call{value: 1}(""); require(ok); }
    }
}
contract Payroll_same {
    function pay(address[] calldata to) external {
        for (uint256 i; i < to.length; i++) {
            address who = to[i];
            assembly { if iszero(call(gas(), who, 1, 0, 0, 0, 0)) { revert(0, 0) } }
        }
    }
}

contract Times {
    function f(uint64 n, uint128 x) external pure returns (uint256 s) {
        for (uint256 i; i < n; i++) s += x;
    }
}
contract Times_sameProduct {
    function f(uint64 n, uint128 x) external pure returns (uint256) { return uint256(n) * x; }
}

// Only one side takes the slot for a length.
contract Number {
    uint256 n;
    function f() external view returns (uint256) { return n; }
}
contract Number_otherLength {
    uint256[] items;
    function f() external view returns (uint256) { return uint64(items.length); }
}

contract Tally {
    function f(uint256[] calldata xs, uint256 least) external pure returns (uint256 n) {
        for (uint256 i; i < xs.length; i++) if (xs[i] >= least) n++;
    }
}
contract Tally_sameByWhatIsLeft {
    function f(uint256[] calldata xs, uint256 least) external pure returns (uint256 n) {
        n = xs.length;
        for (uint256 i; i < xs.length; i++) if (xs[i] < least) n--;
    }
}

// These have tests of their own.

abstract contract Spender {
    function earlier() external payable virtual returns (uint256);
    function spend(address payable to) external payable returns (bool ok) {
        to.transfer(msg.value);
        (ok,) = address(this).delegatecall(abi.encodeCall(this.earlier, ()));
    }
}
contract SpenderChecked is Spender {
    function earlier() external payable override returns (uint256) {
        return address(this).balance - msg.value;
    }
}
contract SpenderUnchecked is Spender {
    function earlier() external payable override returns (uint256) {
        unchecked { return address(this).balance - msg.value; }
    }
}

contract AlwaysWrites {
    uint256 n;
    function set(uint256 x) external { n = x; }
    function run(IToken t) external { t.poke(); }
}
contract SometimesWrites {
    uint256 n;
    function set(uint256 x) external { if (n != x) n = x; }
    function run(IToken t) external { t.poke(); }
}

contract Honest {}
contract Impostor {
    constructor() { assembly { mstore(0, 0x33ff) return(30, 2) } }
}
