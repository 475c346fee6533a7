// What a transaction does to what accounts own, and to what others may take from them.
#pragma once

#include <map>
#include <set>

#include "lang/integer.hpp"
#include "tools/simulate/simulator.hpp"

namespace assay::simulate {

struct Asset {
    /// Nothing for ether.
    std::optional<Address> token{};
    /// Of ERC-721 and ERC-1155.
    std::optional<Word> id{};

    friend auto operator<=>(const Asset&, const Asset&) = default;
};

/// Each is a gain, or a loss if it is negative, and none is zero.
using Holdings = std::map<Asset, lang::Integer>;

/// Fees aside. A token's `balanceOf` is believed before its logs, and is asked about the wallets
/// even if it logs nothing.
std::map<Address, Holdings> asset_changes(Simulator& simulator, Step& step,
                                          const std::set<Address>& wallets);

struct Approval {
    Asset asset;
    Address owner;
    Address spender;
    /// For all of a collection, or for one of its tokens, 0 or 1.
    Word before{};
    Word after{};
    bool is_for_all = false;
    /// The contract that keeps it, such as Permit2, where that is not the token.
    std::optional<Address> keeper{};
};

/// Those that its logs or its calls name, as the token reports them, if they have changed.
std::vector<Approval> approval_changes(Simulator& simulator, Step& step);

/// "1.5 DAI", "2 ether", "#7 of 0x…". A token chooses its own symbol.
std::string describe_amount(Simulator& simulator, Step& step, const Asset& asset,
                            const lang::Integer& amount);

/// The contracts whose storage it changes.
std::set<Address> changed_contracts(const Step& step);

/// Whether the log is of this event, with so many topics and at least so many words of data.
bool is_event(const evm::Log& log, std::string_view signature, size_t topics, size_t words = 0);

}  // namespace assay::simulate
