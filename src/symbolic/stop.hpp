#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace assay::symbolic {

/// Thrown to end a path before its message does. No path ends in any other way, so each one is
/// accounted for in the verdict.
struct Stop {
    enum class Kind : uint8_t {
        infeasible,  ///< No input takes the path.
        discarded,   ///< An assumption of the test is false on it.
        failed,      ///< The claim is false on it.
        too_long,    ///< It has a size past `limit`, which is the settings' largest.
        bounded,     ///< It goes past another `limit`.
        unknown,     ///< It needs something that is not supported.
    };

    Kind kind = Kind::unknown;
    std::string reason;
    uint64_t limit = 0;
    /// The flag with which the user set that limit, if they did.
    std::string flag{};
};

[[noreturn]] inline void unsupported(const std::string& what) {
    throw Stop{Stop::Kind::unknown, what + " is not supported"};
}

}  // namespace assay::symbolic
