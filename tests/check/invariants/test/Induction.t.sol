// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import "./Base.sol";

contract Token {
    mapping(address => uint256) public balanceOf;
    uint256 public supply;

    function mint(address to, uint128 amount) external {
        supply += amount;
        unchecked { balanceOf[to] += amount; }
    }

    function transfer(address to, uint256 amount) external {
        balanceOf[msg.sender] -= amount;
        unchecked { balanceOf[to] += amount; }
    }
}

contract SumTest {
    Token token = new Token();

    function setUp() public { token.mint(BOB, 7); }

    /// @custom:expect proved
    function invariant_twoHolders() public view {
        assert(token.balanceOf(ALICE) + token.balanceOf(BOB) <= token.supply());
    }

    /// @custom:expect proved
    function invariant_anyHolder() public view returns (bool) {
        return token.balanceOf(vm.randomAddress()) <= token.supply();
    }

    /// @custom:expect refuted; 1 moves; it returns false
    function invariant_onlyBob() public view returns (bool) {
        return token.balanceOf(BOB) == token.supply();
    }
}

contract Bank {
    mapping(address => uint256) public credit;

    function deposit() external payable { credit[msg.sender] += msg.value; }

    function withdraw(uint256 amount) external {
        credit[msg.sender] -= amount;
        (bool paid,) = msg.sender.call{value: amount}("");
        require(paid);
    }
}

contract EtherTest {
    Bank bank = new Bank();

    function setUp() public { vm.deal(ALICE, 5); }

    /// @custom:expect proved
    function invariant_solvent() public view { assert(bank.credit(BOB) <= address(bank).balance); }

    /// @custom:expect refuted; 1 moves; wait
    function invariant_noGifts() public view { assert(BOB.balance == 0); }

    /// @custom:expect refuted; 1 moves; deposit
    function invariant_senderPays() public view { assert(ALICE.balance >= 5); }
}

contract Pool {
    Token public token;
    bool public paused;
    uint64 public rounds;
    uint256 public minted;

    constructor(Token chosen) { token = chosen; }

    function flip() external { paused = !paused; rounds++; }

    function issue(uint128 amount) external {
        require(!paused);
        minted += amount;
        token.mint(address(this), amount);
    }
}

/// The token's address shares a slot with values that change.
contract CallingTest {
    Token token = new Token();
    Pool pool = new Pool(token);

    /// @custom:expect proved
    function invariant_minted() public view { assert(pool.minted() <= token.supply()); }

    /// @custom:expect proved
    function invariant_sameToken() public view { assert(pool.token() == token); }

    /// @custom:expect refuted; 1 moves; mint
    function invariant_onlyPoolMints() public view { assert(pool.minted() == token.supply()); }
}

contract Escrow {
    enum Phase { Open, Funded, Done }

    Phase phase;
    uint256 price;
    uint256 public paidIn;
    uint256 public paidOut;

    function fund(uint64 amount) external {
        require(phase == Phase.Open);
        (phase, price) = (Phase.Funded, amount);
        paidIn += amount;
    }

    function release() external {
        require(phase == Phase.Funded);
        phase = Phase.Done;
        paidOut += price;
    }

    function reopen() external {
        require(phase == Phase.Done);
        phase = Phase.Open;
    }
}

contract PhaseTest {
    Escrow escrow = new Escrow();

    /// @custom:expect proved
    function invariant_flows() public view { assert(escrow.paidOut() <= escrow.paidIn()); }
}

contract Scores {
    mapping(address => uint256) public score;

    function set(uint256 value) external { require(value <= 100); score[msg.sender] = value; }
    function copy(address from) external { score[msg.sender] = score[from]; }
}

contract EveryKeyTest {
    Scores scores = new Scores();

    /// @custom:expect proved
    function invariant_capped() public view { assert(scores.score(ALICE) <= 100); }
}

contract Thirds {
    uint256 public a;
    uint256 public b;

    function step() external { a += 3; }
    function follow() external { b = a; }
}

contract HelpedTest {
    Thirds thirds = new Thirds();

    /// @custom:expect proved
    function invariant_leader() public view { assert(thirds.a() % 3 == 0); }

    /// @custom:expect proved
    function invariant_follower() public view { assert(thirds.b() % 3 == 0); }
}

/// The false invariant would make the other inductive.
contract NotHelpedTest {
    Thirds thirds = new Thirds();

    /// @custom:expect refuted; 1 moves
    function invariant_still() public view { assert(thirds.a() == 0); }

    /// @custom:expect refuted; 2 moves
    function invariant_stillToo() public view { assert(thirds.b() == 0); }
}

contract UnhelpedTest {
    Thirds thirds = new Thirds();

    /// @custom:expect bounded; Thirds.follow does not keep it; --invariant-depth: 3
    function invariant_unproved() public view { assert(thirds.b() % 3 == 0); }

    /// @custom:expect refuted; 13 moves
    function invariant_pastTheDepth() public view { assert(thirds.b() != 36); }

    /// @custom:expect refuted; 0 moves; Panic(0x11)
    function invariant_reverts() public view { thirds.a() - 1; }

    /// @custom:expect unknown; reach the end
    function invariant_neverRuns() public pure { vm.assume(false); }
}

contract Clock {
    uint256 public last;
    bool public late;
    bool public relayed;

    function tick() external { last = block.timestamp; }
    function expire() external { require(block.timestamp > 30 days); late = true; }
    function relay() external { relayed = tx.origin != msg.sender; }
}

contract CircumstanceTest {
    Clock clock = new Clock();

    /// @custom:expect proved; time passes only up to 2^64
    function invariant_past() public view { assert(clock.last() <= block.timestamp); }

    /// @custom:expect refuted; 1 moves; expire
    function invariant_early() public view { assert(!clock.late()); }

    /// @custom:expect refuted; 1 moves
    function invariant_timeStands() public view { assert(block.number == 1); }

    /// @custom:expect refuted; 1 moves; relay
    function invariant_direct() public view { assert(!clock.relayed()); }
}

contract Capped {
    uint256 public immutable cap;
    uint256 public used;

    constructor(uint256 chosen) { cap = chosen; }

    function use(uint256 amount) external { used += amount; require(used <= cap); }
}

contract SymbolicStartTest {
    Capped capped;

    function setUp() public { capped = new Capped(vm.randomUint()); }

    /// @custom:expect proved
    function invariant_withinCap() public view { assert(capped.used() <= capped.cap()); }

    /// @custom:expect refuted; 1 moves
    function invariant_belowOneCap() public view { assert(capped.used() != 12345); }
}
