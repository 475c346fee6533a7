#pragma once

#include <optional>
#include <span>

#include "symbolic/state.hpp"

namespace assay::symbolic {

bool is_same(const Data& a, const Data& b);
/// Whether they are at one instruction of one frame, by one chain of internal calls.
bool is_same_place(const term::Store& store, const Frame& a, const Frame& b);
/// Whether two stacks are of one height, and nowhere hold different destinations of jumps. In short
/// code, such as a constructor's, return addresses are too small for `is_same_place` to know.
bool have_same_landings(const term::Store& store, const Code& code, std::span<const Term> a,
                        std::span<const Term> b);
/// Whether they differ in nothing but the running frame and the world.
bool have_same_surroundings(const Machine& a, const Machine& b);
/// Whether what they do not list is the same.
bool have_same_unknowns(const World& a, const World& b);
/// Whether they differ in nothing but what their storage holds, and its prices.
bool have_same_identity(const Account& a, const Account& b);

/// One state that stands for exactly the inputs of two, if they are at one place in one frame and
/// differ only in values that do not steer memory or jumps. No input may take both paths.
std::optional<State> merge(term::Store& store, const State& a, const State& b);

}  // namespace assay::symbolic
