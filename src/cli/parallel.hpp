#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "cli/command.hpp"

namespace assay::cli {

/// The --parallel option, which ASSAY_PARALLEL=1 also sets.
class Parallel {
public:
    Option option() {
        return {"--parallel", &is_set_,
                "Run the transactions of a block side by side (or set ASSAY_PARALLEL=1)"};
    }

    [[nodiscard]] bool is_on() const {
        const char* variable = std::getenv("ASSAY_PARALLEL");
        const std::string_view value = variable != nullptr ? variable : "";
        if (!value.empty() && value != "0" && value != "1") {
            throw InputError("ASSAY_PARALLEL must be 0 or 1, not " + std::string(value));
        }
        return is_set_ || value == "1";
    }

private:
    bool is_set_ = false;
};

}  // namespace assay::cli
