#include "tools/simulate/guard.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/hex.hpp"
#include "chain/proxies.hpp"
#include "project/abi.hpp"
#include "tools/inspect/proxy.hpp"

namespace assay::simulate {
namespace {

using lang::to_integer;
using project::with_checksum;

class Guard {
public:
    Guard(Simulator& simulator, Step& step) : simulator_(simulator), step_(step) {}

    void check_approval(const Approval& approval) {
        if (approval.after <= approval.before) return;
        const Address& token = *approval.asset.token;
        const Word supply = simulator_.ask(step_.after, token, "totalSupply()").value_or(0);
        // Some tokens keep 96 bits, and take all ones for no limit.
        const bool is_unlimited =
            approval.is_for_all || bit_length(approval.after) >= 128 ||
            approval.after == (Word{1} << 96) - 1 ||
            (!approval.asset.id && !supply.is_zero() && approval.after >= supply);
        if (!is_unlimited) {
            if (!is_personal(approval.spender)) return;
            return warn("personal-approval",
                        fmt::format("{}, which is no contract, may take {}'s token {} at will",
                                    with_checksum(approval.spender), with_checksum(approval.owner),
                                    with_checksum(token)));
        }
        warn("unlimited-approval",
             fmt::format("{} may take all of the token {} that {} has or ever gets",
                         with_checksum(approval.spender), with_checksum(token),
                         with_checksum(approval.owner)));
    }

    void check_holdings(const Address& wallet, const Holdings& holdings) {
        Holdings asked = wallet == step_.transaction.sender ? plainly_sent() : Holdings{};
        std::vector<std::string> lost;
        for (const auto& [asset, change] : holdings) {
            if (change > 0) return;
            if (-change <= asked[asset]) continue;
            lost.push_back(describe_amount(simulator_, step_, asset, -change));
        }
        if (lost.empty()) return;
        warn("assets-leave", fmt::format("{} loses {}, and gets nothing", with_checksum(wallet),
                                         fmt::join(lost, " and ")));
    }

    void check_control(const Address& contract) {
        const std::optional<evm::Account> before = step_.before.account(contract);
        if (!before || !before->code) return;
        const std::string name = with_checksum(contract);
        for (const std::string_view getter :
             {"owner()", "pendingOwner()", "admin()", "pendingAdmin()", "getOwners()"}) {
            const auto was = simulator_.call(step_.before, contract, getter);
            const auto is = simulator_.call(step_.after, contract, getter);
            if (!was || !is || was == is) continue;
            warn("owner-change",
                 fmt::format("{} of {} changes{}", getter, name, from_to(*was, *is)));
        }
        const auto was = inspect::find_proxy(simulator_.evm(), step_.before, contract);
        const auto is = inspect::find_proxy(simulator_.evm(), step_.after, contract);
        if (const auto target = is ? is->target : std::nullopt;
            target && (!was || was->target != target)) {
            return warn_of_code(name, *target);
        }
        const auto old_beacon = simulator_.ask(step_.before, contract, "implementation()");
        const auto new_beacon = simulator_.ask(step_.after, contract, "implementation()");
        if (new_beacon && new_beacon != old_beacon) warn_of_code(name, to_address(*new_beacon));
    }

    /// It succeeds and does nothing, as on the wrong chain, where it might do much.
    void check_target() {
        const chain::Transaction& transaction = step_.transaction;
        const bool looks_like_call = transaction.data.size() % sizeof(Word) == 4;
        if (transaction.is_creation || !looks_like_call || step_.calls().empty() ||
            step_.calls().front().is_precompile ||
            step_.after.account(transaction.to).value_or(evm::Account{}).code) {
            return;
        }
        warn("no-code",
             with_checksum(transaction.to) + " has no code here, so the call does nothing");
    }

    void check_records() {
        const Word admin_slot = chain::slot_named("eip1967.proxy.admin") - 1;
        for (const auto& [contract, key, before, after] : step_.changes().slots) {
            if (key != admin_slot || before.is_zero()) continue;
            warn("owner-change",
                 fmt::format("the admin of the proxy {} changes{}", with_checksum(contract),
                             from_to(to_hash(before), to_hash(after))));
        }
        for (const evm::Log& log : step_.logs) {
            if (!step_.before.account(log.address).value_or(evm::Account{}).code) continue;
            if (is_event(log, "RoleGranted(bytes32,address,address)", 4)) {
                warn("owner-change",
                     fmt::format("{} gets the role {} in {}",
                                 with_checksum(to_address(log.topics[2])), to_hex(log.topics[1]),
                                 with_checksum(log.address)));
            } else if (is_event(log, "EnabledModule(address)", 1, 1) ||
                       is_event(log, "EnabledModule(address)", 2) ||
                       is_event(log, "ChangedThreshold(uint256)", 1, 1)) {
                warn("owner-change", "the modules or the threshold of the Safe " +
                                         with_checksum(log.address) + " change");
            } else if (is_event(log, "DiamondCut((address,uint8,bytes4[])[],address,bytes)", 1)) {
                warn("implementation-change",
                     "the facets of " + with_checksum(log.address) + " change");
            }
        }
        for (const chain::AccountChange& change : step_.changes().accounts) {
            const evm::Account before = change.before.value_or(evm::Account{});
            const evm::Account after = change.after.value_or(evm::Account{});
            if (before.code_hash() == after.code_hash()) continue;
            const auto pointer = chain::fixed_proxy(after.code_bytes());
            if (pointer && pointer->kind != chain::minimal_proxy) {
                warn_of_code(with_checksum(change.address), pointer->implementation);
            } else if (before.code) {
                warn("implementation-change", with_checksum(change.address) + " loses its code");
            }
        }
    }

    std::vector<Warning> warnings;

private:
    void warn(std::string kind, std::string message) {
        warnings.push_back({std::move(kind), std::move(message)});
    }

    /// Whether a private key controls it.
    [[nodiscard]] bool is_personal(const Address& address) const {
        const evm::Account account = step_.after.account(address).value_or(evm::Account{});
        const auto pointer = chain::fixed_proxy(account.code_bytes());
        return !account.code || (pointer && pointer->kind != chain::minimal_proxy);
    }

    void warn_of_code(const std::string& name, const Address& target) {
        warn("implementation-change",
             fmt::format("{} will run the code of {}", name, with_checksum(target)));
    }

    static std::string from_to(ByteView was, ByteView is) {
        if (was.size() != sizeof(Word) || is.size() != sizeof(Word)) return "";
        return fmt::format(" from {} to {}", with_checksum(to_address(to_word(was))),
                           with_checksum(to_address(to_word(is))));
    }

    /// What the transaction says on its face that it sends, which any wallet shows.
    [[nodiscard]] Holdings plainly_sent() const {
        const chain::Transaction& transaction = step_.transaction;
        if (transaction.data.empty() || transaction.is_creation || is_personal(transaction.to)) {
            return {{Asset{}, to_integer(transaction.value)}};
        }
        const auto arguments = [&](std::string_view signature) {
            return project::decode_call(project::parse_signature(signature), transaction.data);
        };
        const Address& token = transaction.to;
        if (const auto sent = arguments("transfer(address,uint256)")) {
            return {{{token}, to_integer(sent->at(1).word)}};
        }
        for (const char* signature :
             {"transferFrom(address,address,uint256)", "safeTransferFrom(address,address,uint256)",
              "safeTransferFrom(address,address,uint256,bytes)"}) {
            if (const auto sent = arguments(signature)) {
                return {{{token}, to_integer(sent->at(2).word)}, {{token, sent->at(2).word}, 1}};
            }
        }
        if (const auto sent =
                arguments("safeTransferFrom(address,address,uint256,uint256,bytes)")) {
            return {{{token, sent->at(2).word}, to_integer(sent->at(3).word)}};
        }
        Holdings batch;
        if (const auto sent =
                arguments("safeBatchTransferFrom(address,address,uint256[],uint256[],bytes)")) {
            for (const auto& [id, amount] : std::views::zip(sent->at(2).items, sent->at(3).items)) {
                batch[{token, id.word}] += to_integer(amount.word);
            }
        }
        return batch;
    }

    Simulator& simulator_;
    Step& step_;
};

}  // namespace

std::vector<Warning> find_warnings(Simulator& simulator, Step& step,
                                   const std::set<Address>& wallets,
                                   const std::map<Address, Holdings>& assets,
                                   std::span<const Approval> approvals) {
    Guard guard(simulator, step);
    for (const Approval& approval : approvals) {
        if (wallets.contains(approval.owner)) guard.check_approval(approval);
    }
    for (const auto& [account, holdings] : assets) {
        if (wallets.contains(account)) guard.check_holdings(account, holdings);
    }
    for (const Address& contract : changed_contracts(step)) guard.check_control(contract);
    guard.check_records();
    guard.check_target();
    return std::move(guard.warnings);
}

}  // namespace assay::simulate
