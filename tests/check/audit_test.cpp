// Each contract in audit/ states what some properties come to, and parts of what they must say:
//     /// @custom:expect supply proved; totalSupply | pause n/a
#include "check/audit/audit.hpp"

#include <gtest/gtest.h>

#include <ranges>
#include <set>

#include "base/error.hpp"
#include "check/audit/names.hpp"
#include "project/load.hpp"

namespace assay::check {
namespace {

const project::Project& twins() {
    static const project::Project project = project::load("tests/check/audit");
    return project;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (const auto part : text | std::views::split(separator)) {
        const std::string_view whole(part);
        const size_t first = whole.find_first_not_of(' ');
        parts.emplace_back(whole.substr(first, whole.find_last_not_of(' ') + 1 - first));
    }
    return parts;
}

std::string summary_of(const Result& result) {
    std::string text = result.claim + "\n" + result.reason;
    for (const NamedValue& binding : result.bindings) text += "\n" + binding.value;
    if (result.counterexample) text += "\n" + result.counterexample->failure + result.source.text;
    return text;
}

void expect_stated(const project::Contract& contract, const std::string& stated,
                   std::set<std::string>& seen) {
    SCOPED_TRACE(contract.name + ": " + stated);
    const std::vector<std::string> parts = split(stated, ';');
    const std::vector<std::string> head = split(parts.front(), ' ');
    const Audit found =
        audit(twins(), {.contracts = {contract.name}, .properties = {head.at(0)}, .effort = {}});
    seen.insert(parts.front());
    if (head.at(1) == "n/a") {
        ASSERT_EQ(found.inapplicable.size(), 1);
        EXPECT_FALSE(found.inapplicable.front().reason.empty());
        return;
    }
    ASSERT_EQ(found.results.size(), 1) << found.inapplicable.front().reason;
    const Result& result = found.results.front();
    EXPECT_EQ(name_of(result.verdict), head.at(1)) << summary_of(result);
    EXPECT_EQ(result.advice.has_value(), result.verdict == Verdict::refuted);
    if (result.counterexample)
        EXPECT_EQ(result.counterexample->calls.front().function, "constructor");
    for (const std::string& part : parts | std::views::drop(1)) {
        EXPECT_TRUE(summary_of(result).contains(part)) << summary_of(result);
    }
}

TEST(Audit, EachPropertyTellsSoundFromBroken) {
    std::set<std::string> seen;
    for (const project::Contract* contract : contracts_to_audit(twins(), {})) {
        for (const std::string& stated : split(contract->devdoc.at("custom:expect"), '|')) {
            expect_stated(*contract, stated, seen);
        }
    }
    for (const char* verdict : {" proved", " refuted"}) {
        const auto has_it = [&](const std::string& head) { return head.ends_with(verdict); };
        EXPECT_EQ(std::ranges::count_if(seen, has_it), 16) << verdict;
    }
}

Audit audit_with(project::Bindings bindings) {
    project::Policy policy;
    policy.roles["Obscure"] = std::move(bindings);
    return audit(
        twins(),
        {.contracts = {"Obscure"}, .properties = {"pause"}, .policy = &policy, .effort = {}});
}

std::string error_with(project::Bindings bindings) {
    try {
        audit_with(std::move(bindings));
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST(Audit, ThePolicyBindsRoles) {
    const Audit found = audit_with({{"paused", {"a", ""}}, {"balances", {"b", ""}}});
    EXPECT_EQ(found.results.at(0).verdict, Verdict::refuted);
    EXPECT_EQ(error_with({{"pauses", {"a", "assay.toml:2"}}}),
              "assay.toml:2: no property has the role `pauses`; did you mean `paused`?");
    EXPECT_TRUE(error_with({{"paused", {"b", "assay.toml:3"}}})
                    .starts_with("assay.toml:3: `paused` needs"));
}

TEST(Audit, RefusesNamesThatDoNotExist) {
    EXPECT_THROW(audit(twins(), {.contracts = {"Absent"}, .properties = {}, .effort = {}}),
                 InputError);
    EXPECT_THROW(audit(twins(), {.contracts = {"Desk"}, .properties = {}, .effort = {}}),
                 InputError);
    EXPECT_THROW(audit(twins(), {.contracts = {}, .properties = {"suply"}, .effort = {}}),
                 InputError);
}

TEST(Audit, BehindAProxyTheFirstInitialisationIsTheConstructor) {
    AuditOptions options{
        .contracts = {"BehindProxy"}, .properties = {"access-control"}, .effort = {}};
    options.effort.starts_empty = true;
    const Result result = audit(twins(), options).results.at(0);
    EXPECT_EQ(result.verdict, Verdict::proved) << result.reason;
    EXPECT_TRUE(std::ranges::contains(result.assumptions,
                                      "the first initialisation is by whoever deploys the proxy"));
}

TEST(Audit, NamesAreComparedByTheirWords) {
    using namespace properties;
    EXPECT_EQ(words_in("s_ETHOwed2"), (std::vector<std::string>{"s", "eth", "owed"}));
    EXPECT_TRUE(mentions("VALID_UNTIL", {"validuntil"}));
    EXPECT_FALSE(mentions("minted", {"min"}));
    EXPECT_TRUE(is_called("i_owner", {"owner"}));
    EXPECT_FALSE(is_called("pendingOwner", {"owner"}));
}

}  // namespace
}  // namespace assay::check
