#pragma once

#include <optional>
#include <vector>

#include "project/contract.hpp"

namespace assay::project {

/// Says which source each instruction of one piece of code was compiled from.
class SourceMap {
public:
    explicit SourceMap(const Code& code);

    /// Nothing for data, and for the compiler's own routines. The REVERT of a failed `assert` is in
    /// such a routine, so the line to show is that of the last instruction that has one.
    [[nodiscard]] std::optional<SourceRange> at(size_t pc) const {
        return pc < ranges_.size() ? ranges_[pc] : std::nullopt;
    }

private:
    std::vector<std::optional<SourceRange>> ranges_;
};

}  // namespace assay::project
