#include "check/testimony.hpp"

namespace assay::check {
namespace {

/// For one result.
constexpr size_t most_theorems = 16;

}  // namespace

Testimony::Testimony(Effort effort, lean::Lane* lane) : effort_(std::move(effort)), lane_(lane) {
    if (effort_.externals != nullptr) externals_ = *effort_.externals;
    externals_.docket = this;
    effort_.externals = &externals_;
}

void Testimony::vouch(const solve::Vouchers& vouchers) {
    const std::scoped_lock lock(mutex_);
    vouchers_.insert_range(vouchers);
}

bool Testimony::excludes(const term::Store& store, std::span<const term::Term> conditions) {
    if (lane_ == nullptr || !lane_->has_proofs()) return false;
    const auto statement = lean::state(store, conditions);
    if (!statement || !lane_->is_offered(*statement)) return false;
    const std::scoped_lock lock(mutex_);
    vouchers_.emplace("lean");
    theorems_.on_credit.emplace(statement->proposition(), *statement);
    return true;
}

void Testimony::note_undecided(const term::Store& store, std::span<const term::Term> conditions) {
    if (lane_ == nullptr) return;
    const std::scoped_lock lock(mutex_);
    undecided_ = conditions.empty() ? std::nullopt : lean::state(store, conditions);
}

void Testimony::leave_open() {
    const std::scoped_lock lock(mutex_);
    if (undecided_ && theorems_.open.size() < most_theorems) {
        theorems_.open.emplace(undecided_->proposition(), *undecided_);
    }
}

void Testimony::sign(Result& result) const {
    result.vouchers.clear();
    if (result.verdict == Verdict::refuted) {
        result.vouchers = {"evm"};
    } else if (result.verdict != Verdict::unknown) {
        // Every term is built by the rewriter.
        result.vouchers = {"rewriter"};
        result.vouchers.append_range(vouchers_);
    }
}

}  // namespace assay::check
