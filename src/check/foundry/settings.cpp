#include "check/foundry/settings.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "check/foundry/flag_values.hpp"
#include "check/foundry/foundry.hpp"
#include "check/locator.hpp"

namespace assay::check {
namespace {

using project::Flag;
using project::Flags;
using enum FlagInfo::Scope;

constexpr auto all_flags = std::to_array<FlagInfo>({
    {"contract", anywhere, "NAME"},
    {"match-test", anywhere, "REGEX"},
    {"match-contract", anywhere, "REGEX", "Only contracts whose name matches"},
    {"function", anywhere, "PREFIX", "Take these functions as the tests; `test` for Forge's own"},
    {"panic-error-codes", anywhere, "CODES", "The panics that fail a test, or * (default: 0x01)"},
    {"loop", anywhere, "N"},
    {"invariant-depth", anywhere, "N"},
    {"width", anywhere, "N", "Paths to explore in each call; 0 means all"},
    {"depth", anywhere, "N", "Instructions to run in each call; 0 means all"},
    {"array-lengths", anywhere, "NAME={N,...},...", "Only these lengths for these arguments"},
    {"default-array-lengths", anywhere, "N,...", "Only these lengths for arrays (default: any)"},
    {"default-bytes-lengths", anywhere, "N,...", "The same for bytes and strings"},
    {"solver-timeout-assertion", anywhere, "TIME",
     "The limit for one query: 500ms, 2m; 0 for none"},
    {"verbose", anywhere, "", "Show whole traces, and what console.log prints"},
    {"statistics", anywhere, "", "Show the time for compiling and for proving"},
    {"no-status", anywhere, "", "Show no progress line"},
    {"minimal-json-output", anywhere, "", "Leave the counterexamples out of --json-output"},
    {"root", user_only, "PATH", "The same as PATH"},
    {"config", user_only, "FILE", "Read this in place of the project's halmos.toml"},
    {"ffi", user_only, "", "Let tests run commands on this machine"},
    {"no-env", user_only, "", "Hide environment variables, and .env, from tests"},
    {"json-output", user_only, "FILE", "Write the results in Halmos's JSON format"},
    {"coverage-output", user_only, "FILE", "Write the lines that were run, in lcov's format"},
    {"solver-command", user_only, "COMMAND"},
    {"dump-smt-directory", user_only, "FOLDER"},
    {"solver", no_effect, "NAME"},
    {"dump-smt-queries"},
    {"storage-layout", no_effect, "NAME"},
    {"forge-build-out", no_effect, "FOLDER"},
    {"smt-exp-by-const", no_effect, "N"},
    {"solver-timeout-branching", no_effect, "TIME"},
    {"solver-max-memory", no_effect, "N"},
    {"solver-threads", no_effect, "N"},
    {"trace-events", no_effect, "EVENTS"},
    {"log", no_effect, "FILE"},
    {"uninterpreted-unknown-calls", no_effect, "SELECTORS"},
    {"return-size-of-unknown-calls", no_effect, "N"},
    {"early-exit"},
    {"cache-solver"},
    {"symbolic-jump"},
    {"debug"},
    {"debug-config"},
    {"profile-instructions"},
    {"print-steps"},
    {"print-mem"},
    {"print-states"},
    {"print-success-states"},
    {"print-failed-states"},
    {"print-blocked-states"},
    {"print-setup-states"},
    {"print-full-model"},
    {"disable-gc"},
    {"trace-memory"},
    {"flamegraph"},
    {"test-parallel"},
    {"solver-parallel"},
});

FlagInfo::Scope scope_of(const std::string& name, const Flag& flag) {
    const auto found = std::ranges::find(all_flags, name, &FlagInfo::name);
    if (found == all_flags.end()) throw InputError(flag.place + ": no flag is named " + name);
    return found->scope;
}

bool is_set(const Flag& flag) {
    return !flag.value.empty() && flag.value != "false" && flag.value != "0";
}

/// From the least binding to the most.
std::vector<Flags> written_in(const project::Project& project, const Flags& file,
                              const project::Contract& contract,
                              const project::Function* function) {
    std::vector<Flags> layers{file};
    const auto add = [&](const auto& owner) {
        const auto tag = owner.devdoc.find("custom:halmos");
        if (tag == owner.devdoc.end()) return;
        const SourceLine line = Locator(project).line_of(owner.definition);
        layers.push_back(project::parse_flags(tag->second, "@custom:halmos" + at_place(line)));
    };
    add(contract);
    if (function != nullptr) add(*function);
    return layers;
}

void set_limit(std::optional<unsigned>& limit, unsigned value) {
    if (!limit && value != 0) limit = value;
}

void apply_flag(const std::string& name, const std::string& value, Effort& effort,
                Conduct& conduct) {
    if (name == "loop") effort.loop_turns = effort.loop_turns.value_or(parse_count(value));
    if (name == "invariant-depth") {
        effort.invariant_depth = effort.invariant_depth.value_or(parse_count(value));
    }
    if (name == "width") set_limit(effort.paths, parse_count(value));
    if (name == "depth") set_limit(effort.instructions, parse_count(value));
    if (name == "solver-timeout-assertion") effort.query_seconds = parse_seconds(value);
    if (name == "panic-error-codes") conduct.panic_codes = parse_panic_codes(value);
    if (name == "array-lengths") conduct.lengths.named = parse_named_lengths(value);
    if (name == "default-array-lengths") conduct.lengths.arrays = parse_lengths(value);
    if (name == "default-bytes-lengths") conduct.lengths.bytes = parse_lengths(value);
    if (name == "verbose") conduct.keeps_logs = is_set({value});
}

void apply_all(const Flags& flags, Effort& effort, Conduct& conduct) {
    for (const auto& [name, flag] : flags) {
        try {
            if (scope_of(name, flag) == anywhere) apply_flag(name, flag.value, effort, conduct);
        } catch (const BadValue& expected) {
            throw InputError(flag.place + ": " + name + " takes " + expected.what + ", not `" +
                             flag.value + "`");
        }
    }
}

}  // namespace

std::span<const FlagInfo> halmos_flags() { return all_flags; }

bool Settings::is_on(const std::string& name) const {
    if (command_line.contains(name)) return is_set(command_line.at(name));
    const auto found = file.find(name);
    return found != file.end() && scope_of(name, found->second) == anywhere &&
           is_set(found->second);
}

void Settings::select(project::TestFilter& filter) const {
    const auto value_in = [](const Flags& flags, const char* name) -> std::optional<std::string> {
        const auto found = flags.find(name);
        if (found == flags.end() || found->second.value.empty()) return std::nullopt;
        return found->second.value;
    };
    const auto value_of = [&](const char* name) {
        return value_in(command_line.contains(name) ? command_line : file, name);
    };
    filter.prefix = value_of("function");
    if (!filter.pattern) filter.pattern = value_of("match-test");
    if (!filter.contracts.empty()) return;
    filter.contract_pattern = value_of("match-contract");
    const auto contract = value_in(file, "contract");
    if (contract && !command_line.contains("match-contract")) {
        filter.contract_pattern = "^(" + *contract + ")$";
    }
}

void Settings::apply(const project::Project& project, const project::Contract& contract,
                     const project::Function* function, Effort& effort, Conduct& conduct) const {
    Flags flags = command_line;
    std::vector<Flags> layers = written_in(project, file, contract, function);
    for (; !layers.empty(); layers.pop_back()) flags.merge(layers.back());
    apply_all(flags, effort, conduct);
    // Halmos has no limit for a whole test, so one query must have all the time that it is given.
    if (effort.query_seconds && !timeout_is_stated) {
        effort.timeout_seconds = std::max(effort.timeout_seconds, *effort.query_seconds);
    }
}

std::vector<std::string> Settings::review(const project::Project& project,
                                          std::span<const project::Test> tests) const {
    std::set<std::string> warnings;
    const auto check = [](const Flags& flags) {
        Effort effort;
        Conduct conduct;
        apply_all(flags, effort, conduct);
    };
    const auto look_at = [&](const Flags& flags) {
        check(flags);
        for (const auto& [name, flag] : flags) {
            if (scope_of(name, flag) != user_only || !is_set(flag)) continue;
            if (command_line.contains(name)) continue;
            warnings.insert(flag.place + ": " + name + " is ignored, unless you pass --" + name +
                            " yourself");
        }
    };
    check(command_line);
    look_at(file);
    for (const auto& [contract, function] : tests) {
        for (const project::Function* tagged : {function, find_set_up(*contract)}) {
            std::ranges::for_each(written_in(project, {}, *contract, tagged), look_at);
        }
    }
    return {warnings.begin(), warnings.end()};
}

}  // namespace assay::check
