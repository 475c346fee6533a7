// The values of Halmos's flags. Each reader throws BadValue.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/word.hpp"

namespace assay::check {

struct BadValue {
    /// What would have been right.
    const char* what;
};

unsigned parse_count(std::string_view text);
/// "200ms", "5s", "2m" or "1h". A bare number is of milliseconds, and 0 is for ever.
double parse_seconds(std::string_view text);
/// "0x01,17,0b11", or "*" for an empty list.
std::vector<Word> parse_panic_codes(std::string_view text);
/// "0,65,1024"
std::vector<uint64_t> parse_lengths(std::string_view text);
/// "xs={1,2},data=65"
std::map<std::string, std::vector<uint64_t>> parse_named_lengths(std::string_view text);

}  // namespace assay::check
