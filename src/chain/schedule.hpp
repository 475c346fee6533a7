// Which rules hold for which block of a chain.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chain/block.hpp"

namespace assay::chain {

struct NamedRules {
    std::string_view name;
    evm::Rules rules;
};

/// Takes the names in EIPs and in test vectors, in any case and with or without spaces.
std::optional<NamedRules> find_fork(std::string_view name);
/// For messages.
std::string fork_names();

HeaderLayout header_layout(const evm::Rules& rules);

/// A fork holds for blocks that have reached both the number and the time.
struct Activation {
    NamedRules fork;
    uint64_t block = 0;
    uint64_t time = 0;
};

inline const Address mainnet_deposit_contract =
    to_address(0x00000000219ab540356cbb839cbe05303d7705fa_w);

struct Schedule {
    /// Oldest first. The first holds for every block that no other does.
    std::vector<Activation> activations;
    /// If it is not known, a block's own transactions give it.
    std::optional<Word> chain_id;
    std::optional<uint64_t> dao_block;
    Address deposit_contract = mainnet_deposit_contract;
    /// Where the Merge came at a total difficulty, only a difficulty of zero shows that it has.
    bool merges_by_difficulty = false;
    /// That total, for a reader that knows each block's.
    std::optional<Word> terminal_difficulty;

    [[nodiscard]] const NamedRules& fork_of(const evm::Header& header) const;
    [[nodiscard]] Word chain_id_of(const Block& block) const;
};

Schedule mainnet_schedule();
/// One fork for every block. Throws InputError if the name is unknown.
Schedule single_fork_schedule(std::string_view name);

}  // namespace assay::chain
