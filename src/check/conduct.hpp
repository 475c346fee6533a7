#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/word.hpp"

namespace assay::check {

/// The only lengths to try. Where a list is empty or absent, every length is.
struct Lengths {
    /// By argument: "xs", "order.items", "rows[0]".
    std::map<std::string, std::vector<uint64_t>> named;
    std::vector<uint64_t> arrays;
    /// For strings too.
    std::vector<uint64_t> bytes;

    friend bool operator==(const Lengths&, const Lengths&) = default;
};

/// How a call is made and judged.
struct Conduct {
    /// The panics that are failures: 0x01 if there is no list, and all if it is empty.
    std::optional<std::vector<Word>> panic_codes;
    /// As under Forge.
    bool reverts_fail = false;
    /// Whether the result lists what `console.log` prints on any path.
    bool keeps_logs = false;
    Lengths lengths;
};

}  // namespace assay::check
