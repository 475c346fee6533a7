// What the user asks to have run.
#pragma once

#include <string>
#include <vector>

#include "chain/block.hpp"
#include "tools/simulate/overlay.hpp"

namespace assay::simulate {

inline constexpr size_t most_steps = 10'000;

struct Request {
    /// Where it is the hash of a transaction that the node knows.
    std::optional<Hash> hash{};
    /// The sender of a signed one is not recovered yet.
    chain::Transaction transaction{};
    bool is_signed = false;
    /// Where an unsigned one says which chain it is for.
    std::optional<Word> chain_id{};
    // These come before it, and last.
    std::vector<Override> overrides{};
    std::optional<uint64_t> time{};
};

// All of these throw InputError.

/// A hash, a signed transaction in hex, or a file of either or of JSON.
std::vector<Request> read_requests(const std::string& argument);

/// A constant of the clause language: 5, 0x1f, 1.5 ether, 2**255, true. `origin` is for messages.
Word parse_amount(std::string_view text, const std::string& origin);

/// The calldata for "transfer(address,uint256)" with arguments of one word each.
Bytes encode_arguments(std::string_view signature, std::span<const std::string> arguments,
                       const std::string& origin);

}  // namespace assay::simulate
