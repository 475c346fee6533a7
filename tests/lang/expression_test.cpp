#include <map>

#include "lang/evaluate.hpp"
#include "lang/parse.hpp"
#include "solidity.hpp"

namespace assay::lang {
namespace {

using project::AbiValue;
using test::has;

class Row : public Environment {
public:
    Row() {
        add("a", elementary_type("uint256"), {.word = Word::max()});
        add("zero", elementary_type("uint8"), {});
        add("n", elementary_type("int8"), {.word = -Word{7}});
        add("log.sig", elementary_type("bytes4"), {.word = Word{0xa9059cbb} << 224});
        add("tx.to", elementary_type("address"), {.word = 5});
        add("name", elementary_type("string"), {.bytes = {'h', 'i'}});
        add("xs", array_of(elementary_type("uint256")), {.items = {{.word = 3}, {.word = 9}}});
    }

    std::optional<AbiValue> value(const Variable& variable, bool /*is_old*/) override {
        return values_[variable.index];
    }

    Evaluation run(const std::string& text) {
        return evaluate(parse_condition(text, scope_), *this);
    }
    std::string error(const std::string& text) {
        return test::input_error([&] { run(text); });
    }

private:
    void add(const std::string& name, const TypeRef& type, AbiValue value) {
        scope_.declare(name, type, values_.size());
        values_.push_back(std::move(value));
    }

    NameScope scope_;
    std::vector<AbiValue> values_;
};

TEST(Expression, ComputesOnUnboundedIntegers) {
    Row row;
    for (const char* text : {
             "a + 1 == 2 ** 256 && zero - 1 == -1 && a == type(uint).max",
             "n / 2 == -3 && n % 2 == -1 && n >> 1 == -4 && a << 1 > a",
             "2 ** 3 ** 2 == 512 && -2 ** 2 == 4 && 1 + 2 * 3 == 7 && 6 & 3 == 2",
             "~zero == 255 && ~n == 6 && a & ~1 == a - 1 && (n ^ -1) == 6",
             "uint8(a) == 255 && int8(a) == -1 && uint16(n) == 65529 && uint256(a + 1) == 0",
             "1.5 ether == 15e17 && 2 days == 172_800 && .5 * 4 == 2 && 25e-1 gwei == 25e8",
             "false ==> false ==> false",
             "zero > 0 ==> a / zero > 0",
             "(zero == 0 ? 1 : 1 / zero) == 1",
             "log.sig == 0xa9059cbb && log.sig[1] == 0x05 && bytes2(log.sig) == hex'a905'",
             "log.sig == bytes4(keccak256('transfer(address,uint256)'))",
             "log.sig << 8 == 0x059cbb00 && uint32(log.sig) == 0xa9059cbb",
             "tx.to == address(5) && tx.to == 0x0000000000000000000000000000000000000005",
             "name.length == 2 && name[1] == 'i'",
             "keccak256(bytes(name)) == keccak256(\"h\\x69\")",
             "keccak256(abi.encode(n)) == keccak256(abi.encodePacked(int256(-7)))",
             "name == 'hi' && sum(xs) == 12 && mulmod(a, a, 7) == 1",
             "forall (uint k) k < xs.length ==> xs[k] % 3 == 0",
             "forall (uint8 i, bool b) b || i < 256",
             "!(forall (address who) who != tx.to)",
         }) {
        const Evaluation result = row.run(text);
        EXPECT_TRUE(result.holds()) << text;
        EXPECT_FALSE(result.is_sampled) << text;
    }
    EXPECT_TRUE(row.run("forall (uint k) k * k != 49").is_sampled);
    EXPECT_EQ(row.run("forall (uint k) k < 2 ==> xs[k] < 5").witnesses.at(0).second.get_si(), 1);
}

TEST(Expression, IsFalseWhereUndefined) {
    Row row;
    for (const char* text :
         {"!(a / zero == 1)", "a % zero == 0 || true", "!(xs[2] == 1)", "xs[n] >= 0", "2 ** n >= 0",
          "log.sig[4] == 0", "log.sig[n] == 0", "forall (uint k) xs[k] >= 0"}) {
        EXPECT_FALSE(row.run(text).value) << text;
    }
    EXPECT_EQ(row.run("1 + a / zero > 0").fault, "`a / zero` divides by zero");
}

TEST(Expression, ExplainsErrors) {
    Row row;
    EXPECT_EQ(row.error("a > zerro"),
              "expression: unknown name `zerro`\n"
              "    a > zerro\n"
              "        ^^^^^\n"
              "    help: did you mean `zero`?");
    std::string chain = "a";
    for (int i = 0; i < 300; ++i) chain += "+a";
    const std::map<std::string, std::string> cases = {
        {"a = 1", "write `==`"},
        {"a > 1 => true", "`==>`"},
        {"a \u2264 1", "write `<=`"},
        {"a", "`a != 0`"},
        {"1 < a < 3", "&&"},
        {"tx.too == 1", "`tx.to`"},
        {"tx.to == 5", "`address(5)`"},
        {"log.sig == 0x12", "expected `bytes4`"},
        {"xs.lenght == 1", "`length`"},
        {"msg.sender == tx.to", "unknown name"},
        {"name == name", "keccak256"},
        {"a > 0.5", "whole number"},
        {"(a > 1", "the text ends"},
        {"2 ** 2 ** 40 > 1", "65536 bits"},
        {"2 ** a > 1", "65536 bits"},
        {"forall (uint8 i, uint8 j, uint8 k) true", "more than 4000000 steps"},
        {std::string(9000, '('), "nested"},
        {std::string(9000, '!'), "nested"},
        {chain, "nested"},
        {std::string(20000, '1'), "longer than"},
    };
    for (const auto& [text, part] : cases) EXPECT_TRUE(has(row.error(text), part));
}

}  // namespace
}  // namespace assay::lang
