// SPDX-License-Identifier: MIT
// Most of these are false only after more calls than the search makes, or by a route that an
// arbitrary state could miss.
pragma solidity ^0.8.24;

import "./Base.sol";

contract Child {
    Factory immutable parent = Factory(msg.sender);

    function poke() external { parent.report(); }
}

contract Factory {
    mapping(address => bool) isChild;
    bool public reported;

    function make() external { isChild[address(new Child())] = true; }
    function report() external { require(isChild[msg.sender] && msg.sender != tx.origin); reported = true; }
}

contract CreationTest {
    Factory factory = new Factory();

    function targetSenders() public pure returns (address[] memory) { return one(ALICE); }

    /// @custom:expect refuted; 2 moves; Child.poke
    function invariant_noReport() public view { assert(!factory.reported()); }

    /// @custom:expect bounded; Factory.make creates or destroys an account
    function invariant_trivial() public pure {}
}

/// Its tricks take effect only at the fifth call.
abstract contract Slow {
    uint256 calls;

    function step() external { if (++calls == 5) trick(); }
    function trick() internal virtual;
}

contract Etcher is Slow {
    function trick() internal override { vm.etch(ALICE, hex"00"); }
}

contract EtchTest {
    Slow slow = new Etcher();

    /// @custom:expect refuted; 5 moves
    function invariant_noCode() public view { assert(ALICE.code.length == 0); }
}

contract FeeSetter is Slow {
    function trick() internal override { vm.fee(5); }
}

contract SettingTest {
    Slow slow = new FeeSetter();

    /// @custom:expect refuted; 5 moves
    function invariant_fee() public view { assert(block.basefee == 0); }
}

contract Rewinder is Slow {
    function trick() internal override { vm.warp(0); }
}

contract RewindTest {
    Slow slow = new Rewinder();

    /// @custom:expect refuted; 5 moves
    function invariant_forward() public view { assert(block.timestamp > 0); }
}

contract Storer is Slow {
    function trick() internal override { vm.store(msg.sender, bytes32(uint256(1)), bytes32(uint256(1))); }
}

contract StoreTest {
    Slow slow = new Storer();
    uint256 untouched;

    /// @custom:expect refuted; 5 moves
    function invariant_ownStorage() public view { assert(untouched == 0); }
}

contract Restorer is Slow {
    function trick() internal override { vm.revertToState(0); }
}

contract SnapshotTest {
    Slow slow = new Restorer();
    bool isReady;

    function setUp() public {
        vm.snapshotState();
        isReady = true;
    }

    /// @custom:expect refuted; 5 moves
    function invariant_ready() public view { assert(isReady); }
}

contract Asserter is Slow {
    function trick() internal pure override { assert(false); }
}

contract TargetAssertTest {
    Slow slow = new Asserter();

    /// @custom:expect refuted; 5 moves; Panic(0x01)
    function invariant_empty() public pure {}
}

contract Dealer {
    uint256 calls;
    bool public sawRiches;

    function look() external { if (ALICE.balance >= 2 ** 200) sawRiches = true; }
    function step() external { if (++calls == 5) vm.deal(ALICE, 2 ** 200); }
}

contract RichTest {
    Dealer dealer = new Dealer();

    /// @custom:expect refuted; 6 moves
    function invariant_modest() public view { assert(!dealer.sawRiches()); }
}

contract Mirror {
    function sender() external view returns (address) { return msg.sender; }
}

contract Pranker {
    Mirror immutable mirror = new Mirror();
    uint256 calls;
    bool public fooled;

    function look() external { if (mirror.sender() != address(this)) fooled = true; }
    function step() external { if (++calls == 5) vm.startPrank(ALICE); }
}

contract PrankTest {
    Pranker pranker = new Pranker();

    /// @custom:expect refuted; 6 moves
    function invariant_honest() public view { assert(!pranker.fooled()); }
}

contract Wild {
    uint256 public guarded = 1;
    uint256 calls;

    function write(uint256 slot) external {
        if (++calls > 4) assembly { sstore(slot, 0) }
    }
}

contract WildWriteTest {
    Wild wild = new Wild();

    /// @custom:expect refuted; 5 moves
    function invariant_guarded() public view { assert(wild.guarded() == 1); }
}

contract Folded {
    mapping(uint256 => uint256) entries;
    uint256 next;

    function fill() external { entries[next++] = 1; }
    function fifth() external view returns (uint256) { return entries[4]; }
}

/// The optimiser folds the hash of the constant key.
contract FoldedSlotTest {
    Folded folded = new Folded();

    /// @custom:expect refuted; 5 moves
    function invariant_unfilled() public view { assert(folded.fifth() == 0); }
}

contract Lists {
    uint256[] public items;
    uint256[6] public fixedItems;
    address public keeper = ALICE;
    uint256 public next;

    function push() external { items.push(7); fixedItems[next++] = 7; }
    function count() external view returns (uint256) { return items.length; }
}

contract ArrayTest {
    Lists lists = new Lists();

    /// @custom:expect refuted; 5 moves
    function invariant_items() public view { assert(lists.count() < 5 || lists.items(4) == 0); }

    /// @custom:expect refuted; 5 moves
    function invariant_fixedItems() public view { assert(lists.fixedItems(4) == 0); }

    /// @custom:expect proved
    function invariant_counted() public view { assert(lists.count() == lists.next()); }

    /// @custom:expect proved
    function invariant_keeper() public view { assert(lists.keeper() == ALICE); }
}

contract Looper {
    uint256 public turns;

    function spin(uint16 count) external { for (uint256 i; i < count; i++) if (i == 300) turns = i; }
}

contract LoopTest {
    Looper looper = new Looper();

    /// @custom:expect refuted; 1 moves
    function invariant_short() public view { assert(looper.turns() == 0); }
}

contract Receiver {
    bool public paid;
    bool public fell;

    receive() external payable { paid = true; }
    fallback() external { if (msg.data.length > 4) fell = true; }
}

contract FallbackTest {
    Receiver receiver = new Receiver();

    /// @custom:expect refuted; 1 moves
    function invariant_unpaid() public view { assert(!receiver.paid()); }

    /// @custom:expect refuted; 1 moves
    function invariant_upright() public view { assert(!receiver.fell()); }
}

contract Bomb {
    constructor() payable {}

    function go() external { selfdestruct(payable(BOB)); }
}

contract DestructionTest {
    Bomb bomb;

    function setUp() public { bomb = new Bomb{value: 1}(); }

    /// @custom:expect refuted; 1 moves; Bomb.go
    function invariant_funded() public view { assert(address(bomb).balance > 0); }
}

contract Leaky {
    mapping(address => uint256) public balanceOf;
    uint256 public supply;
    uint256 calls;

    function mint(uint64 amount) external { balanceOf[msg.sender] += amount; supply += amount; }

    function move(address to, uint64 amount) external {
        require(++calls > 3 || to != msg.sender);
        uint256 theirs = balanceOf[to];
        balanceOf[msg.sender] -= amount;
        balanceOf[to] = theirs + amount;
    }
}

contract AliasTest {
    Leaky leaky = new Leaky();

    function targetSenders() public pure returns (address[] memory) { return one(ALICE); }

    /// @custom:expect refuted; 5 moves
    function invariant_share() public view { assert(leaky.balanceOf(ALICE) <= leaky.supply()); }
}

contract Counter {
    uint256 public count;

    function bump(uint256) external { count++; }
}

contract FreshInputTest {
    Counter counter = new Counter();
    uint256 scratch;

    /// @custom:expect refuted; 5 moves
    function invariant_ownInput() public view { assert(counter.count() < 5 || vm.randomUint() != 9); }

    /// @custom:expect proved
    function invariant_writesDoNotLast() public { assert(scratch++ == 0); }
}

contract Shell {
    function run() external { vm.ffi(named("true")); }
}

contract UnsupportedTest {
    Shell shell = new Shell();

    /// @custom:expect unknown; ffi
    function invariant_unjudged() public pure {}
}

contract Unwinder {
    mapping(address => uint256) public held;
    uint256 public total;
    uint256 immutable beforeBirth;

    constructor(uint256 snapshot) { beforeBirth = snapshot; }

    function mint(uint64 amount) external {
        held[msg.sender] += amount;
        total += amount;
    }

    function burn(uint256 amount) external {
        held[msg.sender] -= amount;
        unchecked { total -= amount; }
    }

    function rewind() external {
        if (held[msg.sender] > total) vm.revertToState(beforeBirth);
    }
}

contract UnwinderTest {
    Unwinder token;

    function setUp() public { token = new Unwinder(vm.snapshotState()); }

    /// @custom:expect proved
    function invariant_snapshotOlderThanTheTarget() public view {
        assert(token.held(ALICE) <= token.total());
    }
}
