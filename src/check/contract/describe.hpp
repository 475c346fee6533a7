#pragma once

#include <string>
#include <vector>

#include "check/contract/subject.hpp"

namespace assay::check::contract {

/// A small number in decimal, and any other as the address or the word that it is likely to be.
std::string describe_word(const Word& word);

/// Each variable or entry that is not zero, by its name in the source where the layout has one.
std::vector<NamedValue> describe_state(Subject& subject, const Scenario::State& state);

}  // namespace assay::check::contract
