#include "check/testimony.hpp"

#include <fmt/format.h>
#include <ranges>

namespace assay::check {
namespace {

/// For one result.
constexpr size_t most_theorems = 16;

std::string label_of(const Result& result) {
    std::string label = result.contract + "." + result.name;
    const auto is_foreign = [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '.';
    };
    std::ranges::replace_if(label, is_foreign, '_');
    return label;
}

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
    on_credit_.emplace(statement->proposition(), *statement);
    return true;
}

void Testimony::note_undecided(const term::Store& store, std::span<const term::Term> conditions) {
    if (lane_ == nullptr) return;
    const std::scoped_lock lock(mutex_);
    undecided_ = conditions.empty() ? std::nullopt : lean::state(store, conditions);
}

void Testimony::leave_open() {
    const std::scoped_lock lock(mutex_);
    if (undecided_ && open_.size() < most_theorems) {
        open_.emplace(undecided_->proposition(), *undecided_);
    }
}

bool Testimony::honour_credit() {
    const auto is_accepted = [&](const auto& entry) { return lane_->accepts(entry.second); };
    if (std::ranges::count_if(on_credit_, is_accepted) == std::ssize(on_credit_)) return true;
    vouchers_.clear();
    on_credit_.clear();
    open_.clear();
    return false;
}

void Testimony::sign(Result& result) {
    result.vouchers.clear();
    if (result.verdict == Verdict::refuted) {
        result.vouchers = {"evm"};
    } else if (result.verdict != Verdict::unknown) {
        // Every term is built by the rewriter.
        result.vouchers = {"rewriter"};
        result.vouchers.append_range(vouchers_);
        if (!on_credit_.empty()) result.vouchers.emplace_back("lean");
    }
    if (lane_ != nullptr && !effort_.stop.stop_requested()) settle_with_lane(result);
}

void Testimony::settle_with_lane(Result& result) {
    const std::string label = label_of(result);
    std::set<std::string> keys;
    for (const auto& statement : on_credit_ | std::views::values) keys.insert(key_of(statement));
    if (result.verdict == Verdict::unknown || result.verdict == Verdict::bounded) {
        for (const lean::Statement& statement : open_ | std::views::values) {
            keys.insert(key_of(statement));
            result.remarks.push_back(lane_->leave_open(label, statement));
        }
        if (open_.empty() && result.verdict == Verdict::unknown) {
            result.remarks.emplace_back("nothing that the solver left open can be put to Lean");
        }
    }
    for (const std::string& file : lane_->sweep(label, keys)) {
        result.remarks.push_back(
            fmt::format("the proof in {} is stale: the code no longer gives that statement", file));
    }
}

}  // namespace assay::check
