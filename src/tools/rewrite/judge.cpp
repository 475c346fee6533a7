// Nothing here trusts the rewritten text: it is only compiled, and its bytecode compared.
#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "check/equiv/equiv.hpp"
#include "tools/rewrite/rewrite.hpp"

namespace assay::rewrite {
namespace {

using check::Result;
using check::Verdict;
using project::Contract;
using project::Project;

/// Bytecode does not show that a function is a view, but its callers' compilers rely on that.
std::optional<std::string> change_of_interface(const Contract& before, const Contract& after) {
    const auto reads_only = [](const project::Function& function) {
        return function.mutability <= project::Mutability::view;
    };
    for (const project::Function& function : before.functions) {
        const project::Function* same = after.find_function(function.selector);
        if (same != nullptr && reads_only(function) && !reads_only(*same)) {
            return fmt::format("{}.{} must stay a view.", before.name, function.name);
        }
    }
    // The comparison takes libraries of one name to be one, and does not look inside them.
    for (const project::Placeholder& library : after.creation.libraries) {
        if (!std::ranges::contains(before.creation.libraries, library.name,
                                   &project::Placeholder::name)) {
            return fmt::format("Link no new library, such as {}.", library.name);
        }
    }
    return std::nullopt;
}

/// A change that no comparison of bytecode would see.
std::optional<std::string> unchecked_change(const Subject& subject, const Project& rebuilt) {
    for (const Contract& contract : rebuilt.contracts) {
        const bool is_new =
            !std::ranges::contains(subject.project->contracts, contract.id, &Contract::id);
        if (is_new && contract.kind == Contract::Kind::contract) {
            return fmt::format("Add no contract such as {}.", contract.name);
        }
    }
    const auto file =
        std::ranges::find(rebuilt.sources, subject.source().path, &project::Source::path);
    if (file == rebuilt.sources.end()) return "The file defines nothing.";
    const auto nodes = rebuilt.syntax->unit(file - rebuilt.sources.begin()).descendants();
    for (const project::Node* function : subject.unused) {
        if (std::ranges::contains(nodes, function->source_text(), &project::Node::source_text)) {
            continue;
        }
        return fmt::format(
            "No contract's bytecode holds `{}`, or all that uses it, so a change to it cannot be "
            "checked. Leave it exactly as it is.",
            function->name());
    }
    return std::nullopt;
}

/// Any edit changes the hash of the sources, which solc puts near the end of the code.
bool differ_only_in_hash(Bytes before, const Bytes& after) {
    constexpr size_t hash_size = 34;
    const auto label = std::ranges::find_end(before, as_bytes("\xa2\x64ipfs\x58\x22"));
    const size_t start = label.end() - before.begin();
    if (before.size() == after.size() && start + hash_size <= before.size()) {
        std::copy_n(after.begin() + start, hash_size, label.end());
    }
    return before == after;
}

std::string objection_to(const Result& result) {
    const std::string what = result.contract + "." + result.name;
    if (result.counterexample) {
        return fmt::format("The rewrite behaves differently in {}.\n\n{}", what,
                           check::equiv::explain(*result.counterexample));
    }
    std::string why = result.reason;
    for (const check::Bound& bound : result.bounds) {
        why += fmt::format("{}it holds for up to {} {}", why.empty() ? "" : "; ", bound.limit,
                           bound.what);
    }
    return fmt::format(
        "{} could not be proved the same: {}. Keep its loops and arithmetic nearer the original's.",
        what, why);
}

void compare(const check::equiv::Side& before, const check::equiv::Side& after, const Task& task,
             Attempt& attempt) {
    const std::string& name = before.contract->name;
    check::equiv::Options options{.effort = task.effort, .jobs = task.jobs};
    options.on_gas = [&](const Result& result, uint64_t old_gas, uint64_t new_gas) {
        attempt.gas.push_back({name + "." + result.name, old_gas, new_gas});
    };
    for (const bool creates : {false, true}) {
        options.create = creates;
        for (Result& result : check::equiv::compare(before, after, options)) {
            result.contract = name;
            attempt.results.push_back(std::move(result));
        }
        if (check::fold(attempt.results) == Verdict::refuted) return;
    }
    attempt.sizes.push_back({name, before.runtime.bytes.size(), after.runtime.bytes.size()});
}

/// The rewrite could have brought this guess about, to hide what it does with large numbers.
bool has_guessed_length(const Result& result) {
    return std::ranges::contains(result.assumptions,
                                 std::string_view(check::equiv::guessed_length));
}

}  // namespace

Attempt judge(const Subject& subject, const std::string& text, const Task& task) {
    if (text == subject.source().text) return {.objection = "That is the original, unchanged."};

    project::LoadOptions loading = task.loading;
    loading.replaced[subject.source().path] = text;
    Project rebuilt;
    try {
        rebuilt = project::load(task.path, loading);
    } catch (const InputError& error) {
        return {.objection = std::string("The rewrite does not compile.\n\n") + error.what()};
    }
    if (auto change = unchecked_change(subject, rebuilt)) return {.objection = *change};

    Attempt attempt;
    for (const Contract* before : subject.users) {
        const auto after = std::ranges::find(rebuilt.contracts, before->id, &Contract::id);
        if (after == rebuilt.contracts.end() || after->runtime.bytes.empty()) {
            return {.objection = fmt::format("{} is gone, or has no code.", before->name)};
        }
        if (auto change = change_of_interface(*before, *after)) return {.objection = *change};
        if (before != subject.contract &&
            differ_only_in_hash(before->creation.bytes, after->creation.bytes)) {
            continue;
        }
        auto original = check::equiv::side_of(*subject.project, *before);
        auto rewritten = check::equiv::side_of(rebuilt, *after);
        original.name = "original";
        rewritten.name = "rewrite";
        compare(original, rewritten, task, attempt);
        if (check::fold(attempt.results) == Verdict::refuted) break;
    }
    attempt.verdict = check::fold(attempt.results);
    if (attempt.verdict != Verdict::proved) {
        attempt.objection =
            objection_to(*std::ranges::find(attempt.results, attempt.verdict, &Result::verdict));
        return attempt;
    }
    if (std::ranges::any_of(attempt.results, has_guessed_length)) {
        return {.objection =
                    "It could not be proved the same, since a slot is used as the length of an "
                    "array that not both declare as one."};
    }
    attempt.text = text;
    std::ranges::sort(attempt.gas, {}, &Change::name);
    return attempt;
}

}  // namespace assay::rewrite
