#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::drt {

inline constexpr std::array<std::string_view, 2> side_names = {"model", "implementation"};

struct Failure {
    enum class Kind : uint8_t { difference, crash, hang, garbled };

    Kind kind = Kind::difference;
    /// Which of `side_names` crashed, hung or garbled its reply.
    size_t side = 0;
    /// A sentence, without its full stop.
    std::string summary;
    /// What the two were sent from their start, as JSON. It is the last that failed.
    std::vector<std::string> inputs;
    /// The lines that each side answered it with.
    std::array<std::optional<std::string>, 2> replies;
    /// The end of what the side at fault wrote to its standard error.
    std::string errors;
    /// False if it did not happen again when the inputs were sent to new processes.
    bool is_repeatable = true;
};

constexpr std::string_view name_of(Failure::Kind kind) {
    constexpr std::array names = {"difference", "crash", "hang", "garbled"};
    return names[static_cast<size_t>(kind)];
}

}  // namespace assay::drt
