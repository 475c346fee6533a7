#include "report/ledger.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "generated/opcodes.hpp"

namespace assay::report {
namespace {

TEST(Ledger, CoversExactlyTheInstructionsOfEachFork) {
    const auto coverage = nlohmann::ordered_json::parse(ledger_json()).at("coverage");
    for (const generated::OpcodeInfo& info : generated::opcode_table) {
        if (info.name.empty()) continue;
        ASSERT_EQ(coverage.at(info.name).size(), generated::all_rules.size());
        const auto* rules = generated::all_rules.begin();
        for (const auto& mark : coverage.at(info.name)) {
            EXPECT_EQ(mark, info.exists_in((rules++)->fork) ? "proved" : "absent") << info.name;
        }
    }
    EXPECT_TRUE(
        coverage_text().contains("\nPUSH0           - - - - - - - - - - - - - - P P P P\n"));
}

TEST(Ledger, ListsEachKindOfClaimWithItsEvidence) {
    const std::string text = ledger_text();
    EXPECT_TRUE(text.starts_with("proved\n"));
    EXPECT_LT(text.find("Headline.transaction_equals_spec"), text.find("\nchecked\n"));
    EXPECT_LT(text.find("\ntrusted\n"), text.rfind("      Z3\n"));
    EXPECT_TRUE(text.ends_with("Proof debt: 0.\n"));
}

}  // namespace
}  // namespace assay::report
