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

/// A call, a creation or a log within a transaction.
struct TraceLine {
    /// Zero for what the transaction's own frame does.
    unsigned depth = 0;
    /// "alice → Vault.withdraw(shares = 1)"
    std::string text;
    /// "returns 0"; empty if there is nothing to say.
    std::string outcome;
    std::optional<SourceLine> source;
    /// A cheatcode that seldom helps a reader.
    bool is_detail = false;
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
    std::vector<TraceLine> trace{};
};

/// What Forge needs, beside the calls, to repeat a counterexample.
struct Script {
    /// The calldata of each call between the test contract's creation and the first call.
    std::vector<Bytes> set_up;
    /// What `svm` answers to each calldata, in order.
    std::map<Bytes, std::vector<Bytes>> answers;
    /// The keys and values that each call of `svm.enableSymbolicStorage` puts in.
    std::vector<std::vector<std::pair<Word, Word>>> storages;
    /// The panic of a last call whose other reverts are no failures.
    std::optional<Bytes> only_failure;
    bool must_return_true = false;
    bool has_failure_flag = false;
    /// Why Forge cannot repeat it, if so.
    std::string obstacle;
};

/// An account whose code a counterexample supplies.
struct Stranger {
    Address address;
    /// "attacker", "token"
    std::string role;
    Bytes code;
    /// What that code does, in words: "when first called, calls withdraw(), then returns nothing".
    std::vector<std::string> conduct;
};

/// How two contracts part. Each line is a decoded log, call, write or outcome.
struct Difference {
    struct Side {
        std::string name;
        std::vector<std::string> lines;
    };

    /// What both do first, with what each callee answers.
    std::vector<std::string> common;
    Side a;
    Side b;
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
    std::vector<Stranger> strangers{};
    std::optional<Difference> difference{};
    Script script;
    /// If a Foundry test was asked for: the command that runs it, or why there is none.
    std::string rerun;
    std::string why_no_rerun;
};

/// What a built-in property says of a contract that breaks it.
struct Advice {
    /// "critical", "high", "medium" or "low"
    std::string severity;
    std::string fix;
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
    /// Each line that `console.log` prints on some path, if they were asked for.
    std::vector<std::string> logs;
    /// Of a test: "check_roundTrip(uint256)", and the file of its contract.
    std::string signature;
    std::string contract_file;
    /// Of a clause or a property: exactly what was claimed, and what its roles were bound to.
    std::string claim{};
    std::vector<NamedValue> bindings{};
    /// Who decided it: "rewriter", "z3", another solver's name, "lean", or "evm".
    std::vector<std::string> vouchers{};
    /// What `--explain` adds.
    std::vector<std::string> remarks{};
    std::optional<Advice> advice{};
    /// The property applies, but could not be stated exactly.
    bool is_coverage_only = false;

    [[nodiscard]] std::string contract_id() const {
        return contract_file.empty() ? contract : contract_file + ":" + contract;
    }
};

/// A bounded result passes only if the user chose every one of its bounds.
inline bool passes(const Result& result) {
    return result.verdict == Verdict::proved ||
           (result.verdict == Verdict::bounded && !result.bounds.empty() &&
            std::ranges::all_of(result.bounds, &Bound::stated_by_user));
}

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
