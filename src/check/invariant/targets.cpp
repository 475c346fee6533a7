#include "check/invariant/targets.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "check/foundry/foundry.hpp"
#include "check/invariant/lists.hpp"

namespace assay::check {
namespace {

using project::Contract;
using project::Function;
using project::Mutability;
using std::ranges::contains;
using Role = Invocation::Role;

/// What Forge does not call when the test contract is itself a target.
bool is_for_forge(const Function& function) {
    constexpr std::array prefixes{"test", "invariant", "check_", "prove_", "statefulFuzz"};
    constexpr std::array names{"setUp", "setUpSymbolic", "afterInvariant", "beforeTestSetup"};
    return contains(names, function.name) || std::ranges::any_of(prefixes, [&](const char* prefix) {
               return function.name.starts_with(prefix);
           });
}

/// Forge drops zero, the precompiles of every fork and its own accounts from `targetSenders`.
bool is_never_forges_sender(const Address& sender) {
    constexpr Word last_low_precompile = 0x11;
    constexpr std::array others{Word{0x100}, vm_address, console_address, create2_factory};
    return to_word(sender) <= last_low_precompile || contains(others, to_word(sender));
}

class Targets {
public:
    Targets(const project::Project& project, TargetLists lists, Invocation claim,
            std::vector<Address> contracts)
        : project_(project), lists_(std::move(lists)), claim_(std::move(claim)) {
        Senders senders{lists_.senders, lists_.excluded_senders, std::move(contracts)};
        std::erase_if(senders.only,
                      [&](const Address& sender) { return contains(senders.excluded, sender); });
        if (std::ranges::all_of(senders.only, is_never_forges_sender)) senders.only.clear();
        for (const Word& address : {vm_address, svm_address, console_address}) {
            senders.excluded.push_back(to_address(address));
        }
        senders_ = std::make_shared<const Senders>(std::move(senders));
    }

    /// Whether contracts that are created later become targets.
    [[nodiscard]] bool is_open() const { return lists_.contracts.empty(); }

    [[nodiscard]] std::vector<Invocation> moves_of(const Address& address, ByteView code) const {
        const Contract* own = project_.find_by_runtime_code(code);
        TargetLists::Selectors chosen = listed(lists_.selectors, address);
        chosen.insert_range(listed(lists_.artifacts, own));
        std::vector<const Contract*> interfaces = listed(lists_.interfaces, address);
        if (!chosen.empty() || is_target(address, own)) {
            // Code that is not the project's, such as a clone, gets any calldata.
            static const Contract unknown{.has_fallback = true};
            if (own != nullptr || interfaces.empty()) {
                interfaces.insert(interfaces.begin(), own != nullptr ? own : &unknown);
            }
        }
        std::vector<Invocation> moves;
        const bool is_whole = chosen.empty();
        // Forge calls a selector that is both listed and excluded.
        TargetLists::Selectors taken;
        if (is_whole) taken = listed(lists_.excluded_selectors, address);
        for (const Contract* contract : interfaces) {
            for (const Function& function : contract->functions) {
                const bool is_wanted =
                    is_whole ? is_callable(address, function) : chosen.erase(function.selector) > 0;
                if (!is_wanted || !taken.insert(function.selector).second) continue;
                // An interface may be wrong about what is payable.
                const bool takes_value =
                    contract != own || function.mutability == Mutability::payable;
                moves.push_back(move(address, *contract, &function, takes_value));
            }
        }
        const Contract* first = interfaces.empty() ? nullptr : interfaces.front();
        // Through a fallback, calldata could select what the lists leave out.
        const bool is_filtered =
            lists_.interfaces.contains(address) || lists_.excluded_selectors.contains(address);
        if (is_whole && first != nullptr &&
            (first->has_fallback ? !is_filtered : first->has_receive)) {
            moves.push_back(move(address, *first, nullptr, true));
        }
        return moves;
    }

    /// The first listed selector that no move has.
    [[nodiscard]] std::optional<std::string> missing_from(std::span<const Invocation> moves) const {
        for (const auto& [address, selectors] : lists_.selectors) {
            for (const project::Selector selector : selectors) {
                const auto is_it = [&](const Invocation& move) {
                    return move.target == address && move.function != nullptr &&
                           move.function->selector == selector;
                };
                if (std::ranges::any_of(moves, is_it)) continue;
                return to_hex(address) + " has no function with the selector " +
                       to_hex(Word{selector});
            }
        }
        return std::nullopt;
    }

private:
    template <class Map>
    static Map::mapped_type listed(const Map& map, const Map::key_type& key) {
        const auto found = map.find(key);
        return found == map.end() ? typename Map::mapped_type{} : found->second;
    }

    [[nodiscard]] bool is_target(const Address& address, const Contract* contract) const {
        // To exclude some functions of a contract makes Forge call its others.
        if (lists_.excluded_selectors.contains(address)) return true;
        if (address == claim_.target) return contains(lists_.contracts, address);
        return (lists_.contracts.empty() || contains(lists_.contracts, address)) &&
               (lists_.artifacts.empty() || lists_.artifacts.contains(contract)) &&
               !contains(lists_.excluded_contracts, address) &&
               !lists_.excluded_artifacts.contains(contract);
    }

    [[nodiscard]] bool is_callable(const Address& address, const Function& function) const {
        if (function.mutability < Mutability::nonpayable) return false;
        return address != claim_.target || !is_for_forge(function);
    }

    Invocation move(const Address& address, const Contract& contract, const Function* function,
                    bool takes_value) const {
        Invocation call = claim_;
        call.target = address;
        call.contract = &contract;
        call.function = function;
        if (address != claim_.target) call.failure_flag = nullptr;
        call.role = Role::move;
        call.senders = senders_;
        call.takes_value = takes_value;
        return call;
    }

    const project::Project& project_;
    TargetLists lists_;
    Invocation claim_;
    std::shared_ptr<const Senders> senders_;
};

Invocation claim_of(const Start& start, const Function& function) {
    Invocation claim = call_of(start, function);
    claim.role = Role::claim;
    return claim;
}

}  // namespace

std::expected<System, std::string> system_of(Runner& runner, const project::Test& test,
                                             const symbolic::State& state) {
    auto lists = read_lists(runner, *test.contract, state);
    if (!lists) return std::unexpected(lists.error());
    System system{.start = runner.start, .claim = claim_of(*runner.start, *test.function)};
    for (const Function& function : test.contract->functions) {
        const bool is_claim = project::Test{test.contract, &function}.is_invariant();
        if (is_claim && !function.is_getter && &function != test.function) {
            system.other_claims.push_back(claim_of(*runner.start, function));
        }
    }

    std::vector<Address> addresses;
    std::vector<ByteView> codes;
    for (const auto& account : state.machine.world->accounts) {
        if (!account->code || account->code->bytes().empty()) continue;
        if (!account->address.is_constant()) {
            if (lists->contracts.empty()) {
                return std::unexpected("a target whose address is symbolic is not supported");
            }
            continue;
        }
        const Address address = to_address(runner.theory.store.value(account->address));
        // Cheatcodes and linked libraries were there before the test.
        const auto given = std::ranges::find(runner.start->accounts, address, &Endowment::address);
        if (given != runner.start->accounts.end() && !given->code.empty()) continue;
        addresses.push_back(address);
        codes.emplace_back(account->code->bytes());
    }

    const auto targets = std::make_shared<const Targets>(*runner.start->project, *std::move(lists),
                                                         system.claim, addresses);
    for (size_t i = 0; i < addresses.size(); ++i) {
        system.moves.append_range(targets->moves_of(addresses[i], codes[i]));
    }
    if (const auto missing = targets->missing_from(system.moves)) return std::unexpected(*missing);
    if (system.moves.empty()) return std::unexpected("no target has a function to call");
    system.moves.push_back({.sender = system.claim.sender, .role = Role::wait});
    if (targets->is_open()) {
        system.moves_of_new_contract = [targets](const Address& address, ByteView code) {
            return targets->moves_of(address, code);
        };
    }
    return system;
}

}  // namespace assay::check
