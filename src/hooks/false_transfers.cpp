#include "hooks/false_transfers.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "hooks/tokens.hpp"
#include "hooks/viewer.hpp"

namespace assay::hooks {
namespace {

using lang::Integer;
using lang::to_integer;

constexpr uint32_t balance_of = 0x70a08231;
constexpr uint32_t owner_of = 0x6352211e;
constexpr uint32_t total_supply = 0x18160ddd;
constexpr uint64_t view_gas = 1'000'000;

/// Tokens that keep shares, as stETH does, lose this much to rounding in each transfer.
constexpr unsigned rounding_units = 2;
/// Even that is a lie in an amount of fewer than this many units.
constexpr unsigned least_rounded_amount = 1'000'000;

constexpr Word dead_address = 0xdead;

/// What the logs of one token claim about one holder.
struct Claim {
    size_t first_log = 0;
    Word first_value;
    unsigned received = 0;
    unsigned sent = 0;
    Integer change;
    Integer turnover;
    /// The part of `change` that came from the zero address or went there.
    Integer minted;
    /// By the logs that `supply_change` reads.
    Integer announced;
};

using Claims = std::map<std::pair<Address, Address>, Claim>;

Claims claims_in(std::span<const evm::Log> logs) {
    Claims claims;
    for (size_t index = 0; index < logs.size(); ++index) {
        const std::optional<TokenTransfer> transfer = erc20_transfer(logs[index]);
        if (!transfer) continue;
        const Integer value = to_integer(transfer->value);
        const auto note = [&](const Address& holder, const Address& other, int sign) {
            if (holder.is_zero()) return;
            const Claim first{.first_log = index, .first_value = transfer->value};
            Claim& claim = claims.try_emplace({transfer->token, holder}, first).first->second;
            ++(sign > 0 ? claim.received : claim.sent);
            claim.change += sign * value;
            claim.turnover += value;
            if (other.is_zero()) claim.minted += sign * value;
        };
        note(transfer->from, transfer->to, -1);
        note(transfer->to, transfer->from, 1);
    }
    for (const evm::Log& log : logs) {
        const std::optional<TokenTransfer> change = supply_change(log);
        if (!change) continue;
        const bool is_mint = change->from.is_zero();
        const auto found = claims.find({change->token, is_mint ? change->to : change->from});
        if (found == claims.end()) continue;
        found->second.announced += (is_mint ? 1 : -1) * to_integer(change->value);
    }
    return claims;
}

/// The answer of a view function on either side of the transaction.
struct Reading {
    Word before;
    Word after;
    /// If not, only their difference is right.
    bool is_known = true;

    [[nodiscard]] Integer change() const { return to_integer(after) - to_integer(before); }
};

class Auditor {
public:
    Auditor(evm::Evm& evm, evm::Source& before, evm::Source& after)
        : evm_(evm), before_(before), after_(after) {}

    std::optional<FalseTransfer> check(const Address& token, const Address& holder,
                                       const Claim& claim) {
        const std::optional<Reading> balance = read(token, balance_of, to_word(holder));
        if (!balance) return std::nullopt;
        const Integer real = balance->change();
        if (agrees(claim, real) || is_old_collectible(token, claim, real) ||
            stands_for_nobody(token, holder, claim, real)) {
            return std::nullopt;
        }
        FalseTransfer found{token, holder, claim.first_log, claim.change, real, {}, {}};
        if (balance->is_known) {
            found.balance_before = balance->before;
            found.balance_after = balance->after;
        }
        return found;
    }

private:
    static bool agrees(const Claim& claim, const Integer& real) {
        const unsigned slack = claim.turnover < least_rounded_amount
                                   ? 0
                                   : rounding_units * (claim.received + claim.sent);
        const auto is_near = [&](const Integer& logged) { return abs(real - logged) <= slack; };
        // A token may announce both, either or neither of its mints and burns twice.
        return is_near(claim.change) || is_near(claim.change + claim.announced) ||
               (claim.announced != 0 && is_near(claim.change - claim.minted + claim.announced));
    }

    /// Before ERC-721 was final, its log had the shape of ERC-20's, with an id for the amount.
    bool is_old_collectible(const Address& token, const Claim& claim, const Integer& real) {
        if (real != Integer(claim.received) - claim.sent) return false;
        const auto has_owner = [&](evm::Source& state) {
            const std::optional<Word> owner = ask(state, token, owner_of, claim.first_value).word();
            return owner && !owner->is_zero();
        };
        return has_owner(after_) || has_owner(before_);
    }

    /// Some tokens mint from their own address, or burn to it or to 0xdead, in place of zero.
    bool stands_for_nobody(const Address& token, const Address& holder, const Claim& claim,
                           const Integer& real) {
        if (holder != token && to_word(holder) != dead_address) return false;
        const std::optional<Reading> supply = read(token, total_supply, {});
        return supply && supply->change() == real - claim.change;
    }

    View ask(evm::Source& state, const Address& token, uint32_t selector, const Word& argument) {
        FixedBytes<sizeof selector + sizeof(Word)> calldata;
        (Word{selector} << 224).store(calldata.data());
        argument.store(calldata.data() + sizeof selector);
        return view(evm_, state, token, calldata, view_gas);
    }

    /// Nothing if the contract has no such function, or the state does not tell how it changed.
    std::optional<Reading> read(const Address& token, uint32_t selector, const Word& argument) {
        const View last = ask(after_, token, selector, argument);
        const std::optional<Word> after = last.word();
        if (!after) return std::nullopt;
        // The transaction ran this account, so the source knows it.
        const std::optional<evm::Account> account = before_.account(token);
        if (!account || !account->code) {
            return last.unknown ? std::nullopt : std::optional(Reading{0, *after});
        }
        const View first = ask(before_, token, selector, argument);
        const std::optional<Word> before = first.word();
        if (!before) return std::nullopt;
        if (!first.unknown && !last.unknown) return Reading{*before, *after};
        // What is unknown was not touched by the block. If all else is unchanged, so is the answer.
        if (first.reads != last.reads || before != after) return std::nullopt;
        return Reading{.is_known = false};
    }

    evm::Evm& evm_;
    evm::Source& before_;
    evm::Source& after_;
};

}  // namespace

std::vector<FalseTransfer> find_false_transfers(evm::Evm& evm, std::span<const evm::Log> logs,
                                                evm::Source& before, evm::Source& after) {
    Auditor auditor(evm, before, after);
    std::vector<FalseTransfer> found;
    for (const auto& [names, claim] : claims_in(logs)) {
        if (auto lie = auditor.check(names.first, names.second, claim)) {
            found.push_back(*std::move(lie));
        }
    }
    std::ranges::stable_sort(found, {}, &FalseTransfer::log);
    return found;
}

}  // namespace assay::hooks
