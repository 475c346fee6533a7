#include "tools/watch/examiner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "gate/cert/verify.hpp"
#include "tools/inspect/proxy.hpp"

namespace assay::watch {
namespace {

/// To name it counts, since that is all that the theft of its tokens does.
bool touches(const simulate::Step& step, const Address& address) {
    return std::ranges::any_of(step.calls(),
                               [&](const hooks::Call& call) {
                                   return call.to == address || call.from == address ||
                                          std::ranges::contains_subrange(call.input, address);
                               }) ||
           std::ranges::any_of(step.logs, [&](const evm::Log& log) {
               return std::ranges::contains(log.topics, to_word(address));
           });
}

}  // namespace

Examiner::Examiner(const Options& options) : options_(options) {
    for (const std::string& text : options.conditions)
        conditions_.emplace_back(text, options.probes);
}

std::vector<Alert> Examiner::examine(simulate::Step& step, size_t index,
                                     simulate::Simulator& simulator) const {
    std::vector<Alert> alerts;
    const auto raise = [&](std::string kind, std::string message, const Address& contract) {
        return &alerts.emplace_back(Alert{.kind = std::move(kind),
                                          .message = std::move(message),
                                          .block = simulator.block().header.number.value,
                                          .contract = contract,
                                          .transaction = chain::transaction_hash(step.transaction),
                                          .sender = step.transaction.sender});
    };
    std::optional<Address> first_touched;
    for (const auto& [address, clauses] : options_.contracts) {
        // The change of a beacon replaces code without touching its proxies.
        if (const auto flaw = flaw_in_code(address, step.after, simulator)) {
            if (flaw != flaw_in_code(address, step.before, simulator))
                raise(flaw->kind, flaw->message, address);
        }
        if (!touches(step, address)) continue;
        if (!first_touched) first_touched = address;
        if (!clauses) continue;
        try {
            for (const lang::Clause* clause : clauses->broken_by(step, simulator, address)) {
                const std::string message =
                    fmt::format("it breaks `{} {}`", name_of(clause->tag), clause->text);
                raise("clause", message, address)->clause = clause;
            }
        } catch (const chain::SourceError&) {
            throw;
        } catch (const InputError& error) {
            raise("clause", fmt::format("a clause could not be checked: {}", error.what()),
                  address);
        }
    }
    if (!first_touched || conditions_.empty()) return alerts;
    const hooks::ExecutedBlock block = simulator.executed();
    const hooks::ExecutedTransaction executed = step.executed(index);
    hooks::Moment moment(block, &executed, options_.probes);
    for (size_t i = 0; i < conditions_.size(); ++i) {
        if (conditions_[i].holds(moment)) continue;
        raise("condition", fmt::format("`{}` is false after it", options_.conditions[i]),
              *first_touched);
    }
    return alerts;
}

std::optional<Alert> Examiner::examine(const hooks::Sandwich& sandwich,
                                       const chain::Block& block) const {
    const hooks::Trade& front = sandwich.front;
    const auto watched = std::ranges::find_if(options_.contracts, [&](const Watched& contract) {
        const Address& address = contract.address;
        return front.pool == address || front.token_in == address || front.token_out == address ||
               std::ranges::any_of(sandwich.victims, [&](const hooks::Trade& victim) {
                   return victim.sender == address || victim.recipient == address ||
                          block.transactions[victim.transaction].to == address;
               });
    });
    if (watched == options_.contracts.end()) return std::nullopt;
    Alert alert{
        .kind = "sandwich",
        .message = fmt::format("{} traded before and after {} other on the pool {}",
                               to_hex(front.sender), sandwich.victims.size(), to_hex(front.pool)),
        .block = block.header.number.value,
        .contract = watched->address,
        .sender = front.sender};
    const auto add = [&](const hooks::Trade& trade) {
        alert.transactions.push_back(
            chain::transaction_hash(block.transactions[trade.transaction]));
    };
    add(front);
    std::ranges::for_each(sandwich.victims, add);
    add(sandwich.back);
    return alert;
}

std::optional<Flaw> Examiner::flaw_in_code(const Address& address, evm::Source& state,
                                           simulate::Simulator& simulator) const {
    if (!options_.certificate) return std::nullopt;
    const auto code_at = [&](const Address& holder) {
        return to_bytes(state.account(holder).value_or(evm::Account{}).code_bytes());
    };
    const auto proxy_at = [&](const Address& holder, ByteView) -> std::optional<gate::Proxy> {
        const auto proxy = inspect::find_proxy(simulator.evm(), state, holder);
        if (!proxy || !proxy->target) return std::nullopt;
        return gate::Proxy{proxy->kind, *proxy->target};
    };
    const gate::Verification found =
        gate::verify_account(*options_.certificate, {code_at, proxy_at}, address);
    if (found.is_verified()) return std::nullopt;
    if (!found.faults.empty()) return Flaw{"code", fmt::to_string(fmt::join(found.faults, "; "))};
    const Address running = found.proxy ? found.proxy->implementation : address;
    return Flaw{"unchecked",
                fmt::format("the code at {} is that of {}, but the certificate does not cover {}",
                            to_hex(running), found.contract, fmt::join(found.doubts, "; nor "))};
}

}  // namespace assay::watch
