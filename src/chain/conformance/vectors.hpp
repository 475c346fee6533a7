// What the runners of state tests and of blockchain tests share.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "chain/conformance/result.hpp"
#include "chain/json/json.hpp"
#include "evm/evm.hpp"

namespace assay::chain {

struct VectorOptions {
    // Each of these that is set leaves out the cases that do not match it.
    std::optional<std::string> fork;
    std::optional<size_t> index;
    std::function<bool(std::string_view name)> matches_name;

    unsigned jobs = 1;
    /// Whether the transactions of each block run on two threads, in a shuffled order.
    bool is_parallel = false;
    bool keeps_states = false;
    /// With a tracer, files run one by one.
    evm::Tracer* tracer = nullptr;
    // These are called as each case and each file ends, by one thread at a time.
    std::function<void(const CaseResult&)> on_case;
    std::function<void()> on_file;

    [[nodiscard]] bool selects(std::string_view case_fork, size_t case_index) const;
};

using CaseSink = std::function<void(CaseResult)>;
/// Runs the selected cases of one member of a file's top-level object.
using TestRunner = void (*)(evm::Evm&, const JsonMember&, const VectorOptions&, const CaseSink&);

/// Runs files side by side, and gives the results in their order. Throws InputError.
std::vector<CaseResult> run_vectors(std::span<const std::filesystem::path> files, TestRunner runner,
                                    const VectorOptions& options);

}  // namespace assay::chain
