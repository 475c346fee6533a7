// Lets one turn of a loop stand for all. At the head of a loop, all that the loop changes is made
// arbitrary, and a path that comes back there ends. What it changes is learnt: a turn that changes
// more widens the footprint, and the door is explored again.
//
// None of this depends on where locals are taken to be. It only leaves the marks at which a loop's
// invariants, once proved, say what the arbitrary state is like.
#pragma once

#include <functional>
#include <memory>

#include "check/clauses/inner/copy_loops.hpp"
#include "check/clauses/inner/places.hpp"
#include "check/clauses/inner/state_footprint.hpp"
#include "check/contract/memory_footprint.hpp"

namespace assay::check::inner {

class Cutter final : public contract::Monitor {
public:
    /// These must outlive it.
    Cutter(const project::Contract& contract, const Places& creation, const Places& runtime)
        : contract_(contract), creation_(creation), runtime_(runtime) {}

    /// Whether those with invariants are cut, or else unrolled.
    bool cuts_loops = true;
    /// The views in which the compiler's own loops are cut too, as they are in all other doors.
    std::set<const project::Function*> views;

    void before_instruction(contract::Probe& probe) override;
    [[nodiscard]] bool asks_for(const contract::Door& door, size_t pc) const override;
    bool needs_rerun() override;

private:
    struct Footprint {
        /// From the top of the stack.
        std::set<size_t> depths;
        contract::MemoryFootprint memory;
        StateFootprint state;
        unsigned version = 0;
    };
    struct Cut;
    struct Copying;
    struct Note;

    void at_head(contract::Probe& probe, const Head& head, Note& note);
    void open(contract::Probe& probe, const Head& head, Note& note);
    bool widen(contract::Probe& probe, const Head& head, const Note& note, size_t index);
    void at_other_head(contract::Probe& probe, Note& note);
    [[noreturn]] void start_again();

    const project::Contract& contract_;
    const Places& creation_;
    const Places& runtime_;

    // Of the door that is being explored
    std::map<uint64_t, Footprint> footprints_;
    std::map<std::pair<size_t, std::vector<Term>>, CopyLoop> copy_loops_;
    bool is_revised_ = false;
    unsigned reruns_ = 0;
};

}  // namespace assay::check::inner
