// Moves a pair on: one side up to its next stop, or both through a call.
#pragma once

#include <functional>
#include <set>

#include "check/equiv/pair.hpp"

namespace assay::check::equiv {

enum class Callees : uint8_t {
    /// They may do anything, and more than real code could. Proofs are made among these.
    any,
    /// They answer as real code can, and change nothing.
    plain,
    /// One of them also re-enters, sends ether, or is a precompile.
    meddling,
};

/// The slots of the contract that nothing can change during a call.
struct Kept {
    std::vector<Term> storage;
    std::vector<Term> transient;
};

class Stepper final : symbolic::Interceptor {
public:
    Stepper(Inputs& symbols, Callees callees, const solve::Limits& limits);

    // These two append what the pair leads to, and throw OutOfTime.
    void advance(Pair pair, size_t side, std::vector<Pair>& out);
    /// For a pair that is calling on one side, and calling or has ended on the other.
    void answer(Pair pair, std::vector<Pair>& out);

    /// Runs an action on the domain, with one side as its state. It must not fork.
    template <typename Action>
    auto on(Pair& pair, size_t side, const Action& action) {
        const Mount mount(domain_.state, pair, side);
        return action(domain_);
    }

    Inputs& inputs;
    term::Store& store;
    /// Where each side stops as `looping`.
    std::array<std::set<Place>, 2> heads;
    /// If there is one, it is asked at each call that may write storage.
    std::function<Kept(Pair&)> find_kept;
    bool has_met_callee = false;

    void set_most_forks(uint32_t count) { domain_.most_forks = count; }
    [[nodiscard]] const solve::Limits& limits() const { return domain_.settings.limits; }

private:
    class Mount {
    public:
        Mount(symbolic::State& state, Pair& pair, size_t side)
            : state_(state), machine_(pair.sides[side].machine), path_(pair.path) {
            exchange();
        }
        Mount(const Mount&) = delete;
        Mount& operator=(const Mount&) = delete;
        ~Mount() { exchange(); }

    private:
        void exchange() {
            std::swap(state_.machine, machine_);
            std::swap(state_.path, path_);
        }

        symbolic::State& state_;
        Machine& machine_;
        Path& path_;
    };
    /// Thrown to leave a step at the start of a call.
    struct Arrival {};
    using Sides = std::span<const size_t>;

    std::optional<symbolic::Exit> enter_frame(symbolic::Domain& domain) override;
    symbolic::Exit exit_frame(symbolic::Domain& domain, symbolic::Exit exit) override;
    void log(symbolic::Domain& domain, Term account, std::span<const Term> topics,
             const Data& data) override;
    std::optional<Term> recall_hash(symbolic::Domain& domain, const Data& data) override;
    void before_instruction(symbolic::Domain& domain) override;

    Pose run(Pair& pair, size_t side, std::vector<Pair>& out);
    void queue_forks(const Pair& pair, size_t side, std::vector<Pair>& out);
    [[nodiscard]] Place place_of(const symbolic::Frame& frame, size_t side) const;
    void bound_length(Term key);

    // In callees.cpp
    void answer_alike(Pair pair, Sides sides, std::vector<Pair>& out);
    bool answer_as_known(Pair& pair, Sides sides, std::vector<Pair>& out);
    void answer_creation(const Pair& pair, Sides sides, std::vector<Pair>& out);
    Exchange any_exchange(Pair& pair, size_t side, Term& succeeds);
    void conclude(Pair& pair, Sides sides, const Exchange& exchange);
    void forget(Pair& pair, Sides sides);
    void meddle(const Pair& pair, const Exchange& exchange, std::vector<Pair>& out);
    Pair reenter(Pair pair, Exchange act, project::Selector selector);
    void run_own_code(Pair& pair, size_t side);

    Callees callees_;
    symbolic::Domain domain_;
    /// The constants that are likely to be return addresses when they are on a side's stack.
    std::array<std::set<Term>, 2> labels_;
    /// Those of the step that is running.
    Pair* pair_ = nullptr;
    size_t side_ = 0;
};

/// Whether the machine's output is Solidity's panic for an allocation that is too large.
bool has_panicked_for_memory(symbolic::Domain& domain);

/// Lets a side that has paused, or is at a head, go on.
void resume(Runner& runner);

}  // namespace assay::check::equiv
