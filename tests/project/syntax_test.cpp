#include "project/syntax.hpp"

#include "base/file.hpp"
#include "solidity.hpp"

namespace assay::project {
namespace {

using test::has;

constexpr const char* base = R"(pragma solidity ^0.8.28;
contract Base {
    uint total;
    uint transient lock;
    uint immutable born = block.number;
    function age() public view virtual returns (uint) { return block.number - born; }
})";

constexpr const char* derived = R"(pragma solidity ^0.8.28;
import "./Base.sol";
contract Derived is Base {
    function age() public view override returns (uint a) {
        (a, ) = (super.age(), 1);
        assembly { a := add(a, sload(total.slot)) }
    }
})";

void expect_linked_trees(const Project& project) {
    const Contract& contract = *project.find_contracts("Derived").at(0);
    const Node& node = project.syntax->of(contract);
    const Node& parent = project.syntax->of(*project.find_contracts("Base").at(0));
    EXPECT_EQ(linearised_bases(node), (std::vector{&node, &parent}));

    const Node& age = project.syntax->of(*contract.find_function("age()"));
    EXPECT_EQ(age.parent(), &node);
    EXPECT_EQ(&final_override(*parent.descendants("FunctionDefinition").at(0), node), &age);
    EXPECT_EQ(age.descendants("TupleExpression").at(0)->children("components")[1], nullptr);

    const Node& slot = *age.descendants("YulIdentifier").back();
    EXPECT_EQ(slot.source_text(), "total.slot");
    ASSERT_NE(slot.declaration(), nullptr);
    EXPECT_EQ(slot.declaration()->type(), "uint256");
    EXPECT_EQ(slot.declaration()->range(), contract.storage.variables.at(0).declaration);
    EXPECT_EQ(contract.transient_storage.variables.at(0).name, "lock");
    EXPECT_EQ(project.syntax->at(*contract.runtime.immutables.at(0).declaration)->name(), "born");
}

TEST(Syntax, LinksTreesAcrossRunsOfTheCompiler) {
    const test::Folder folder(
        {{"foundry.toml", "[profile.default]\nvia_ir = true\noptimizer = true"},
         {"src/Base.sol", std::string("\xEF\xBB\xBF") + base},
         {"src/Derived.sol", derived}});
    const Project first = load(folder.path(), {.unoptimised = true});
    expect_linked_trees(first);
    EXPECT_FALSE(first.contracts.at(0).compiler.via_ir);
    EXPECT_FALSE(first.contracts.at(0).compiler.optimizer);
    EXPECT_TRUE(first.contracts.at(0).compiler.version.starts_with("0.8."));

    const Project second = load(
        folder.path(), {.unoptimised = true,
                        .replaced = {{"src/Derived.sol", std::string(derived) + "contract X {}"}}});
    expect_linked_trees(second);
    EXPECT_EQ(second.find_contracts("X").size(), 1);
    EXPECT_EQ(read_file(folder / "src/Derived.sol"), derived);
}

TEST(Syntax, KeepsReplacedTextInsideTheProject) {
    const test::Folder folder({{"own/Base.sol", base}, {"Secret.sol", "secret"}});
    std::filesystem::create_symlink(folder.path(), folder / "own/up");
    const auto load_with = [&](const std::string& text) {
        return load(folder / "own/Base.sol", {.replaced = {{"Base.sol", text}}});
    };
    for (const std::string& name : std::vector<std::string>{
             "../Secret.sol", "up/Secret.sol", "./.env", "./x/../../Secret.sol",
             "\\x2e./Secret.sol", folder / "Secret.sol"}) {
        EXPECT_TRUE(has(test::input_error([&] { load_with("import /* ; */ '" + name + "';"); }),
                        "not a Solidity file of the project"));
    }
    const Contract other = load_with("contract Other { function f() public {} }").contracts.at(0);
    EXPECT_EQ(other.functions.at(0).name, "f");
}

}  // namespace
}  // namespace assay::project
