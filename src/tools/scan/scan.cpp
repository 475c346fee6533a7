#include "tools/scan/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/strings.hpp"
#include "check/audit/deployed.hpp"
#include "check/contract/home.hpp"
#include "generated/opcodes.hpp"
#include "tools/inspect/inspect.hpp"
#include "tools/simulate/decoder.hpp"

namespace assay::scan {
namespace {

using check::Verdict;
using check::contract::Home;

/// A function of unknown signature has no inputs, so all that follows its selector is arbitrary.
project::Project project_of(const Address& address, ByteView code) {
    const std::string name = project::with_checksum(address);
    project::Contract contract{.name = name, .id = name, .evm_version = "cancun"};
    contract.creation.bytes = {generated::op::STOP};
    contract.runtime.bytes = to_bytes(code);
    const simulate::Decoder common;
    for (const inspect::Function& found : inspect::inspect(code).functions) {
        if (!found.selector) continue;
        project::Function& function = contract.functions.emplace_back();
        if (const project::Function* known = common.function_of(*found.selector, nullptr)) {
            function = *known;
        } else {
            function.name = fmt::format("{:#010x}", *found.selector);
            function.selector = *found.selector;
        }
        function.mutability = found.mutability.value_or(project::Mutability::payable);
    }
    return {.sources = {{.path = name}}, .contracts = {std::move(contract)}};
}

check::Audit audit_code(const Home& home, const check::AuditOptions& options) {
    const evm::Account holder = home.account(home.implementation.value_or(home.address));
    check::Audit audit =
        check::audit_deployed(project_of(home.address, holder.code_bytes()), home, options);
    for (check::Inapplicable& entry : audit.inapplicable) entry.contract_file.clear();
    for (check::Result& result : audit.results) {
        result.contract_file.clear();
        result.reason =
            replace_all(result.reason, "from deployment", "by strangers from the chain's state");
        if (!result.counterexample) continue;
        result.counterexample->source.reset();
        for (check::Call& call : result.counterexample->calls) {
            // Its calldata is shown instead.
            if (call.function.starts_with("0x")) call.function.clear();
        }
    }
    return audit;
}

/// Whether the proxy's code or its pointer has the implementation's address, and no beacon.
bool names_its_implementation(const Home& home, const Address& implementation) {
    if (home.pointer) {
        return to_address(home.state.storage(home.address, *home.pointer)) == implementation;
    }
    return std::ranges::contains_subrange(home.account(home.address).code_bytes(), implementation);
}

/// A proxy's own functions may let anyone upgrade it. No proof is to be had of its code alone.
void try_proxy_itself(Home home, check::AuditOptions options, check::Audit& audit) {
    const auto takeover = std::ranges::find(audit.results, "takeover", &check::Result::name);
    if (takeover == audit.results.end() || takeover->verdict == Verdict::refuted) return;
    home.implementation.reset();
    options.properties = {"takeover"};
    options.effort.invariant_depth = options.effort.invariant_depth.value_or(2);
    for (check::Result& result : audit_code(home, options).results) {
        if (result.verdict == Verdict::refuted) *takeover = std::move(result);
    }
}

}  // namespace

check::Audit scan(chain::Node& node, const chain::Schedule& schedule,
                  const chain::HashedHeader& block, const Address& address,
                  const check::AuditOptions& options) {
    simulate::Simulator chain(node, schedule, block);
    chain.begin_next();
    Home home{.state = chain.state(),
              .address = address,
              .rules = chain.rules(),
              .chain_id = node.chain_id(),
              .number = chain.block().header.number.value,
              .timestamp = chain.block().header.timestamp.value};
    const auto require_code = [&](const Address& account, std::string_view role) {
        if (!home.account(account).code_bytes().empty()) return;
        throw InputError(fmt::format("{}{} has no code after block {}", role,
                                     project::with_checksum(account), block.number()));
    };
    require_code(address, "");
    const auto proxy = inspect::find_proxy(chain.evm(), chain.state(), address);
    if (proxy && proxy->target) {
        require_code(*proxy->target, "its implementation ");
        home.implementation = proxy->target;
        home.pointer = proxy->slot;
    }
    check::Audit audit = audit_code(home, options);
    if (home.implementation) try_proxy_itself(home, options, audit);

    const std::string where = fmt::format("{} ({}) of chain {}", block.number(), to_hex(block.hash),
                                          to_decimal(home.chain_id));
    for (check::Result& result : audit.results) {
        if (result.counterexample) {
            result.counterexample->start = check::Counterexample::Start::assumed_state;
            std::vector<check::NamedValue>& state = result.counterexample->state;
            state.insert(state.begin(), {"block", "", where});
            continue;
        }
        if (result.name == "takeover" && result.verdict >= Verdict::bounded &&
            home.implementation && !names_its_implementation(home, *home.implementation)) {
            result.verdict = Verdict::unknown;
            result.reason = "a beacon, or something else that was not examined, names its code";
        }
        result.assumptions.push_back("it starts from the state after block " + where +
                                     ", which is trusted from the node");
        if (!home.implementation) continue;
        result.assumptions.push_back(fmt::format(
            "it is a proxy ({}) that always forwards to {}, and no function of its own is called: "
            "what was examined is that code, on the proxy's storage",
            proxy->kind, project::with_checksum(*home.implementation)));
    }
    return audit;
}

}  // namespace assay::scan
