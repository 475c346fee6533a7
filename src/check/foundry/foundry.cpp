#include "check/foundry/foundry.hpp"

#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "crypto/keccak.hpp"

namespace assay::check {
namespace {

using generated::Fork;

constexpr Word sender = 0x1804c8ab1f12e6bbf3894d4083f33e07309d1f38_w;
/// What the sender creates with a nonce of 1.
constexpr Word test_address = 0x7fa9385be102ac3eac297483dd6233d62b3e1496_w;
constexpr Word funds = (Word{1} << 96) - 1;

std::optional<generated::Rules> rules_for(const std::string& evm_version) {
    for (generated::Rules rules : generated::all_rules) {
        if (rules.fork < Fork::spurious_dragon) continue;
        std::string name{name_of(rules.fork)};
        std::erase(name, '_');
        if (lower_case(name) != lower_case(evm_version)) continue;
        // A test contract holds the code of all that it deploys.
        rules.limits_code_size = rules.limits_init_code = false;
        return rules;
    }
    return std::nullopt;
}

/// Gives the id of a library that the project lacks, if there is one.
std::optional<std::string> add_libraries(const project::Code& code, Start& start) {
    for (const project::Placeholder& link : code.libraries) {
        const Address address = library_address(link.name);
        if (std::ranges::contains(start.accounts, address, &Endowment::address)) continue;
        const auto found = start.project->find_contracts(link.name);
        if (found.empty()) return link.name;
        const project::Code& runtime = found.front()->runtime;
        start.accounts.push_back({address, 0, 1, runtime.link(library_address)});
        if (auto missing = add_libraries(runtime, start)) return missing;
    }
    return std::nullopt;
}

bool is_ds_test(const project::Contract& contract) {
    return contract.find_function("failed()") != nullptr &&
           contract.find_function("IS_TEST()") != nullptr;
}

}  // namespace

Address library_address(const std::string& id) {
    return to_address(crypto::keccak256(as_bytes(id)));
}

const project::Function* find_set_up(const project::Contract& contract) {
    const auto symbolic =
        std::ranges::find(contract.functions, "setUpSymbolic", &project::Function::name);
    if (symbolic != contract.functions.end()) return &*symbolic;
    const auto plain = std::ranges::find(contract.functions, "setUp", &project::Function::name);
    return plain == contract.functions.end() ? nullptr : &*plain;
}

const project::StorageVariable* find_failure_flag(const project::Contract& contract) {
    if (!is_ds_test(contract)) return nullptr;
    for (const project::StorageVariable& variable : contract.storage.variables) {
        const bool is_named = variable.name == "failed" || variable.name == "_failed";
        if (is_named && variable.type == "t_bool") return &variable;
    }
    return nullptr;
}

std::expected<Start, std::string> surroundings_of(const project::Project& project,
                                                  const project::Contract& contract) {
    const auto rules = rules_for(contract.evm_version);
    if (!rules)
        return std::unexpected("the EVM version " + contract.evm_version + " is not supported");
    Start start{.project = &project, .rules = *rules};
    if (const auto missing = add_libraries(contract.creation, start)) {
        return std::unexpected("the library " + *missing + " was not compiled");
    }
    return start;
}

std::expected<Start, std::string> start_of(const project::Project& project,
                                           const project::Contract& contract) {
    auto surroundings = surroundings_of(project, contract);
    if (!surroundings) return surroundings;
    if (!contract.constructor_inputs.empty()) {
        return std::unexpected("a test contract's constructor cannot take arguments");
    }
    Start start = *std::move(surroundings);
    std::vector<Endowment> own{{to_address(sender), funds, 1, {}},
                               {to_address(test_address), funds, 0, {}}};
    // Solidity calls no account that has no code.
    for (const Word& address : {vm_address, svm_address}) {
        own.push_back({.address = to_address(address), .code = {0}});
    }
    start.accounts.insert_range(start.accounts.begin(), own);
    start.calls.push_back({to_address(sender), to_address(test_address), &contract, nullptr,
                           contract.creation.link(library_address)});
    if (const auto* set_up = find_set_up(contract))
        start.calls.push_back(call_of(contract, *set_up));
    return start;
}

Invocation call_of(const project::Contract& contract, const project::Function& function) {
    return {to_address(sender),         to_address(test_address), &contract, &function, {},
            find_failure_flag(contract)};
}

std::optional<Invocation> flag_reading_for(const project::Contract& contract) {
    if (!is_ds_test(contract) || !contract.storage.variables.empty()) return std::nullopt;
    Invocation call = call_of(contract, *contract.find_function("failed()"));
    call.reads_flag = true;
    return call;
}

}  // namespace assay::check
