#pragma once

#include <algorithm>
#include <thread>

#include "base/error.hpp"
#include "cli/command.hpp"

namespace assay::cli {

/// The --jobs option.
class Jobs {
public:
    Option option() { return {"--jobs", &count_, "Threads (default: one for each core)", "N"}; }

    [[nodiscard]] unsigned count() const {
        if (count_ == 0) throw InputError("--jobs must be at least 1");
        return count_;
    }

private:
    unsigned count_ = std::max(1U, std::thread::hardware_concurrency());
};

}  // namespace assay::cli
