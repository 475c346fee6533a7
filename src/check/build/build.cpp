#include "check/build/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/line_ends.hpp"
#include "base/strings.hpp"
#include "base/text.hpp"
#include "check/clauses/clauses.hpp"
#include "lang/clauses.hpp"
#include "project/host.hpp"

namespace assay::check {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view clause_mark = "/// @custom:";
/// EIP-170
constexpr size_t most_code_bytes = 24'576;

/// With no byte order mark, and one kind of line end.
std::string read_spec(const fs::path& file) {
    if (file.extension() == ".sol") {
        throw InputError(file.string() + ": is Solidity; `assay prove` proves its clauses");
    }
    return without_bare_cr(replace_all(read_text(file, lang::spec::most_spec_bytes), "\r\n", "\n"));
}

/// A "FILE:LINE" within some text.
struct Mention {
    size_t begin = std::string::npos;
    size_t end = 0;
    unsigned line = 0;
};

Mention find_mention(std::string_view text, const std::string& file, size_t from = 0) {
    for (size_t at = from; (at = text.find(file + ":", at)) != std::string_view::npos; ++at) {
        Mention found{.begin = at};
        const auto read =
            std::from_chars(text.data() + at + file.size() + 1, text.end(), found.line);
        found.end = read.ptr - text.data();
        if (found.line > 0) return found;
    }
    return {};
}

}  // namespace

SpecBuild::SpecBuild(const fs::path& file)
    : text_(read_spec(file)),
      document_{.name = file.string(), .text = text_},
      compiled_(lang::spec::compile(document_)) {}

void SpecBuild::compile(project::LoadOptions options, bool optimises) {
    options.ignores_environment = true;
    const project::ScratchFolder scratch;
    path_ = (optimises ? "src/" : "") + compiled_.contract + ".sol";
    const auto lay_out = [path = path_, text = solidity(), optimises](const fs::path& folder) {
        project::write_file(folder / path, text);
        if (!optimises) return folder / path;
        project::write_file(folder / "foundry.toml", "[profile.default]\noptimizer = true\n");
        return folder;
    };
    project::LoadOptions plain = options;
    plain.unoptimised = true;
    load_unoptimised_ = [lay_out, plain] {
        const project::ScratchFolder another;
        return project::load(lay_out(another.path()), plain);
    };
    try {
        project_ = project::load(lay_out(scratch.path()), options);
    } catch (const InputError& error) {
        std::string message = error.what();
        if (message.starts_with(scratch.path().native()))
            message.replace(0, message.find(':'), document_.name);
        blame(message);
    }
    if (const size_t size = contract().runtime.bytes.size(); size > most_code_bytes) {
        throw InputError(fmt::format("{}: the code has {} bytes, and a chain takes at most {}{}",
                                     document_.name, size, most_code_bytes,
                                     optimises ? "" : "; try --optimize"));
    }
}

/// What the translation does not check, such as the checksum of an address, is left to solc.
void SpecBuild::blame(const std::string& compiler_message) const {
    const size_t error = compiler_message.find("Error", compiler_message.find('\n'));
    const Mention place = find_mention(compiler_message, path_, error);
    if (place.line == 0 || place.line > compiled_.lines.size()) throw InputError(compiler_message);
    const size_t start = compiler_message.find(": ", error) + 2;
    const lang::spec::Line& line = compiled_.lines[place.line - 1];
    document_.fail(line.origin,
                   compiler_message.substr(start, compiler_message.find('\n', start) - start),
                   fmt::format("solc says so of `{}`", lang::on_one_line(line.text)));
}

const project::Contract& SpecBuild::contract() const {
    return *std::ranges::find(project_.contracts, compiled_.contract, &project::Contract::name);
}

void SpecBuild::point_at_spec(SourceLine& source) const {
    if (source.file != path_ || source.line == 0) return;
    const lang::Span origin = compiled_.lines.at(source.line - 1).origin;
    source = {.file = document_.name,
              .line = document_.line_of(origin.begin),
              .text = lang::on_one_line(text_.substr(origin.begin, origin.end - origin.begin))};
}

void SpecBuild::point_at_spec(std::string& text) const {
    for (Mention found = find_mention(text, path_); found.line != 0;) {
        SourceLine source{.file = path_, .line = found.line};
        if (found.line <= compiled_.lines.size()) point_at_spec(source);
        const std::string place = fmt::format("{}:{}", source.file, source.line);
        text.replace(found.begin, found.end - found.begin, place);
        found = find_mention(text, path_, found.begin + place.size());
    }
}

void SpecBuild::point_at_spec(Result& result) const {
    point_at_spec(result.source);
    result.contract_file = document_.name;
    point_at_spec(result.reason);
    for (Bound& bound : result.bounds) point_at_spec(bound.what);
    for (std::string& remark : result.remarks) point_at_spec(remark);
    for (std::string& assumption : result.assumptions) point_at_spec(assumption);
    if (!result.counterexample) return;
    point_at_spec(result.counterexample->failure);
    if (result.counterexample->source) point_at_spec(*result.counterexample->source);
    for (Call& call : result.counterexample->calls) {
        for (TraceLine& line : call.trace) {
            if (line.source) point_at_spec(*line.source);
        }
    }
}

/// In the words of the specification.
std::string SpecBuild::claim_at(unsigned line_number) const {
    const lang::spec::Line& line = compiled_.lines.at(line_number - 1);
    const std::string code = lang::on_one_line(line.text);
    SourceLine source{.file = path_, .line = line_number};
    point_at_spec(source);
    std::string what = line.may_panic ? "stays in range: " + source.text : code;
    if (code.starts_with(clause_mark)) what = code.substr(clause_mark.size());
    return fmt::format("{}:{}  {}", source.file, source.line, what);
}

/// An obligation with no result has not been proved.
void SpecBuild::add_missing(std::vector<Result>& results) const {
    for (unsigned number = 1; number <= compiled_.lines.size(); ++number) {
        const lang::spec::Line& line = compiled_.lines[number - 1];
        const std::string code = lang::on_one_line(line.text);
        if (!line.may_panic && !code.starts_with(clause_mark) && !code.starts_with("assert("))
            continue;
        const auto is_here = [&](const Result& result) { return result.source.line == number; };
        if (std::ranges::any_of(results, is_here)) continue;
        results.push_back({.kind = ClaimKind::clause,
                           .contract = compiled_.contract,
                           .name = "obligation",
                           .source = {path_, number, code},
                           .reason = "the prover gave no result for it"});
    }
}

project::Project SpecBuild::with_spec() const {
    project::Project both = project_;
    both.root = fs::current_path();
    both.sources.push_back(
        {.path = document_.name, .text = text_, .role = project::Source::Role::source});
    return both;
}

std::vector<Result> SpecBuild::prove(const ProveOptions& options) const {
    std::vector<project::SourceRange> must_not_panic;
    uint32_t offset = 0;
    for (const lang::spec::Line& line : compiled_.lines) {
        const auto size = static_cast<uint32_t>(line.text.size());
        if (line.may_panic) {
            const auto indent = static_cast<uint32_t>(line.text.find_first_not_of(' '));
            must_not_panic.push_back(
                {contract().definition.source, offset + indent, size - indent});
        }
        offset += size + 1;
    }
    lang::ProjectClauses stated = lang::find_clauses(project_);
    if (stated.contracts.empty()) stated.contracts.push_back({.contract = &contract()});
    ProveOptions chosen = options;
    chosen.load_unoptimised = load_unoptimised_;
    std::vector<Result> results =
        clauses::prove_clauses(project_, stated, chosen, [](Result&) {}, must_not_panic);
    add_missing(results);
    for (Result& result : results) {
        result.claim = claim_at(result.source.line);
        point_at_spec(result);
    }
    return results;
}

}  // namespace assay::check
