#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/machine/host.hpp"
#include "check/result.hpp"
#include "evm/observers.hpp"

namespace assay::check {

/// Empty if the data is not of these types.
std::vector<NamedValue> name_values(std::span<const project::AbiType> types, ByteView data);

/// Writes down, in words, the calls and logs of a run of the concrete EVM, and what Forge would
/// need to repeat it.
class CallTracer {
public:
    explicit CallTracer(const project::Project& project) : project_(project) {}

    /// Comes before the referee sees the frame, since a cheatcode may end the run. Without a
    /// host, there are no cheatcodes.
    void enter(evm::Machine& machine, Host* host, std::optional<SourceLine> source);
    void label(const Address& account, std::string name) { labels_[account] = std::move(name); }
    /// Comes after it, when the frame has its sender and its calldata.
    void start(evm::Machine& machine);
    /// Comes before the referee sees the exit.
    void leave(evm::Machine& machine, Exit exit);
    void log(const evm::Log& log, std::optional<SourceLine> source);
    /// Ends the trace of the latest transaction.
    void remark(std::string text) { traces_.back().push_back({.text = std::move(text)}); }

    /// The counterexample's calls must be the last transactions that were run.
    void finish(Counterexample& counterexample);

private:
    struct Frame {
        /// Its line in the trace, if it has one.
        std::optional<size_t> line;
        const project::Function* function = nullptr;
        Address caller;
    };

    std::optional<size_t> add(TraceLine line);
    void enter_cheatcode(const evm::Message& message, TraceLine& line);
    std::string describe_creation(const evm::Message& message);
    [[nodiscard]] std::string name_of(const Address& account) const;
    [[nodiscard]] std::string describe_call(const project::Signature& function, ByteView data,
                                            const Word& value) const;
    [[nodiscard]] std::string describe_outcome(const Frame& frame, ByteView output,
                                               Exit exit) const;

    const project::Project& project_;
    std::map<Address, std::string> labels_;
    std::map<Address, const project::Contract*> contracts_;
    std::vector<Frame> frames_;
    /// One for each transaction.
    std::vector<std::vector<TraceLine>> traces_;
    std::vector<Bytes> calldata_;
    Script script_;
};

}  // namespace assay::check
