// Runs an obligation's calls on the concrete EVM, with given inputs.
#pragma once

#include <expected>
#include <span>
#include <string>
#include <vector>

#include "check/obligation.hpp"
#include "check/result.hpp"
#include "solve/limits.hpp"

namespace assay::check {

/// The value of one input: bytes for a wish, or the slots of arbitrary storage.
struct Given {
    Bytes bytes;
    std::vector<std::pair<Word, Word>> slots;
};

/// The failure that the calls up to `last_step` end in; otherwise, what they did instead.
std::expected<Counterexample, std::string> replay(const Obligation& obligation, size_t last_step,
                                                  std::span<const Given> inputs,
                                                  const solve::Limits& limits);

}  // namespace assay::check
