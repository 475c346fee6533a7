#include "lang/clauses.hpp"

#include <map>

#include "base/file.hpp"
#include "lang/evaluate.hpp"
#include "lang/parse.hpp"
#include "lang/tags.hpp"
#include "project/syntax.hpp"
#include "solidity.hpp"
// Second, since its namespace hides GoogleTest's.
#include "sandbox.hpp"

namespace assay::lang {
namespace {

using test::has;

constexpr const char* source = R"(pragma solidity ^0.8.28;
type Price is uint96;
uint constant HALF = 7 / 2 * 2e-1 * 10;
library Maths {
    uint8 constant TOP = uint8(3) << 7;
    /// @custom:ensures result >= x
    function used(uint x) internal pure returns (uint) { return x; }
    /// @custom:ensures result == 0
    function unused() internal pure returns (uint) { return 0; }
}
interface Counter {
    /// @custom:ensures result == amount + small
    function bump(uint amount) external returns (uint);
}
/// @custom:invariant secret == 1
abstract contract Base { uint private secret; /** @custom:guard n > 0 */ constructor(uint n) { secret = n; } }
/**
 * @title Caf)"
                               "\u00e9"
                               R"(
 * @custom:security-contact someone@example.com
 * @custom:invariant sum(held) ==
 *     12 // a remark
 * @dev The `@custom:invariant` above runs on two lines. */
contract Shop is Base(1), Counter {
    enum Stage { Open, Closed }
    struct Deal { uint8 a; int16 b; uint[3] c; Stage stage; bytes3 tag; Deal[] more; }
    uint private secret = 2;
    uint8 small = 3;
    int24 negative = -5;
    Price price = Price.wrap(8);
    bytes32 constant ROLE = keccak256("ROLE");
    bytes32 role = ROLE;
    uint constant MASK = ~(uint(1) << Maths.TOP);
    uint mask = MASK;
    mapping(address => uint64) held;
    mapping(int8 => mapping(bytes2 => Deal)) deals;
    mapping(string => uint) named;
    uint40[] packed;
    Deal[2] pair;
    string short_ = "abc";
    bytes long_ = "0123456789012345678901234567890123456789";
    uint transient lock;
    struct Block { uint number; }
    Block block = Block(4);

    function fill() external {
        held[address(1)] = 5;
        held[address(2)] = 7;
        Deal storage deal = deals[-1]["ab"];
        (deal.a, deal.b, deal.c[2], deal.stage, deal.tag) = (1, -2, 3, Stage.Closed, "xyz");
        deal.more.push().more.push().b = 4;
        named["key"] = 6;
        pair[1].a = 9;
        uint start = 1;
        /// @custom:invariant i <= 8 && packed.length == old(packed.length) + i * start
        for (uint40 i; i < 8; i++) packed.push(i);
    }
    /// @custom:guard msg.sender != who
    modifier not(address who) { _; }
    /// @custom:modifies nothing
    function bump(uint by) external view not(tx.origin) returns (uint) { return Maths.used(by) + small; }
})";

std::string with_crlf(std::string_view text) {
    std::string result = "\xEF\xBB\xBF";
    for (const char letter : text) result += letter == '\n' ? "\r\n" : std::string(1, letter);
    return result;
}

const project::Project& shop() {
    static const project::Project project = test::compile(with_crlf(source));
    return project;
}

/// The storage that the compiled contract really leaves.
class Deployed : public Environment {
public:
    explicit Deployed(const project::Contract& contract) {
        sandbox_.run(testing::Bytecode(contract.creation.bytes), 10'000'000);
        const Word selector = Word{project::selector_of("fill()")} << 224;
        const Address library = to_address(Word{0xf111});
        sandbox_.deploy(library, testing::Bytecode(contract.runtime.bytes));
        const Hash data = to_hash(selector);
        sandbox_.evm.run_message({.kind = evm::CallKind::call,
                                  .caller = testing::sender,
                                  .target = testing::contract,
                                  .code_address = library,
                                  .gas = 10'000'000_n,
                                  .data = data},
                                 {.origin = testing::sender});
    }

    Word load(Location location, const Word& slot, bool is_old) override {
        return is_old || location == Location::transient ? 0 : sandbox_.stored(slot);
    }
    std::vector<Word> keys(const Word& /*slot*/) override { return {1, 2, 2, 3, Word::max()}; }

private:
    testing::Sandbox sandbox_;
};

TEST(Clauses, ReadStorageAsTheCompilerLaysItOut) {
    const project::Contract& contract = *shop().find_contracts("Shop").at(0);
    const SolidityScope scope(shop(), contract);
    Deployed state(contract);
    for (const char* text : {
             "secret == 2 && Base.secret == 1 && small == 3 && negative == -5 && lock == 0",
             "block.number == 4",
             "Price.unwrap(price) == 8 && price == Price.wrap(8)",
             "role == ROLE && mask == MASK && HALF == 7 && Maths.TOP == 128",
             "sum(held) == 12 && held[address(2)] == 7 && old(held)[address(2)] == 0",
             "deals[-1]['ab'].b == -2 && deals[-1]['ab'].c[2] == 3 && deals[-1]['ab'].tag == 'xyz'",
             "deals[-1][0x6162].stage == Stage.Closed && type(Shop.Stage).max == Stage(1)",
             "deals[-1]['ab'].more[0].more[0].b == 4 && named['key'] == 6",
             "packed.length == 8 && sum(packed) == 28 && forall (uint i) i < 8 ==> packed[i] == i",
             "pair[1].a == 9 && sum(pair.a) == 9 && pair.length == 2",
             "bytes(short_).length == 3 && bytes(short_)[1] == 'b' && long_[33] == '3'",
             "keccak256(long_) == keccak256('0123456789012345678901234567890123456789')",
         }) {
        EXPECT_TRUE(evaluate(parse_condition(text, scope), state).holds()) << text;
    }
    EXPECT_FALSE(evaluate(parse_condition("deals[128]['ab'].a == 0", scope), state).value);
    EXPECT_EQ(locate(parse_locations("small, negative", scope).at(1), state)->offset, 1);
    EXPECT_TRUE(has(test::input_error([&] { parse_condition("fill() == 1", scope); }), "function"));
    EXPECT_TRUE(has(test::input_error([&] { parse_locations("MASK", scope); }), "not a place"));
}

TEST(Clauses, AttachThroughInheritanceModifiersAndLibraries) {
    const ProjectClauses all = find_clauses(shop());
    const ContractClauses& found = all.contracts.at(0);
    ASSERT_EQ(found.invariants.size(), 2);
    EXPECT_EQ(found.invariants[0].line, 20);
    EXPECT_EQ(found.invariants[0].text, "sum(held) == 12");
    EXPECT_EQ(found.invariants[1].condition.operands[0].variable.slot, 0);

    std::map<std::string, const FunctionClauses*> by_text;
    for (const FunctionClauses& group : found.functions) by_text[group.clauses[0].text] = &group;
    EXPECT_EQ(by_text.size(), 5);
    EXPECT_EQ(by_text.at("n > 0")->kind, FunctionClauses::Kind::internal);
    const FunctionClauses& inherited = *by_text.at("result == amount + small");
    EXPECT_EQ(inherited.function->name, "bump");
    const Expr& amount = inherited.clauses[0].condition.operands[1].operands[0];
    EXPECT_EQ(amount.variable.declaration->name(), "by");
    EXPECT_EQ(by_text.at("msg.sender != who")->clauses[0].condition.operands[1].context,
              Context::origin);
    EXPECT_EQ(by_text.at("result >= x")->kind, FunctionClauses::Kind::internal);
    EXPECT_TRUE(by_text.at("nothing")->clauses[0].locations.empty());
    EXPECT_EQ(found.loops.at(0).function->name(), "fill");
    ASSERT_EQ(all.unused.size(), 1);
    EXPECT_EQ(all.unused[0].function, "unused");
}

TEST(Clauses, RefuseTagsInTheWrongPlace) {
    // Comments do not change the tree, so a blank of the same size can be written over.
    const std::string blank(60, ' ');
    const project::Project clean = test::compile(
        blank + "\ncontract C {" + blank + "\nuint x;" + blank + "\nfunction f() public {" + blank +
        "\nassembly {" + blank + "\nfor {} 0 {} {} }" + blank + "\n} }");
    const auto error = [&](size_t gap, const std::string& comment) {
        project::Project project = clean;
        std::string& text = project.sources[0].text;
        size_t at = 0;
        for (size_t i = 0; i < gap; ++i) at = text.find(blank, at + blank.size());
        text.replace(at, comment.size(), comment);
        return test::input_error([&] { find_clauses(project); });
    };
    EXPECT_TRUE(has(error(0, "/// @custom:ensures x == 1"), "cannot describe a contract"));
    EXPECT_TRUE(has(error(0, "/// @custom:invariant x == old(x)"), "no earlier state"));
    EXPECT_TRUE(has(error(0, "/// @custom:invariant msg.value == 0"), "between calls"));
    EXPECT_TRUE(has(error(1, "/// @custom:invariant x == 1"),
                    "Test.t.sol:2:17: `invariant` attaches to nothing"));
    EXPECT_TRUE(has(error(2, "/// @custom:invariant x == 1"), "cannot describe a function"));
    EXPECT_TRUE(has(error(2, "/// @custom:ensures result == 1"), "no `result`"));
    EXPECT_TRUE(has(error(2, "/// @custom:ensures x == 1\n/// It sets x."), "`@dev`"));
    for (const size_t gap : {3, 4, 5}) {
        EXPECT_TRUE(has(error(gap, "/// @custom:invariant true"), "attaches to nothing"));
    }
}

TEST(Clauses, TellTagsFromOtherText) {
    const auto tags = [](const std::string& text) {
        return find_tags({.name = "A.sol", .text = text});
    };
    for (const char* text :
         {"/// @custom:halmos --loop 3", "/// @custom:oz-upgrades-unsafe-allow constructor",
          "/// @custom:storage-location erc7201:a", "/// @custom:modifier x",
          "/** @custom:stateless */", "// /// @custom:ensures x", "// see @custom:ensures",
          "s = '/// @custom:ensures x';", "/**/ /***/ /* @"}) {
        EXPECT_TRUE(tags(text).empty()) << text;
    }
    EXPECT_EQ(tags("/** @custom:guard a @custom:guard b **/\n\n// c\nfunction").at(1).code, " b");
    const std::map<std::string, std::string> errors = {
        {"/// @custom:ensure x", "`@custom:ensures`?"},
        {"/// @custom:gaurd x", "`@custom:guard`?"},
        {"/// @custom:ensures_err x", "`@custom:ensures-err`?"},
        {"/// @custom: Invariant x", "`@custom:invariant`?"},
        {"/// @custom:precondition x", "`@custom:requires`?"},
        {"// @custom:ensures x", "ordinary comment"},
        {"/// @custom:ensures x\n\n/// @dev y", "cut off"},
        {"/// @custom:ensures x\n// z\n/// @dev y", "cut off"},
        {"/** @custom:ensures x */\n/// @dev y", "cut off"},
    };
    for (const auto& [text, part] : errors) {
        EXPECT_TRUE(has(test::input_error([&] { tags(text); }), part));
    }
}

TEST(Clauses, OfTheSharedCorpusAllParse) {
    const std::filesystem::path corpus = "../shared/corpus/clauses/src";
    if (!std::filesystem::exists(corpus)) GTEST_SKIP() << corpus << " is absent";
    const test::Folder folder;
    size_t count = 0;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(corpus)) {
        const std::string text = read_file(file);
        if (text.contains("@openzeppelin")) continue;
        folder.write("src" / file.filename(), text);
        ++count;
    }
    const project::Project project = project::load(folder.path());
    const ProjectClauses all = find_clauses(project);
    EXPECT_GE(all.contracts.size(), count);
    EXPECT_TRUE(all.unused.empty());
}

}  // namespace
}  // namespace assay::lang
