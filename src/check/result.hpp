// What assay found out about one claim. Every output is a view of this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"

namespace assay::check {

/// In folding order: several verdicts together amount to the first of them in this list.
enum class Verdict : uint8_t { refuted, unknown, vacuous, bounded, proved };

enum class ClaimKind : uint8_t { test, clause, property, equivalence };

struct SourceLine {
    std::string file;
    /// From 1.
    unsigned line = 0;
    std::string text;
};

/// A limit beyond which nothing was proved.
struct Bound {
    /// "loop turns at src/Vault.sol:12"
    std::string what;
    uint64_t limit = 0;
    /// The flag that raises it, if there is one.
    std::string flag;
    /// A run that only such bounds limit exits with 0.
    bool stated_by_user = false;
};

/// A decoded value, as `project::format_value` prints it.
struct NamedValue {
    std::string name;
    std::string type;
    std::string value;
};

struct Call {
    Address sender;
    Address to;
    Word value;
    Bytes calldata;
    /// These three are empty when the target or the calldata could not be decoded.
    std::string contract;
    std::string function;
    std::vector<NamedValue> arguments;
    /// One of the calls before an invariant, whose sender is arbitrary.
    bool is_move = false;
    /// Where it is not the sender.
    std::optional<Address> origin;
    // Where they move on for this call.
    std::optional<Word> timestamp;
    std::optional<Word> block_number;
    /// No call at all: time passes, and `value` reaches `to` without running its code.
    bool is_wait = false;
};

/// Exists only once the concrete EVM has run the calls and seen the failure.
struct Counterexample {
    enum class Start : uint8_t { deployment, assumed_state };

    Start start = Start::deployment;
    /// What the start state is assumed to hold.
    std::vector<NamedValue> state;
    /// Inputs other than the calls' arguments, such as those that cheatcodes create.
    std::vector<NamedValue> values;
    std::vector<Call> calls;
    /// How the last call fails: "Panic(0x01): assertion failed".
    std::string failure;
    std::optional<SourceLine> source;
};

struct Result {
    ClaimKind kind = ClaimKind::test;
    std::string contract;
    std::string name;
    SourceLine source;
    Verdict verdict = Verdict::unknown;
    double seconds = 0;
    /// Why the verdict is `unknown` or `vacuous`, or why an invariant is only `bounded`.
    std::string reason;
    /// Those beyond the ones on which every proof rests.
    std::vector<std::string> assumptions;
    std::vector<Bound> bounds;
    std::optional<Counterexample> counterexample;
    /// How many paths were discarded by a revert that is no failure, by its reason.
    std::map<std::string, uint64_t> reverts;
    /// How many calls the fuzzer made. That they passed shows nothing.
    uint64_t fuzzed_calls = 0;
};

/// A run's own verdict. No result is no proof.
inline Verdict fold(std::span<const Result> results) {
    if (results.empty()) return Verdict::unknown;
    return std::ranges::min_element(results, {}, &Result::verdict)->verdict;
}

constexpr std::string_view name_of(Verdict verdict) {
    switch (verdict) {
        case Verdict::refuted: return "refuted";
        case Verdict::unknown: return "unknown";
        case Verdict::vacuous: return "vacuous";
        case Verdict::bounded: return "bounded";
        case Verdict::proved: return "proved";
    }
    std::unreachable();
}

constexpr std::string_view name_of(ClaimKind kind) {
    switch (kind) {
        case ClaimKind::test: return "test";
        case ClaimKind::clause: return "clause";
        case ClaimKind::property: return "property";
        case ClaimKind::equivalence: return "equivalence";
    }
    std::unreachable();
}

}  // namespace assay::check
