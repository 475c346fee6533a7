// Watches a symbolic run of the contract: writes down its events, and answers for unknown code.
#pragma once

#include <functional>

#include "check/contract/journal.hpp"
#include "check/contract/monitor.hpp"
#include "check/contract/subject.hpp"

namespace assay::check::contract {

/// What the recorder keeps for each path.
struct Trail : symbolic::Attachment {
    Journal journal;
    Data calldata;
    std::shared_ptr<const symbolic::Attachment> note;
    bool is_general = false;
    /// Whether the innermost frame is a call that has been answered and recorded in full.
    bool is_answered = false;
    /// Once the run's own frame has ended.
    std::optional<Snapshot> end;
};

const Trail& trail_of(const symbolic::Machine& machine);

/// The reason of the Stop by which a Monitor ends a path.
inline constexpr const char* cut_by_monitor = "cut";

/// How much of the state is forgotten. Each takes in those before it.
enum class Oblivion : uint8_t { slots, ether, everything };

/// The tag of the gaps at which a loop that has no clauses is closed: one at the point where its
/// turns are skipped, and one at the end of a turn.
inline constexpr size_t skipped_turns = SIZE_MAX;

class Recorder final : public symbolic::Interceptor, private Probe {
public:
    /// Makes the calldata, or a constructor's arguments. It may fork, and add to the path.
    using MakeInput = std::function<Data(symbolic::Domain&)>;

    /// The monitor may be null.
    Recorder(Subject& subject, Door door, Term sender, MakeInput input, Monitor* monitor)
        : subject_(subject),
          store_(subject.store),
          door_(door),
          sender_(sender),
          input_(std::move(input)),
          monitor_(monitor) {}

    std::optional<symbolic::Exit> enter_frame(symbolic::Domain& domain) override;
    symbolic::Exit exit_frame(symbolic::Domain& domain, symbolic::Exit exit) override;
    void log(symbolic::Domain& domain, Term account, std::span<const Term> topics,
             const Data& data) override;
    void before_instruction(symbolic::Domain& domain) override;

    Snapshot snapshot_of(const symbolic::State& state);
    /// Unique to the next event of the domain's path.
    std::string name_for(symbolic::Domain& domain, const std::string& what);
    void skip_turns(symbolic::Domain& domain, Oblivion oblivion, std::vector<Term> patterns);

    /// Whether a call of the contract by itself is followed once, though its function is not known.
    bool follows_any_self_call = false;
    /// Whether data is forgotten as in outline.hpp.
    bool outlines = false;

    /// Whether some path has hashed data of symbolic length.
    bool has_streams = false;
    /// Whether some path has called the contract in a way that was not followed.
    bool calls_itself = false;

private:
    symbolic::Domain& domain() override { return *domain_; }
    const Door& door() override { return door_; }
    Snapshot snapshot() override { return snapshot_of(domain_->state); }
    std::vector<const Event*> events() override { return trail().journal.so_far(); }
    std::shared_ptr<const symbolic::Attachment> note() override { return trail().note; }
    void set_note(std::shared_ptr<const symbolic::Attachment> note) override;
    void mark(size_t tag) override;
    void forget(std::vector<Term> patterns) override;
    void forget_everything() override;
    void forget_ether() override;
    [[noreturn]] void cut() override;

    [[nodiscard]] bool deploys() const { return door_.kind == Door::Kind::deployment; }
    [[nodiscard]] const Trail& trail() const { return trail_of(domain_->state.machine); }
    Trail& edit_trail();
    /// Unique to the next event of this path.
    [[nodiscard]] std::string next_name(const std::string& what) const;
    void place(Event& event, const symbolic::Frame& frame) const;
    void add(Event event);
    void add_moment(Event::Kind kind, size_t tag);
    void add_gap(Oblivion oblivion, std::vector<Term> patterns, size_t tag);

    bool is_opaque_self_call();
    Reach reach_of_call();
    symbolic::Exit answer(Event call);
    std::shared_ptr<const Contents> next_contents(bool is_transient);
    void forget_all();

    Subject& subject_;
    term::Store& store_;
    Door door_;
    Term sender_;
    MakeInput input_;
    Monitor* monitor_;
    symbolic::Domain* domain_ = nullptr;
};

}  // namespace assay::check::contract
