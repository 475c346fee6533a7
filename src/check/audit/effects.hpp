// What a run does, symbolic or concrete: the stretches that are its own work, and its payments.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "check/audit/survey.hpp"

namespace assay::check::properties {

using contract::Segment;

namespace selectors {
inline constexpr project::Selector transfer = 0xa9059cbb;
inline constexpr project::Selector transfer_from = 0x23b872dd;
inline constexpr project::Selector approve = 0x095ea7b3;
inline constexpr project::Selector mint = 0x40c10f19;
inline constexpr project::Selector balance_of = 0x70a08231;
inline constexpr project::Selector latest_round_data = 0xfeaf968c;
}  // namespace selectors

/// The run without what others do during its calls, and without the turns of a loop that it skips,
/// for which other runs stand. Code that it delegates to counts as its own.
std::vector<Segment> own_stretches(const Run& run);
/// The same, in groups that no skipped turns divide. What one adds cannot offset what another
/// takes.
std::vector<std::vector<Segment>> unbroken_stretches(const Run& run);
inline bool skips_turns(const Run& run) {
    return std::ranges::contains(run.events, Event::Kind::gap, &Event::kind);
}

/// Whether a view was answered for it without being run, so that its reads and asserts are missing.
bool skips_view(const Run& run);

/// By how much the stretches raise a formula; negative if they lower it.
Wide rise_over(Survey& survey, Scene& scene, std::span<const Segment> stretches, Term formula);
/// Whether some stretch of its own work changes a formula.
Term own_change(Survey& survey, Scene& scene, Term formula);

/// Its events of one kind, but those that were undone.
std::vector<const Event*> events_of(const Run& run, Event::Kind kind);
/// Whether it is a call that succeeds, by which another account may change its state.
inline bool is_outward(const Event& event) {
    return event.kind == Event::Kind::call && event.succeeds && !event.is_undone &&
           event.reach != Reach::known && event.call_kind != symbolic::CallKind::static_call;
}
/// Of a call, where that is a constant.
std::optional<project::Selector> selector_of(Scene& scene, const Event& call);
/// Word number `index` after a call's selector.
Term argument_of(Scene& scene, const Event& call, size_t index);
/// Word number `index` of what a call returns, as code sees it that has checked its size.
Term returned_word(Scene& scene, const Event& call, size_t index);
/// Whether the part occurs other than within the terms that `hides` picks.
bool contains_outside(Survey& survey, Term whole, Term part,
                      const std::function<bool(Term)>& hides);
/// Whether it occurs other than hashed. A hash of it is only a name, such as an order's.
bool contains_unhashed(Survey& survey, Term whole, Term part);
/// Such a term does not show what it covers.
bool is_hash_of_any_length(Survey& survey, Term term);
/// Whether it has a signature checked, by ecrecover or ERC-1271.
bool checks_signature(Scene& scene);

/// Ether or tokens that move by a call that succeeds.
struct Payment {
    const Event* event = nullptr;
    /// Nothing for ether.
    std::optional<Term> token;
    Term from;
    Term to;
    Term amount;
};

/// Ether that is sent, and calls of `transfer`, `transferFrom` and `mint`, which pays from the
/// contract.
std::vector<Payment> payments_of(Scene& scene);

/// Adds a check that passes, so that the claim is not vacuous if this run can happen.
inline void note_reached(Statement& statement) { statement.checks.push_back({.holds = term::one}); }

}  // namespace assay::check::properties
