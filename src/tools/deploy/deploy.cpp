#include "tools/deploy/deploy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/hex.hpp"
#include "base/strings.hpp"
#include "chain/printed_rules.hpp"
#include "gate/cert/matching.hpp"
#include "project/host.hpp"
#include "tools/simulate/decoder.hpp"

namespace assay::deploy {
namespace {

using project::Contract;

/// The flags of `cast send` that choose a signer or a price, each with whether it takes a value.
constexpr auto wallet_flags = std::to_array<std::pair<std::string_view, bool>>({
    {"--account", true},
    {"--keystore", true},
    {"--password-file", true},
    {"--interactive", false},
    {"--ledger", false},
    {"--trezor", false},
    {"--aws", false},
    {"--gcp", false},
    {"--unlocked", false},
    {"--mnemonic-derivation-path", true},
    {"--mnemonic-index", true},
    {"--legacy", false},
    {"--gas-limit", true},
    {"--gas-price", true},
    {"--priority-gas-price", true},
    {"--confirmations", true},
    {"--timeout", true},
});

std::filesystem::path find_cast() {
    const auto cast = project::find_program("cast");
    if (!cast) throw InputError("deploying needs Foundry's `cast` on the PATH");
    return *cast;
}

/// It keeps the terminal, to ask for a password. It runs away from the project, whose foundry.toml
/// and .env would otherwise steer it.
project::Completion run_cast(std::vector<std::string> arguments, const std::string& url = "") {
    const project::ScratchFolder folder;
    std::vector<std::string> environment = project::whole_environment();
    std::erase_if(environment, [](const std::string& variable) {
        return variable.starts_with("ETH_RPC_URL=") || variable.starts_with("FOUNDRY_") ||
               variable.starts_with("DAPP_") || variable.starts_with("CAST_ASYNC=");
    });
    // Other users can read a command line, but not this.
    if (!url.empty()) environment.push_back("ETH_RPC_URL=" + url);
    return project::run({.program = find_cast(),
                         .arguments = std::move(arguments),
                         .environment = std::move(environment),
                         .folder = folder.path()});
}

const Contract& choose_contract(const Order& order, const gate::Decision& decision) {
    const auto named = decision.project->find_contracts(order.contract.value_or(""));
    std::vector<const Contract*> found;
    std::vector<std::string> ids;
    for (const Contract* subject : decision.subjects) {
        ids.push_back(subject->id);
        if (order.contract ? std::ranges::contains(named, subject)
                           : subject->kind == Contract::Kind::contract) {
            found.push_back(subject);
        }
    }
    if (found.size() == 1) return *found.front();
    throw InputError(fmt::format("choose one with --contract: {}", fmt::join(ids, ", ")));
}

Bytes creation_code(const Order& order, const Contract& contract) {
    Bytes code = contract.creation.link([&](const std::string& id) {
        for (const auto& [name, address] : order.libraries) {
            if (id == name || id.ends_with(":" + name)) return address;
        }
        throw InputError(fmt::format("deploy {0} first, and give --library {0}=ADDRESS", id));
    });
    const project::Signature constructor{"constructor", contract.constructor_inputs};
    if (order.arguments.size() != constructor.inputs.size()) {
        throw InputError(fmt::format("{} has a {}, and {} --arg were given", contract.name,
                                     constructor.canonical(), order.arguments.size()));
    }
    if (order.arguments.empty()) return code;
    std::vector<std::string> command{"abi-encode", "--", constructor.canonical()};
    command.append_range(order.arguments);
    const project::Completion done = run_cast(std::move(command));
    if (done.status != 0) throw InputError("--arg: " + done.errors);
    append(code, parse_hex(trimmed(done.output)));
    return code;
}

std::optional<std::string> obstacle_to(simulate::Step& step, const Deployment& deployment,
                                       const Order& order, const gate::Decision& decision,
                                       const gate::Certificate& certificate) {
    if (!step.is_valid())
        return fmt::format("it is invalid: {}", name_of(step.rehearsal.rejection));
    if (!step.succeeded()) {
        return "the constructor " +
               simulate::Decoder(*decision.project).outcome_of(step.calls().at(0));
    }
    if (step.is_free) return "the sender cannot pay for its gas";
    const auto is_certified = [&](const Address& address, const std::string& name) {
        const evm::Account account = step.after.account(address).value_or(evm::Account{});
        return std::ranges::any_of(gate::contracts_named(certificate, name), [&](auto* contract) {
            return gate::match(contract->runtime, account.code_bytes()).has_value();
        });
    };
    if (!is_certified(deployment.address, deployment.contract->id)) {
        return "the code that it leaves is not the certified code";
    }
    for (const auto& [name, address] : order.libraries) {
        if (!is_certified(address, name)) {
            return fmt::format("the code at {} is not that of {}", to_hex(address), name);
        }
    }
    return std::nullopt;
}

}  // namespace

void check_order(const Order& order) {
    find_cast();
    for (size_t i = 0; i < order.wallet.size(); ++i) {
        const std::string flag = order.wallet[i].substr(0, order.wallet[i].find('='));
        const auto* known =
            std::ranges::find(wallet_flags, flag, &std::pair<std::string_view, bool>::first);
        if (known == wallet_flags.end()) {
            // What is no flag may be a key, and so is not repeated.
            throw InputError(fmt::format(
                "{} is not passed on to cast, as assay handles no key; choose from {}",
                flag.starts_with("--")
                    ? flag.substr(0, flag.find_first_not_of("-abcdefghijklmnopqrstuvwxyz"))
                    : "an argument after --",
                fmt::join(wallet_flags | std::views::keys, ", ")));
        }
        if (known->second && flag == order.wallet[i]) ++i;
    }
}

void check_against_build(const Order& order, const gate::Decision& decision) {
    creation_code(order, choose_contract(order, decision));
}

Deployment rehearse(const Order& order, const gate::Decision& decision,
                    const gate::Certificate& certificate, chain::Node& node,
                    const chain::Schedule& schedule) {
    Deployment deployment{.contract = &choose_contract(order, decision)};
    chain::Transaction& transaction = deployment.transaction;
    transaction.sender = order.sender;
    transaction.is_creation = true;
    transaction.value = order.value;
    transaction.data = creation_code(order, *deployment.contract);

    simulate::Simulator simulator(node, schedule, node.tip());
    simulator.begin_next();
    const auto step = simulator.run_unsigned(transaction);
    transaction = step->transaction;
    deployment.chain_id = schedule.chain_id.value();
    deployment.address = chain::created_address(simulator.evm(), transaction);
    deployment.gas_used = step->rehearsal.receipt.gas_used;
    deployment.obstacle = obstacle_to(*step, deployment, order, decision, certificate);
    return deployment;
}

std::expected<Hash, std::string> send(const Order& order, const Deployment& deployment,
                                      const std::string& url) {
    const chain::Transaction& transaction = deployment.transaction;
    // With the nonce and the chain fixed, it lands where it was rehearsed, or not at all.
    std::vector<std::string> command{"send",    "--json",
                                     "--from",  to_hex(transaction.sender),
                                     "--nonce", std::to_string(transaction.nonce.value),
                                     "--chain", to_decimal(deployment.chain_id),
                                     "--value", to_decimal(transaction.value)};
    for (const std::string& word : order.wallet) {
        const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
        if (equals != std::string::npos) command.push_back(word.substr(0, equals));
        const std::string rest = word.substr(equals + 1);
        const bool is_path = command.back() == "--keystore" || command.back() == "--password-file";
        command.push_back(is_path ? std::filesystem::absolute(rest).string() : rest);
    }
    command.append_range(std::array<std::string, 2>{"--create", to_hex(transaction.data)});
    const project::Completion done = run_cast(std::move(command), url);
    if (done.status != 0) return std::unexpected(chain::Url(url).redact(done.errors));
    return chain::JsonFile("what cast printed", done.output).root()["transactionHash"].as<Hash>();
}

}  // namespace assay::deploy
