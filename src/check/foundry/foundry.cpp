#include "check/foundry/foundry.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "base/strings.hpp"
#include "chain/printed_rules.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "check/ether.hpp"
#include "check/machine/outside.hpp"
#include "crypto/keccak.hpp"

namespace assay::check {
namespace {

using generated::Fork;

/// What the chains hold at `create2_factory`.
constexpr std::string_view factory_code =
    "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffe0360160008160208237803582"
    "8234f58015156039578182fd5b8082525050506014600cf3";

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

/// Each account is one more that a symbolic address may be, so Forge's helpers are there only for
/// `test*` functions and for code that names them.
bool needs(const project::Project& project, const project::Test& test, const Word& account) {
    const Address address = to_address(account);
    return test.is_forges() ||
           std::ranges::any_of(project.contracts, [&](const project::Contract& contract) {
               return as_text(contract.creation.bytes).contains(as_text(address));
           });
}

std::vector<Endowment> accounts_of_forge(const project::Project& project, const project::Test& test,
                                         const project::TestSettings& settings) {
    const Word& funds = settings.initial_balance;
    std::vector<Endowment> accounts{{to_address(settings.sender), funds, 1, {}},
                                    {test_address(settings), funds, 0, {}}};
    if (settings.sender != project::default_sender)
        accounts.push_back({to_address(project::default_sender), funds, 0, {}});
    if (needs(project, test, library_deployer))
        accounts.push_back({to_address(library_deployer), funds, 0, {}});
    // Solidity calls no account that has no code.
    for (const Word& address : {vm_address, svm_address}) {
        accounts.push_back({.address = to_address(address), .code = {0}});
    }
    if (needs(project, test, create2_factory))
        accounts.push_back({to_address(create2_factory), 0, 1, parse_hex(factory_code)});
    return accounts;
}

}  // namespace

Address test_address(const project::TestSettings& settings) {
    evm::Evm evm;
    evm::Transaction deployment;
    deployment.sender = to_address(settings.sender);
    deployment.nonce = Natural{1};
    return chain::created_address(evm, deployment);
}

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
                                           const project::Test& test, Outside& outside) {
    const project::Contract& contract = *test.contract;
    const project::TestSettings& settings = outside.settings;
    auto surroundings = surroundings_of(project, contract);
    if (!surroundings) return surroundings;
    if (!contract.constructor_inputs.empty()) {
        return std::unexpected("a test contract's constructor cannot take arguments");
    }
    // Up to four accounts hold it.
    if (settings.initial_balance >= all_ether / 4)
        return std::unexpected("an `initial_balance` of 2^126 or more is not supported");
    Start start = *std::move(surroundings);
    start.outside = &outside;
    start.accounts.insert_range(start.accounts.begin(), accounts_of_forge(project, test, settings));
    start.calls.push_back({to_address(settings.sender), test_address(settings), &contract, nullptr,
                           contract.creation.link(library_address)});
    if (const auto* set_up = find_set_up(contract)) start.calls.push_back(call_of(start, *set_up));
    for (Invocation& call : start.calls) call.conduct.reverts_fail = test.is_forges();
    return start;
}

Invocation call_of(const Start& start, const project::Function& function) {
    const Invocation& deployment = start.calls.front();
    return {.sender = to_address(project::default_sender),
            .target = deployment.target,
            .contract = deployment.contract,
            .function = &function,
            .failure_flag = find_failure_flag(*deployment.contract)};
}

Invocation test_call_of(const Start& start, const project::Function& function) {
    Invocation call = call_of(start, function);
    call.sender = start.calls.front().sender;
    return call;
}

std::optional<Invocation> flag_reading_for(const Start& start) {
    const project::Contract& contract = *start.calls.front().contract;
    if (!is_ds_test(contract) || !contract.storage.variables.empty()) return std::nullopt;
    Invocation call = call_of(start, *contract.find_function("failed()"));
    call.reads_flag = true;
    return call;
}

}  // namespace assay::check
