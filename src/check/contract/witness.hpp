// Watches the concrete EVM, and writes down each call of the contract as a Run of constants.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "check/confirm/call_tracer.hpp"
#include "check/contract/journal.hpp"
#include "check/contract/subject.hpp"
#include "evm/observers.hpp"
#include "evm/state.hpp"

namespace assay::check::contract {

class Witness final : public evm::Interceptor {
public:
    Witness(Subject& subject, const evm::State& state, CallTracer& calls);

    std::optional<evm::Exit> enter_frame(evm::Machine& machine) override;
    evm::Exit exit_frame(evm::Machine& machine, evm::Exit exit) override;
    void log(evm::Machine& machine, const evm::Log& log) override;
    /// It must be set too.
    evm::Tracer& tracer() { return stepper_; }

    /// A run that begins now, between transactions, and has nothing in it yet.
    Run blank_run(evm::Machine& machine);
    Snapshot snapshot(evm::Machine& machine);

    std::vector<Run> runs;
    /// The accounts whose code is the contract's own doing: itself, its libraries and children.
    std::set<Address> known;
    /// For a subject with a home: what its slots hold until the EVM has read them.
    std::shared_ptr<const Contents> unread;

private:
    struct Stepper final : evm::Tracer {
        explicit Stepper(Witness& owner) : witness(owner) {}
        void before_instruction(evm::Machine& machine, const evm::Step& step) override {
            witness.before_instruction(machine, step);
        }
        Witness& witness;
    };
    struct Frame {
        /// The run whose code it is, if any; and whether it is that run's own frame.
        std::optional<size_t> run;
        bool is_first = false;
        /// A call to a stranger, which joins the journal of its run once it has ended.
        std::optional<Event> call;
        /// The first run that began within it.
        size_t first_inner = 0;
        size_t pc = 0;
        uint64_t depth = 0;
        bool runs_own_code = false;
    };

    void before_instruction(evm::Machine& machine, const evm::Step& step);
    void begin_run(evm::Machine& machine, Frame& frame);
    void begin_call(evm::Machine& machine, Frame& frame);
    void end_run(evm::Machine& machine, size_t index, evm::Exit exit);
    Snapshot snapshot_in(evm::Machine& machine, size_t run);
    void add(Event event);
    std::shared_ptr<const symbolic::Code> code_of(ByteView bytes);
    std::optional<SourceLine> line_of(const Frame& frame);
    Term lift(const Word& word) { return store_.constant(word); }
    Term lift(const Address& address) { return lift(to_word(address)); }

    Subject& subject_;
    term::Store& store_;
    const evm::State& state_;
    CallTracer& calls_;
    Stepper stepper_{*this};
    std::vector<Frame> frames_;
    // For each run
    std::map<size_t, Journal> journals_;
    std::map<size_t, size_t> since_;
    std::map<Bytes, std::shared_ptr<const symbolic::Code>> codes_;
    uint64_t steps_ = 0;
};

}  // namespace assay::check::contract
