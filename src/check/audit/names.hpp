// Identifiers as words, so that `_minAmountOut`, `amount_out_min` and `MIN_OUT` can be compared.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace assay::check::properties {

using Words = std::initializer_list<std::string_view>;

/// In lower case, without digits and underscores: `s_ETHOwed2` gives s, eth, owed.
std::vector<std::string> words_in(std::string_view name);

/// Whether one of its words, or of two or three words in a row, is listed. A plural counts, and an
/// entry that ends in `*` stands for every word that begins so.
bool mentions(std::string_view name, Words listed);

/// Whether all its words together are listed, a prefix such as `s_` or `i_` aside.
bool is_called(std::string_view name, Words listed);

/// "a", "a and b", "a, b and c"
std::string in_prose(const std::vector<std::string>& items);

}  // namespace assay::check::properties
