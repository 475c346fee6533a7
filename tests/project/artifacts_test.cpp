#include <set>

#include "base/hex.hpp"
#include "project/source_map.hpp"
#include "project/tests.hpp"
#include "solidity.hpp"

namespace assay::project {
namespace {

using test::has;

constexpr const char* source = R"(pragma solidity ^0.8.24;
library Maths { function twice(uint x) public pure returns (uint) { return 2 * x; } }
abstract contract Base {
    function check_inherited() public virtual {}
    function check_replaced() public virtual {}
}
/// @custom:halmos --loop 3
contract Sample is Base {
    struct Point { uint8 x; int16[] ys; }
    error TooSmall(uint256 least);
    uint8 small;
    bool public check_getter;
    mapping(address => Point) points;
    uint immutable born = block.number;
    function check_replaced() public override {}
    /// @custom:halmos --loop 4
    function checkCamel(Point calldata point) external payable {
        assert(Maths.twice(point.x) != born); // é
    }
    function checkpoint() external {}
    function invariant_holds() external view {}
    receive() external payable {}
})";

class Artifacts : public testing::Test {
protected:
    std::vector<std::string> test_names(const TestFilter& filter) {
        std::vector<std::string> names;
        for (const project::Test& found : find_tests(project, filter)) {
            names.push_back(found.function->name);
        }
        return names;
    }

    Project project = test::compile(source);
    const Contract& sample = *project.find_contracts("Sample").at(0);
    const Function& camel = *sample.find_function("checkCamel((uint8,int16[]))");
};

TEST_F(Artifacts, DescribeContractsAndFunctions) {
    EXPECT_EQ(sample.id, "Test.t.sol:Sample");
    EXPECT_EQ(project.find_contracts("Base").at(0)->kind, Contract::Kind::abstract_contract);
    EXPECT_FALSE(sample.evm_version.empty());
    EXPECT_TRUE(sample.has_receive);
    EXPECT_FALSE(sample.has_fallback);
    EXPECT_EQ(sample.devdoc.at("custom:halmos"), "--loop 3");
    EXPECT_EQ(camel.devdoc.at("custom:halmos"), "--loop 4");
    EXPECT_EQ(camel.mutability, Mutability::payable);
    EXPECT_EQ(camel.inputs.at(0).name, "point");
    EXPECT_EQ(camel.inputs.at(0).components.at(1).name, "ys");
    EXPECT_EQ(project.locate(sample.find_function("check_inherited()")->definition).line, 4);
    EXPECT_EQ(project.locate(sample.find_function("check_replaced()")->definition).line, 15);
}

TEST_F(Artifacts, GiveTheStorageLayout) {
    const auto& [variables, types] = sample.storage;
    ASSERT_EQ(variables.size(), 3);
    EXPECT_EQ(variables[1].offset, 1);
    EXPECT_EQ(variables[2].slot, 1);
    const StorageType& mapping = types.at(variables[2].type);
    EXPECT_EQ(types.at(mapping.key).label, "address");
    const StorageType& ys = types.at(types.at(mapping.value).members.at(1).type);
    EXPECT_EQ(ys.encoding, StorageType::Encoding::dynamic_array);
    EXPECT_EQ(types.at(ys.value).size_in_bytes, 2);
}

TEST_F(Artifacts, RecogniseLinkedAndDeployedCode) {
    const auto maths = [](const std::string& id) {
        EXPECT_EQ(id, "Test.t.sol:Maths");
        return to_address(Word::max());
    };
    Bytes deployed = sample.runtime.link(maths);
    EXPECT_TRUE(has(to_hex(deployed), "73" + std::string(40, 'f')));
    EXPECT_EQ(sample.runtime.immutables.at(0).name, "born");
    deployed[sample.runtime.immutables[0].offset] = 1;
    EXPECT_EQ(project.find_by_runtime_code(deployed), &sample);
    deployed[0] ^= 1U;
    EXPECT_EQ(project.find_by_runtime_code(deployed), nullptr);

    Bytes with_arguments = sample.creation.link(maths);
    append(with_arguments, Hash{});
    EXPECT_EQ(project.find_by_creation_code(with_arguments), &sample);
}

TEST_F(Artifacts, MapInstructionsToTheirSource) {
    const SourceMap map(sample.runtime);
    std::set<std::string> delegate_calls;
    for (size_t pc = 0; pc < sample.runtime.bytes.size(); ++pc) {
        if (sample.runtime.bytes[pc] != 0xf4 || !map.at(pc)) continue;
        const Location place = project.locate(*map.at(pc));
        delegate_calls.insert(place.file + ":" + std::to_string(place.line) + " " + place.text);
    }
    EXPECT_EQ(delegate_calls, std::set<std::string>{"Test.t.sol:18 Maths.twice(point.x)"});
    EXPECT_FALSE(map.at(sample.runtime.bytes.size() - 1));
}

TEST_F(Artifacts, SayWhichFunctionsAreTests) {
    using Names = std::vector<std::string>;
    EXPECT_EQ(test_names({}),
              (Names{"check_inherited", "check_replaced", "checkCamel", "invariant_holds"}));
    EXPECT_EQ(test_names({.contracts = {"Sample"}, .pattern = "ced$|int16"}),
              (Names{"check_replaced", "checkCamel"}));
    EXPECT_EQ(test_names({.contracts = {"Base"}}), Names{});
    EXPECT_TRUE(has(test::input_error([&] { test_names({.contracts = {"Sam"}}); }), "`Sam`"));
    EXPECT_TRUE(has(test::input_error([&] { test_names({.pattern = "("}); }), "`(`"));
    project.sources[0].role = Source::Role::source;
    EXPECT_EQ(test_names({.pattern = "Camel"}), Names{});
}

TEST_F(Artifacts, DescribeReverts) {
    const auto describe = [&](const char* error, const AbiValue& argument) {
        return project.describe_revert(encode_call(parse_signature(error), {&argument, 1}));
    };
    EXPECT_EQ(describe("Error(string)", {.bytes = {'n', 'o'}}), "\"no\"");
    EXPECT_EQ(describe("Panic(uint256)", {.word = 1}), "Panic(0x01): assertion failed");
    EXPECT_EQ(describe("TooSmall(uint256)", {.word = 5}), "TooSmall(5)");
    EXPECT_EQ(project.describe_revert(selector_of("TooSmall(uint256)")), "TooSmall(uint256)");
    EXPECT_EQ(project.describe_revert(Bytes{1, 2}), "0x0102");
}

}  // namespace
}  // namespace assay::project
