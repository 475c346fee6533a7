// What libFuzzer drives, and what the tests replay.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"

namespace assay::fuzz {

/// It reads its seeds and fixtures by their paths from the root of the checkout.
class Target {
public:
    virtual ~Target() = default;

    /// Whether the input was taken, rather than refused. Any exception is a fault.
    virtual bool run(ByteView input) = 0;
    /// It takes each of these.
    virtual std::vector<Bytes> seeds() = 0;
};

std::unique_ptr<Target> rlp_target();
std::unique_ptr<Target> era1_target();
std::unique_ptr<Target> witness_target();
std::unique_ptr<Target> abi_target();
std::unique_ptr<Target> source_map_target();
std::unique_ptr<Target> clauses_target();
std::unique_ptr<Target> spec_target();
std::unique_ptr<Target> certificate_target();
std::unique_ptr<Target> interpreter_target();

struct Listing {
    std::string_view name;
    std::unique_ptr<Target> (*make)();
    /// Whether inputs that are RLP should be mutated within one item, with the lengths mended.
    bool takes_rlp = false;
};

inline constexpr std::array targets = {
    Listing{"rlp", rlp_target, true},
    Listing{"era1", era1_target, true},
    Listing{"witness", witness_target, true},
    Listing{"abi", abi_target},
    Listing{"source_map", source_map_target},
    Listing{"clauses", clauses_target},
    Listing{"spec", spec_target},
    Listing{"certificate", certificate_target},
    Listing{"interpreter", interpreter_target},
};

inline void require(bool property, std::source_location place = std::source_location::current()) {
    if (property) return;
    throw std::logic_error(std::string(place.file_name()) + ":" + std::to_string(place.line()) +
                           ": the property is false");
}

/// False if the action refuses its input, in the one way that is allowed.
bool takes(const auto& action) {
    try {
        action();
        return true;
    } catch (const InputError& error) {
        require(*error.what() != '\0');
        return false;
    }
}

/// What comes before and after the first separator, for inputs of two parts.
inline std::pair<ByteView, ByteView> split(ByteView input, char separator = '\0') {
    const size_t at = std::min(as_text(input).find(separator), input.size());
    return {input.first(at), input.subspan(std::min(at + 1, input.size()))};
}

inline Bytes join(std::string_view first, ByteView second, char separator = '\0') {
    Bytes both = to_bytes(as_bytes(std::string(first) + separator));
    append(both, second);
    return both;
}

}  // namespace assay::fuzz
