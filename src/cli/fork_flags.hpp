#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "cli/node_flags.hpp"

namespace assay::check {
class ForkedChain;
}  // namespace assay::check

namespace assay::cli {

/// --fork-url and what goes with it.
class ForkFlags {
public:
    ForkFlags();
    ~ForkFlags();

    std::vector<Option> options();
    [[nodiscard]] bool is_uncached() const { return node_flags_.is_uncached(); }
    /// Null if there is no fork. It lives as long as this does. Throws InputError.
    check::ForkedChain* open(const std::stop_token& stop);
    /// What Forge needs to start from the same block, with a variable in place of the URL.
    [[nodiscard]] std::string for_forge() const;

private:
    std::optional<std::string> url_;
    std::optional<unsigned> number_;
    NodeFlags node_flags_;
    std::optional<chain::Node> node_;
    std::unique_ptr<check::ForkedChain> chain_;
};

}  // namespace assay::cli
