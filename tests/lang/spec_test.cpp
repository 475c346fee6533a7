#include <map>

#include "base/file.hpp"
#include "lang/clauses.hpp"
#include "lang/spec/compile.hpp"
#include "solidity.hpp"

namespace assay::lang::spec {
namespace {

using test::has;

Compiled translate(const std::string& text) { return compile({.name = "A.spec", .text = text}); }

std::string solidity_of(const std::string& members) {
    return translate("contract A {\nstorage x: u256\nstorage m: map<address, u256>\n" + members +
                     "\n}")
        .text();
}

TEST(Spec, DerivesABodyThatReadsOldValuesFirst) {
    EXPECT_TRUE(has(solidity_of(R"(
        pub fn give(to: address, amount: u256)
            requires m[msg.sender] >= amount
            ensures m[msg.sender] == old(m[msg.sender]) - amount
            ensures m[to] == old(m[to]) + amount)"),
                    R"(
    /// @custom:guard m[msg.sender] >= amount
    /// @custom:ensures m[msg.sender] == old(m[msg.sender]) - amount
    /// @custom:ensures m[to] == old(m[to]) + amount
    /// @custom:modifies m[msg.sender], m[to]
    function give(address to, uint256 amount) external {
        require(m[msg.sender] >= amount, "m[msg.sender] >= amount");
        uint256 oldM = m[to];
        m[msg.sender] = m[msg.sender] - amount;
        m[to] = oldM + amount;
    }
)"));
    EXPECT_TRUE(has(solidity_of("pub fn f(a: address) ensures m[a] == x ensures x == 1"),
                    "x = 1;\n        m[a] = x;"));
}

TEST(Spec, KeepsTheMeaningOfOperators) {
    const std::string text = solidity_of(R"(
        pub fn f(a: u256, b: bool) -> u256
            guard (b ==> a > 1) && !(b && a == 2) else No
            ensures (forall (k: u8) k < a || b) ==> result == (x - (a - 1)) * (2 ** 3) ** 2
        { return u8(a) }
        error No)");
    EXPECT_TRUE(has(text, "if (!((!b || a > 1) && !(b && a == 2))) revert No();"));
    EXPECT_TRUE(
        has(text, "(forall (uint8 k) k < a || b) ==> result == (x - (a - 1)) * (2 ** 3) ** 2"));
    EXPECT_TRUE(has(text, "assert(a <= type(uint8).max);"));
}

TEST(Spec, PointsAtMistakes) {
    const std::map<std::string, std::string> cases = {
        {"pub fn f() { x = yy }", "A.spec:4:18: unknown name `yy`"},
        {"pub fn f() ensure x == 1", "`ensures`?"},
        {"pub fn f(a: u265) {}", "`u256`?"},
        {"pub fn f(x: u256) {}", "already declared, on line 2"},
        {"pub fn f(after: u256) {}", "reserved"},
        {"pub fn f(a: u256) { a = 1 }", "never changes"},
        {"pub fn f(a: u256) ensures a == x", "what a place becomes"},
        {"pub fn f() ensures x > 1", "what a place becomes"},
        {"pub fn f() -> u256 { if x > 1 { return 1 } }", "without a value"},
        {"pub fn f() requires sum(m) > 0 {}", "cannot compute"},
        {"pub fn f() { x = old(x) }", "cannot compute"},
        {"pub fn f() { f() }", "cannot call itself"},
        {"fn f() {}", "nothing calls"},
        {"pub fn f() { let a: u8 = x }", "may not fit"},
        {"pub fn f(a: i8) { x = x + a }", "mixes"},
        {"error E\npub fn f() { return E }", "the signature lacks"},
        {"pub fn f() ensures_err x == 1 {}", "returns no error"},
        {"fn g() -> u256 { x = 1; return 1 }\npub fn f() { x = x + g() }", "larger expression"},
        {"interface T { fn t() -> bool }\npub fn f(a: T) { a.t() }", "is not used"},
        {"pub fn f() -> () | E ensures_err x == 0 { send(msg.sender, 1); return E }",
         "before it changes"},
        {"pub fn f() { x = 1 x = 2 }", "a new line"},
        {"pub fn f() {", "the text ends"},
        {"storage z: " + std::string(5000, '['), "more than 32 deep"},
        {std::string(300'000, ' '), "longer than"},
    };
    for (const auto& [members, part] : cases) {
        EXPECT_TRUE(has(test::input_error([&] { solidity_of(members); }), part));
    }
}

TEST(Spec, GivesSolidityThatCompilesWithItsClauses) {
    const Compiled compiled = translate(read_file("tests/lang/everything.spec"));
    const project::Project project = test::compile(compiled.text());
    const ProjectClauses clauses = find_clauses(project);
    EXPECT_TRUE(clauses.unused.empty());
    EXPECT_EQ(clauses.contracts.at(0).loops.size(), 2);
    std::vector<std::string> obligations;
    for (const Line& line : compiled.lines) {
        if (line.may_panic) obligations.push_back(on_one_line(line.text));
    }
    EXPECT_TRUE(std::ranges::contains(obligations, "x = x - n;"));
    EXPECT_TRUE(std::ranges::contains(obligations, "pair[0] = -by;"));
    EXPECT_FALSE(std::ranges::contains(obligations, "return n / 2;"));
}

}  // namespace
}  // namespace assay::lang::spec
