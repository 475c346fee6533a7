"""Generated inputs of any size. Each function gives the text of its files, by path."""

Files = dict[str, str]

HEAD = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.24;\n"
SETTINGS = {"foundry.toml": '[profile.default]\nevm_version = "cancun"\n'}
TOKEN = """
contract Token {
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    constructor(uint256 supply) { balanceOf[msg.sender] = totalSupply = supply; }
    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        return true;
    }
}
"""


def tests(contracts: int, each: int) -> Files:
    files = SETTINGS | {"src/Token.sol": HEAD + TOKEN}
    for contract in range(contracts):
        body = "".join(
            f"""
    function check_transfer{test}(address to, uint256 amount) external {{
        require(to != address(this) && amount > {test});
        token.transfer(to, amount);
        assert(token.balanceOf(to) > {test});
    }}"""
            for test in range(contract * each, (contract + 1) * each)
        )
        files[f"test/T{contract}.t.sol"] = f"""{HEAD}import "../src/Token.sol";
contract T{contract} {{
    Token token;
    function setUp() external {{ token = new Token(1e24); }}{body}
}}
"""
    return files


def pool(index: int, has_clauses: bool, is_terse: bool = False) -> str:
    """A fee that the owner sets, and a ledger that anyone adds to."""
    fee, stake, total = f"fee{index}", f"stake{index}", f"total{index}"
    add = f"{total} += amount" if is_terse else f"{total} = {total} + amount"
    text = f"""
    uint256 public {fee};
    uint256 {total};
    mapping(address => uint256) public {stake};
    /// @custom:guard msg.sender == owner
    /// @custom:ensures {fee} == value
    /// @custom:modifies {fee}
    function setFee{index}(uint256 value) external {{
        require(msg.sender == owner && value <= {1000 + index});
        {fee} = value;
    }}
    /// @custom:ensures {stake}[msg.sender] == old({stake}[msg.sender]) + amount
    /// @custom:ensures {total} >= old({total})
    /// @custom:ensures-err amount <= {fee} || {total} + amount > type(uint256).max
    function join{index}(uint256 amount) external {{
        require(amount > {fee});
        {add};
        {stake}[msg.sender] += amount;
    }}
    /// @custom:guard amount <= {stake}[msg.sender]
    /// @custom:modifies {stake}[msg.sender], {total}
    function leave{index}(uint256 amount) external {{
        {stake}[msg.sender] -= amount;
        unchecked {{ {total} -= amount; }}
    }}
"""
    lines = text.splitlines(keepends=True)
    return "".join(line for line in lines if has_clauses or "@custom" not in line)


def pools(name: str, count: int, has_clauses: bool, is_terse: bool = False, first: int = 0) -> str:
    indices = range(first, first + count)
    invariants = "".join(
        f"/// @custom:invariant sum(stake{index}) == total{index}\n"
        f"/// @custom:invariant fee{index} <= {1000 + index}\n"
        for index in indices
        if has_clauses
    )
    body = "".join(pool(index, has_clauses, is_terse) for index in indices)
    return f"{HEAD}{invariants}contract {name} {{\n    address owner = msg.sender;{body}}}\n"


def large(count: int) -> Files:
    return SETTINGS | {"src/Large.sol": pools("Large", count, False)}


def twins(count: int) -> Files:
    return {f"{name}.sol": pools(name, count, False, name == "B") for name in "AB"}


def clauses(count: int) -> Files:
    """Ten clauses for each pool."""
    return SETTINGS | {"src/Large.sol": pools("Large", count, True)}


def sources(count: int) -> Files:
    return SETTINGS | {f"src/P{n}.sol": pools(f"P{n}", 1, True, first=n) for n in range(count)}


def specification(count: int) -> Files:
    body = "".join(
        f"""
    storage total{index}: u256
    storage stake{index}: map<address, u256>
    invariant sum(stake{index}) == total{index}
    pub fn leave{index}(amount: u256)
        requires stake{index}[msg.sender] >= amount
        ensures stake{index}[msg.sender] == old(stake{index}[msg.sender]) - amount
        ensures total{index} == old(total{index}) - amount
"""
        for index in range(count)
    )
    return {"pools.spec": f"// SPDX-License-Identifier: MIT\ncontract Pools {{{body}}}\n"}
