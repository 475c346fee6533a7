// What happens around each frame of an obligation's calls, on either machine: setting the scene,
// pranks, cheatcodes, and judging whether an assertion has failed.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "check/locator.hpp"
#include "check/machine/host.hpp"
#include "check/machine/transactions.hpp"
#include "check/obligation.hpp"

namespace assay::check {

/// As under Forge.
inline constexpr uint64_t block_gas_limit = uint64_t{1} << 30U;

class Referee {
public:
    explicit Referee(const Obligation& obligation)
        : locator(*obligation.start->project), obligation_(obligation) {}

    std::optional<Exit> enter_frame(Host& host);
    /// Gives the exit to leave with.
    Exit exit_frame(Host& host, Exit exit);

    /// Which of the obligation's calls is running.
    size_t step = 0;
    Locator locator;
    /// What the runs so far have relied on, beyond the assumptions of every proof.
    std::set<std::string> assumptions;
    /// What `console.log` has printed, each line once, if the call keeps that.
    std::vector<std::string> logs;

private:
    void set_scene(Host& host) const;
    void begin_transaction(Host& host);
    Exit end_transaction(Host& host, Exit exit);
    [[nodiscard]] bool constructs_test() const {
        return step == 0 && !obligation_.start->calls.empty();
    }
    void avoid_cheatcodes(Host& host, Term callee);
    void judge_old_assertion(Host& host);
    void judge_failure(Host& host, Exit exit);
    void judge_claim(Host& host) const;
    void judge_flag(Host& host) const;
    void judge_panic(Host& host) const;
    [[noreturn]] void fail_by(Host& host, Exit exit) const;
    void keep_log(Host& host);

    const Obligation& obligation_;
    /// As the constructor or the latest move began. All paths of either share that.
    Scene before_;
};

}  // namespace assay::check
