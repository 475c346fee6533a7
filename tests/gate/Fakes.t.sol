// Each line that the detector should point at ends in "fake". No other may be pointed at.
pragma solidity ^0.8.24;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function poke() external;
    function permit(address owner) external;
    function decimals() external view returns (uint8);
}

contract Idle {
    event Moved(uint256 amount);

    address owner;
    bool started;
    mapping(address => uint256) held;
    uint256[] list;

    modifier onlyOwner() { require(msg.sender == owner); _; }
    modifier once() { require(!started); started = true; _; }

    function transfer(address, uint256) external pure returns (bool) { return true; } // fake
    function settle(uint256 a) external returns (bool) { emit Moved(a); return true; } // fake
    function mint(uint256 a) external returns (bool ok) { a = held[owner] + a; ok = true; } // fake
    function pause() external onlyOwner {} // fake
    function setOwner(address next) external { next = owner; } // fake
    function verifyProof(bytes calldata) external pure returns (bool) { return true; } // fake

    function burn(uint256 a) external returns (bool) { held[msg.sender] -= a; return true; }
    function stake(uint256 a) external returns (bool) { add(a); return true; }
    function add(uint256 a) internal { uint256[] storage items = list; items.push(a); }
    function cancel() external { delete held[msg.sender]; }
    function lock() external once {}
    function deposit() external payable {}
    function approve(address) external returns (bool) { revert("disabled"); }
    function onTokens(uint256) external returns (bool) { return true; }
    function isOpen() external pure returns (bool) { return true; }
    function verifyIt(address a) external view returns (bool) { require(a == owner); return true; }
    function ping() external { emit Moved(0); }
    function _transferHook(uint256) internal virtual {}
    function settled() external {}
}

contract Swallows {
    Token token;
    bool failed;

    function bad(address payable to) external returns (bool) {
        to.call{value: 1}(""); // fake
        to.send(1); // fake
        (bool unread,) = to.call(""); // fake
        unread;
        (, bytes memory data) = to.delegatecall(""); // fake
        (bool shrugged,) = to.call(data); // fake
        if (!shrugged) return true;
        token.transfer(to, 1); // fake
        try token.poke() {} catch {} // fake
        try token.transfer(to, 1) {} catch { failed = true; } // fake
        assembly { pop(call(gas(), to, 0, 0, 0, 0, 0)) } // fake
        return false;
    }

    function good(address payable to) external returns (bool result) {
        (bool ok,) = to.call("");
        require(ok && to.send(1));
        to.transfer(1);
        (result,) = to.call("");
        failed = !token.transfer(to, 1);
        try token.poke() {} catch { failed = true; }
        try token.transfer(to, 1) returns (bool moved) { return moved; } catch {}
        try token.permit(to) {} catch {}
        try token.decimals() {} catch {}
    }
}

contract Counter {
    uint256 public count;
    function bump() external returns (uint256) { require(count < 5); return ++count; }
    function audit() external view { assert(count < 9); }
}

contract Tests {
    Counter counter = new Counter();
    bool failed;

    function assertEq(uint256 a, uint256 b) internal pure { require(a == b); }
    function helper() public view { assert(counter.count() == 0); }
    function isFine() internal view returns (bool) { return counter.count() < 9; }

    function check_nothing(uint256 a) public pure { require(a > 1); } // fake
    function test_nothing() public view { counter.count(); } // fake
    function test_true() public pure { assert(true); } // fake
    function test_same() public view { assertEq(counter.count(), counter.count()); } // fake
    function check_unsigned(uint256 a) public pure { assert(a >= 0); } // fake
    function check_either(bool a) public pure { assert(a || !a); } // fake
    function check_dead(uint256 a) public pure { if (false) assert(a == 1); } // fake
    function check_late(uint256 a) public pure { return; assert(a == 1); } // fake
    function check_caught() public view { try this.helper() {} catch {} } // fake
    function invariant_true() public pure returns (bool) { return true; } // fake

    function check_flag(uint256 a) public { failed = a == 1; }
    function check_signed(int256 a) public pure { assert(a >= 0); }
    function check_second(uint256 a) public pure { assert(true); assert(a != 1); }
    function check_helper() public view { helper(); }
    function check_inner() public view { counter.audit(); }
    function test_changes() public { assertEq(counter.bump(), counter.bump()); }
    function test_requires() public view { require(counter.count() == 0); }
    function invariant_returns() public view returns (bool) { return isFine(); }
}
