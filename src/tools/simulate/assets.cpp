#include "tools/simulate/assets.hpp"

#include <fmt/format.h>

#include <ranges>

#include "crypto/keccak.hpp"
#include "hooks/tokens.hpp"
#include "project/abi.hpp"

namespace assay::simulate {
namespace {

using lang::Integer;
using lang::to_integer;
using Changes = std::map<Address, Holdings>;

constexpr size_t longest_symbol = 24;

void move(Changes& changes, const Asset& asset, const Address& from, const Address& to,
          const Word& amount) {
    changes[from][asset] -= to_integer(amount);
    changes[to][asset] += to_integer(amount);
}

void add_erc1155(Changes& changes, const evm::Log& log) {
    const auto add = [&](const Word& id, const Word& amount) {
        move(changes, {log.address, id}, to_address(log.topics[2]), to_address(log.topics[3]),
             amount);
    };
    if (is_event(log, "TransferSingle(address,address,address,uint256,uint256)", 4, 2)) {
        add(hooks::data_word(log, 0), hooks::data_word(log, 1));
    }
    if (!is_event(log, "TransferBatch(address,address,address,uint256[],uint256[])", 4)) return;
    const auto lists =
        project::decode(project::parse_type("(uint256[],uint256[])").components, log.data);
    if (!lists) return;
    for (const auto& [id, amount] : std::views::zip(lists->at(0).items, lists->at(1).items)) {
        add(id.word, amount.word);
    }
}

/// The approvals that a log claims.
std::optional<Approval> approval_in(const evm::Log& log) {
    const auto topic = [&](size_t index) { return to_address(log.topics[index]); };
    if (is_event(log, "Approval(address,address,uint256)", 3, 1)) {
        return Approval{{log.address}, topic(1), topic(2), 0, hooks::data_word(log, 0)};
    }
    if (is_event(log, "Approval(address,address,uint256)", 4) && !topic(2).is_zero()) {
        return Approval{{log.address, log.topics[3]}, topic(1), topic(2), 0, 1};
    }
    if (is_event(log, "ApprovalForAll(address,address,bool)", 3, 1)) {
        return Approval{{log.address}, topic(1), topic(2), 0, hooks::data_word(log, 0), true};
    }
    if (is_event(log, "Approval(address,address,address,uint160,uint48)", 4, 1) ||
        is_event(log, "Permit(address,address,address,uint160,uint48,uint48)", 4, 1)) {
        return Approval{{topic(2)}, topic(1),   topic(3), 0, hooks::data_word(log, 0),
                        false,      log.address};
    }
    return std::nullopt;
}

/// A token need not log what it is asked to approve.
std::optional<Approval> approval_in(const hooks::Call& call) {
    if (call.is_reverted || call.action != hooks::Action::call) return std::nullopt;
    for (const std::string_view name :
         {"approve(address,uint256)", "increaseAllowance(address,uint256)",
          "increaseApproval(address,uint256)", "setApprovalForAll(address,bool)"}) {
        // Old tokens take an address with dirty padding, so this does not decode it.
        if (project::leading_selector(call.input) != project::selector_of(name)) continue;
        if (call.input.size() < 4 + sizeof(Word)) return std::nullopt;
        return Approval{.asset = {call.to},
                        .owner = call.from,
                        .spender = to_address(Word::load(&call.input[4])),
                        .is_for_all = name.starts_with("set")};
    }
    return std::nullopt;
}

std::optional<Word> extent_of(const Approval& approval, Simulator& simulator, evm::Source& state) {
    const Address& token = *approval.asset.token;
    const Word owner = to_word(approval.owner);
    const Word spender = to_word(approval.spender);
    if (approval.asset.id) return std::nullopt;
    if (approval.keeper) {
        const auto kept =
            simulator.call(state, *approval.keeper, "allowance(address,address,address)",
                           {owner, to_word(token), spender});
        if (!kept || kept->size() < 2 * sizeof(Word)) return std::nullopt;
        const bool has_expired =
            Word::load(&(*kept)[sizeof(Word)]) < simulator.block().header.timestamp.value;
        return has_expired ? Word{} : Word::load(kept->data());
    }
    return simulator.ask(
        state, token,
        approval.is_for_all ? "isApprovedForAll(address,address)" : "allowance(address,address)",
        {owner, spender});
}

std::string with_point(const Integer& amount, size_t decimals) {
    std::string digits = Integer(abs(amount)).get_str();
    if (digits.size() <= decimals) digits.insert(0, decimals + 1 - digits.size(), '0');
    digits.insert(digits.size() - decimals, ".");
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.ends_with('.')) digits.pop_back();
    return amount < 0 ? "-" + digits : digits;
}

}  // namespace

bool is_event(const evm::Log& log, std::string_view signature, size_t topics, size_t words) {
    return log.topics.size() == topics && log.data.size() >= words * sizeof(Word) &&
           log.topics[0] == to_word(crypto::keccak256(as_bytes(signature)));
}

std::set<Address> changed_contracts(const Step& step) {
    std::set<Address> contracts;
    for (const chain::SlotChange& change : step.changes().slots) contracts.insert(change.address);
    return contracts;
}

Changes asset_changes(Simulator& simulator, Step& step, const std::set<Address>& wallets) {
    Changes changes;
    for (const hooks::Call& call : step.calls()) {
        if (call.moves_ether()) move(changes, {}, call.from, call.to, call.value);
    }
    std::map<Address, std::set<Address>> holders;
    for (const Address& contract : changed_contracts(step)) holders[contract];
    std::set<Address> collections;
    for (const evm::Log& log : step.logs) {
        if (const auto sent = hooks::erc20_transfer(log)) {
            move(changes, {log.address}, sent->from, sent->to, sent->value);
            holders[log.address].insert({sent->from, sent->to});
        } else if (const auto minted = hooks::supply_change(log)) {
            holders[log.address].insert({minted->from, minted->to});
        } else if (const auto given = hooks::erc721_transfer(log)) {
            move(changes, {log.address, given->value}, given->from, given->to, 1);
            collections.insert(log.address);
        }
        add_erc1155(changes, log);
    }
    for (auto& [token, accounts] : holders) {
        if (collections.contains(token)) continue;
        accounts.insert_range(wallets);
        for (const Address& account : accounts) {
            const auto balance = [&](evm::Source& state) {
                return simulator.ask(state, token, "balanceOf(address)", {to_word(account)});
            };
            if (const auto after = balance(step.after)) {
                changes[account][{token}] =
                    to_integer(*after) - to_integer(balance(step.before).value_or(0));
            }
        }
    }
    // Mints come from the zero address, and burns go to it.
    std::erase_if(changes[Address{}],
                  [](const auto& held) { return held.first.token.has_value(); });
    for (auto& [account, holdings] : changes) {
        std::erase_if(holdings, [](const auto& held) { return held.second == 0; });
    }
    std::erase_if(changes, [](const auto& account) { return account.second.empty(); });
    return changes;
}

std::vector<Approval> approval_changes(Simulator& simulator, Step& step) {
    std::map<std::tuple<Asset, Address, Address, bool, std::optional<Address>>, Approval> named;
    const auto add = [&](const std::optional<Approval>& found) {
        if (!found) return;
        named[{found->asset, found->owner, found->spender, found->is_for_all, found->keeper}] =
            *found;
    };
    for (const hooks::Call& call : step.calls()) add(approval_in(call));
    for (const evm::Log& log : step.logs) add(approval_in(log));

    std::vector<Approval> changed;
    for (auto& [key, approval] : named) {
        approval.before = extent_of(approval, simulator, step.before).value_or(0);
        approval.after = extent_of(approval, simulator, step.after).value_or(approval.after);
        if (approval.before != approval.after) changed.push_back(approval);
    }
    return changed;
}

std::string describe_amount(Simulator& simulator, Step& step, const Asset& asset,
                            const Integer& amount) {
    if (!asset.token) return with_point(amount, 18) + " ether";
    std::string name = project::with_checksum(*asset.token);
    const auto output = simulator.call(step.after, *asset.token, "symbol()");
    const std::array text{project::parse_type("string")};
    if (const auto symbol = output ? project::decode(text, *output) : std::nullopt) {
        name =
            fmt::format("{} ({})", as_text(symbol->front().bytes).substr(0, longest_symbol), name);
    }
    if (asset.id)
        return fmt::format("{} of #{} of {}", amount.get_str(), to_decimal(*asset.id), name);
    const Word decimals = simulator.ask(step.after, *asset.token, "decimals()").value_or(0);
    return with_point(amount, decimals <= 77 ? decimals.low() : 0) + " " + name;
}

}  // namespace assay::simulate
