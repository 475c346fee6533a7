// Who vouches for a result, and what its proof still lacks.
#pragma once

#include <mutex>

#include "check/effort.hpp"
#include "check/lean/lane.hpp"
#include "check/result.hpp"
#include "solve/docket.hpp"

namespace assay::check {

/// Hears every query that is made with its effort. With a lane, it takes a statement for which the
/// user offers a proof on credit, so that Lean's time does not count against the solver's.
class Testimony final : public solve::Docket {
public:
    explicit Testimony(Effort effort, lean::Lane* lane = nullptr);
    Testimony(const Testimony&) = delete;
    Testimony& operator=(const Testimony&) = delete;
    ~Testimony() override = default;

    [[nodiscard]] const Effort& effort() const { return effort_; }

    /// Runs the work, and again for as long as the kernel refuses a proof that it relied on.
    template <class Work>
    void hear(const Work& work) {
        work(effort_);
        while (lane_ != nullptr && !lane_->honours(theorems_)) {
            vouchers_.clear();
            theorems_ = {};
            work(effort_);
        }
    }

    /// Fills in the vouchers.
    void sign(Result& result) const;
    [[nodiscard]] const lean::Theorems& theorems() const { return theorems_; }
    void forget_open() { theorems_.open.clear(); }
    [[nodiscard]] const solve::Vouchers& vouchers() const { return vouchers_; }

    void vouch(const solve::Vouchers& vouchers) override;
    bool excludes(const term::Store& store, std::span<const term::Term> conditions) override;
    void note_undecided(const term::Store& store, std::span<const term::Term> conditions) override;
    void leave_open() override;

private:
    Effort effort_;
    solve::Externals externals_;
    lean::Lane* lane_;

    std::mutex mutex_;
    solve::Vouchers vouchers_;
    std::optional<lean::Statement> undecided_;
    lean::Theorems theorems_;
};

}  // namespace assay::check
