// The events of a run that is under way, for the symbolic recorder and the concrete one alike.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "check/contract/run.hpp"

namespace assay::check::contract {

/// Copies share what they have in common.
class Journal {
public:
    [[nodiscard]] size_t size() const { return size_; }
    void add(Event event);
    /// Adds a call whose frame is about to begin.
    void open(Event call);
    /// Ends the innermost open call.
    void close(bool succeeds, Data output, Snapshot after = {});

    /// Oldest first. A call that is still open, or was when it was added, has no answer here.
    [[nodiscard]] std::vector<const Event*> so_far() const;
    [[nodiscard]] std::vector<Event> events() const;

private:
    struct Link {
        enum class Kind : uint8_t { plain, opening, closing };

        Kind kind;
        Event event;
        std::shared_ptr<const Link> earlier;
    };

    [[nodiscard]] std::vector<const Link*> links() const;

    std::shared_ptr<const Link> last_;
    size_t size_ = 0;
};

/// What the recorders can ask of a frame that runs as the contract.
struct Instruction {
    uint8_t opcode = 0;
    size_t height = 0;
    /// From the top of the stack.
    std::function<Term(size_t depth)> operand;
    std::function<Term(Term slot, bool is_transient)> load;
    std::function<Snapshot()> snapshot;
};

/// Whether the opcode can be an event by itself.
bool is_eventful(uint8_t opcode);
/// The event of such an instruction, without its place; nothing if the stack is too short.
std::optional<Event> event_of(term::Store& store, Term self, const Instruction& instruction);

/// For `Run::callers`.
std::vector<size_t> callers_in(const term::Store& store, const symbolic::Code& code,
                               std::span<const Term> stack);

/// Of a call to unknown code.
Reach reach_of(symbolic::CallKind kind, bool is_static, bool has_only_stipend, bool deploys);

inline constexpr uint64_t stipend = 2300;

}  // namespace assay::check::contract
