// Tries every sequence of moves from the start, the shortest first.
#pragma once

#include <functional>

#include "check/search/search.hpp"
#include "check/sequence/outcomes.hpp"
#include "check/sequence/system.hpp"

namespace assay::check {

class Deepening {
public:
    /// Is shown the state that each sequence leads to.
    using OnSequence = std::function<void(std::span<const Invocation>, const symbolic::State&)>;

    Deepening(Runner& runner, const System& system, symbolic::State start, OnSequence on_sequence);

    /// Tries the sequences of up to `depth` moves, until one fails or the runner's limits are
    /// reached. It may be called again, and goes on from where it was.
    void deepen_to(unsigned depth);

    /// The most moves for which every sequence has been judged.
    [[nodiscard]] std::optional<unsigned> depth() const;
    /// Why the last call of `deepen_to` got no further.
    [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
    /// Whether some run has been shown to get through the claim.
    [[nodiscard]] bool reaches_claim() const { return reaches_claim_; }

    Findings findings;

private:
    struct Node {
        std::vector<Invocation> calls;
        symbolic::State state;
    };
    /// A path that matters only if it can be taken.
    struct Question {
        std::vector<Invocation> calls;
        symbolic::Ending ending;
    };
    /// What one node's successors come to.
    struct Brood {
        std::vector<Node> nodes;
        std::vector<Question> questions;
    };

    bool finish_level();
    bool expand(const Node& node, Brood& brood);
    bool judge(Node node, Brood& brood);
    bool take_stops(Outcomes& outcomes, const std::vector<Invocation>& calls, Brood& brood);
    bool settle(Question& question, const solve::Limits& limits);
    void record(const Question& question);
    void add_bound(Bound bound);
    std::vector<Invocation> moves_in(const symbolic::State& state);

    Runner& runner_;
    const System& system_;
    OnSequence on_sequence_;
    size_t first_new_account_ = 0;

    /// The number of lengths that are done. `parents_` has the sequences of the last of them that
    /// have not been extended yet, and `next_` what the others have led to.
    unsigned levels_ = 0;
    std::vector<Node> parents_;
    Brood next_;
    std::string obstacle_;
    bool reaches_claim_ = false;
};

}  // namespace assay::check
