#include "tools/rewrite/subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/spelling.hpp"
#include "project/source_map.hpp"

namespace assay::rewrite {
namespace {

namespace fs = std::filesystem;
using project::Contract;
using project::Node;
using project::Project;
using project::Source;
using project::SourceRange;

const Contract& find_contract(const Project& project, const fs::path& path,
                              const std::optional<std::string>& name) {
    std::vector<const Contract*> found;
    std::vector<std::string> ids;
    const auto named = project.find_contracts(name.value_or(""));
    for (const Contract& contract : project.contracts) {
        const Source& source = project.sources[contract.definition.source];
        std::error_code absent;
        const bool is_within =
            fs::is_directory(path)
                ? source.role == Source::Role::source
                : fs::equivalent(fs::path(project.root) / source.path, path, absent);
        if (!is_within || contract.kind == Contract::Kind::interface) continue;
        ids.push_back(contract.id);
        if (!name || std::ranges::contains(named, &contract)) found.push_back(&contract);
    }
    if (found.size() == 1) return *found.front();
    if (ids.empty()) throw InputError(path.string() + ": there is no contract to rewrite");
    throw InputError(fmt::format("{}: choose one contract with --contract: {}", path.string(),
                                 fmt::join(ids, ", ")));
}

/// "transfer(address,uint256)", with the types as they are written.
std::string signature_of(const Node& function) {
    std::vector<std::string_view> types;
    for (const Node* parameter : function.parameters()) {
        types.push_back(parameter->child("typeName")->source_text());
    }
    return fmt::format("{}({})", function.name(), fmt::join(types, ","));
}

const Node& find_function(const Node& contract, const std::string& name) {
    std::vector<const Node*> found;
    std::vector<std::string> names;
    for (const Node* function : contract.descendants("FunctionDefinition")) {
        if (function->child("body") == nullptr) continue;
        names.emplace_back(function->name().empty() ? function->text("kind") : function->name());
        if (names.back() == name || signature_of(*function) == name) found.push_back(function);
    }
    if (found.size() == 1) return *found.front();
    if (found.empty()) {
        throw InputError(fmt::format("{} itself defines no function `{}`{}", contract.name(), name,
                                     suggestion(name, names)));
    }
    const auto signatures = found | std::views::transform([](auto f) { return signature_of(*f); });
    throw InputError(fmt::format("--function must choose one of {}", fmt::join(signatures, ", ")));
}

/// With the file itself.
std::set<std::string> importers_of(const Project& project, const Source& file) {
    std::set<std::string> found{file.path};
    for (size_t before = 0; before != found.size();) {
        before = found.size();
        for (const Source& source : project.sources) {
            const auto is_found = [&](const std::string& path) { return found.contains(path); };
            if (std::ranges::any_of(source.imports, is_found)) found.insert(source.path);
        }
    }
    return found;
}

/// Where in one source the contract's instructions come from.
std::set<uint32_t> origins_in(uint32_t source, const Contract& contract) {
    std::set<uint32_t> offsets;
    for (const project::Code* code : {&contract.creation, &contract.runtime}) {
        const project::SourceMap map(*code);
        for (size_t pc = 0; pc < code->bytes.size(); ++pc) {
            const auto range = map.at(pc);
            if (range && range->source == source) offsets.insert(range->offset);
        }
    }
    return offsets;
}

bool deploys_from(uint32_t source, const Project& project, const Contract& contract) {
    return std::ranges::any_of(project.contracts, [&](const Contract& other) {
        return other.definition.source == source && &other != &contract &&
               !other.creation.bytes.empty() &&
               std::ranges::contains_subrange(contract.creation.bytes, other.creation.bytes);
    });
}

bool is_compiled(const Node& node, const std::set<uint32_t>& origins) {
    const SourceRange& range = node.range();
    const auto next = origins.lower_bound(range.offset);
    return next != origins.end() && *next < range.offset + range.length;
}

/// What unused code means depends on the private functions, constants and types that it names.
void add_dependencies(std::vector<const Node*>& unused, uint32_t file,
                      const std::set<uint32_t>& origins) {
    for (size_t i = 0; i < unused.size(); ++i) {
        for (const Node* mention : unused[i]->descendants()) {
            const Node* named = mention->declaration();
            if (named == nullptr || named->parent() == nullptr || named->range().source != file)
                continue;
            const bool is_member =
                named->parent()->is("ContractDefinition") || named->parent()->is("SourceUnit");
            const bool is_whole = named->is("ContractDefinition") || named->is("ImportDirective");
            const bool is_checked = named->child("body") != nullptr && is_compiled(*named, origins);
            if (is_member && !is_whole && !is_checked && !std::ranges::contains(unused, named))
                unused.push_back(named);
        }
    }
}

/// Lists the contracts that hold or deploy code from the file, and gives that code's offsets in it.
std::set<uint32_t> find_users(Subject& subject, uint32_t file) {
    const Project& project = *subject.project;
    const std::set<std::string> importers = importers_of(project, subject.source());
    std::set<uint32_t> origins;
    for (const Contract& other : project.contracts) {
        const Source& source = project.sources[other.definition.source];
        if (other.runtime.bytes.empty() || !importers.contains(source.path)) continue;
        if (source.role != Source::Role::source && other.definition.source != file) continue;
        std::set<uint32_t> own = origins_in(file, other);
        const bool is_factory = own.empty() && deploys_from(file, project, other);
        (is_factory ? subject.factories : subject.users).push_back(&other);
        origins.merge(own);
    }
    return origins;
}

}  // namespace

Subject find_subject(const Project& project, const fs::path& path,
                     const std::optional<std::string>& contract,
                     const std::optional<std::string>& function) {
    Subject subject{&project, &find_contract(project, path, contract)};
    const Node& definition = project.syntax->of(*subject.contract);
    if (function) subject.function = &find_function(definition, *function);

    subject.has_lost_line_ends =
        !subject.source().text.contains("\r\n") &&
        read_file(fs::path(project.root) / subject.source().path).contains("\r\n");

    const uint32_t file = subject.contract->definition.source;
    const std::set<uint32_t> origins = find_users(subject, file);

    bool is_checkable = subject.function == nullptr && !subject.contract->functions.empty() &&
                        subject.contract->kind == Contract::Kind::contract;
    for (const Node* node : project.syntax->unit(file).descendants()) {
        if (!node->is("FunctionDefinition") && !node->is("ModifierDefinition")) continue;
        if (node->child("body") == nullptr) continue;
        if (is_compiled(*node, origins)) {
            is_checkable |= subject.function != nullptr ? node == subject.function
                                                        : node->parent() == &definition;
        } else if (node->text("visibility") != "private") {
            subject.unused.push_back(node);
        }
    }
    add_dependencies(subject.unused, file, origins);
    if (!is_checkable) {
        throw InputError(fmt::format(
            "no contract's bytecode holds {}, so no rewrite of it could be checked; add a contract "
            "that calls it",
            function.value_or(subject.contract->name)));
    }
    return subject;
}

}  // namespace assay::rewrite
