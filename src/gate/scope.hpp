// The edges of every proof, as reports and certificates state them.
#pragma once

#include <array>
#include <string_view>

namespace assay::gate {

inline constexpr auto standing_assumptions = std::to_array<std::string_view>({
    "The transaction's own gas is ample.",
    "Calldata, return data and memory stay below 2^32 bytes, nonces and the lengths of storage "
    "arrays below 2^64, and all ether together below 2^128 wei.",
    "Keccak outputs, and the addresses made from them, do not collide, and no hash falls near "
    "another or near a constant storage slot.",
    "A contract is called by itself only where its own code makes that call.",
    "Time and the block number never go back.",
});

inline constexpr auto not_covered = std::to_array<std::string_view>({
    "Economic design: incentives, prices and parameters.",
    "Transaction ordering: front-running, sandwiching and censorship.",
    "An oracle's honesty, and that of whoever holds a privilege or its key.",
    "The cost of gas, and running out of it.",
    "Any claim that is not listed, and any code that an upgrade puts in this code's place.",
});

}  // namespace assay::gate
