#include "project/artifact.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "project/artifact_formats.hpp"
#include "project/instructions.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

/// Anything shorter, such as "c1", is more likely a file's name, unless it starts with 0x.
constexpr size_t fewest_bare_digits = 8;

Project read_compiled(const fs::path& file) {
    if (fs::is_directory(file)) {
        throw InputError(file.string() +
                         ": is a folder; name a contract as File.sol:Contract, an artifact or hex");
    }
    const std::string text = read_text(file);
    try {
        return {.root = fs::absolute(file).parent_path(),
                .sources = {{.path = file.filename()}},
                .contracts = read_contracts(text, file)};
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
}

Artifact from_hex(const std::string& text) {
    const std::string name = text.size() > 12 ? text.substr(0, 10) + "…" : text;
    if (text.size() - hex_prefix_size(text) == 2 * Address::size()) {
        throw InputError(text + ": is an address, and code is needed; `cast code` prints it");
    }
    try {
        const auto project = std::make_shared<const Project>(
            Project{.sources = {{.path = name}}, .contracts = {contract_from_hex(name, text)}});
        return {project, &project->contracts.front(), name};
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", name, error.what()));
    }
}

bool has_code(const Contract& contract) {
    return !contract.runtime.bytes.empty() || !contract.creation.bytes.empty();
}

/// By name, unless another has the same.
std::vector<std::string> names_of(const std::vector<const Contract*>& contracts) {
    std::vector<std::string> names;
    for (const Contract* contract : contracts) {
        const bool is_unique = std::ranges::count(contracts, contract->name, &Contract::name) == 1;
        names.push_back(is_unique ? contract->name : contract->id);
    }
    return names;
}

const Contract* choose(const Project& project, const fs::path& file, const std::string& name) {
    std::vector<const Contract*> chosen;
    std::vector<const Contract*> known;
    for (const Contract& contract : project.contracts) {
        const fs::path source =
            fs::path(project.root) / project.sources[contract.definition.source].path;
        std::error_code absent;
        if (!fs::equivalent(source, file, absent)) continue;
        const bool is_named =
            name == contract.name || name == contract.id || contract.id.ends_with("/" + name);
        if (has_code(contract)) known.push_back(&contract);
        if (is_named || (name.empty() && has_code(contract))) chosen.push_back(&contract);
    }
    const size_t empty = std::erase_if(chosen, [](const Contract* one) { return !has_code(*one); });
    if (empty > 0 && chosen.empty()) {
        throw InputError(fmt::format("{}: {} has no code", file.string(), name));
    }
    const auto is_library = [](const Contract* one) {
        return one->kind == Contract::Kind::library;
    };
    if (name.empty() && !std::ranges::all_of(chosen, is_library)) std::erase_if(chosen, is_library);
    if (chosen.size() == 1) return chosen.front();
    if (known.empty()) throw InputError(file.string() + ": holds no code");
    const std::string problem = chosen.empty()
                                    ? "has no contract " + name
                                    : fmt::format("name one contract, as in {}:{}", file.string(),
                                                  names_of(chosen).front());
    throw InputError(
        fmt::format("{}: {}; it has {}", file.string(), problem, fmt::join(names_of(known), ", ")));
}

/// The colon before the contract's name, if there is one. A folder's name may have colons too.
size_t end_of_path(const std::string& name) {
    std::error_code absent;
    if (fs::exists(name, absent)) return std::string::npos;
    for (size_t at = name.find(':'); at != std::string::npos; at = name.find(':', at + 1)) {
        if (fs::is_regular_file(name.substr(0, at), absent)) return at;
    }
    return name.find(':');
}

/// Data follows an INVALID. So does more code, after each `assert` of a solc before 0.8.
bool starts_data(const Bytes& code, size_t pc) {
    constexpr uint8_t invalid = 0xfe;
    constexpr uint8_t jump_destination = 0x5b;
    return code[pc] == invalid && (pc + 1 == code.size() || code[pc + 1] != jump_destination);
}

/// Only for an immutable does solc push a whole word of zeros.
bool has_unlisted_immutables(const Contract& contract) {
    const Bytes& code = contract.runtime.bytes;
    // Hex is taken as it is, since it may be the code of a deployed contract.
    if (!contract.runtime.immutables.empty() || code == contract.creation.bytes) return false;
    for (size_t pc = 0; pc < code.size() && !starts_data(code, pc);
         pc += instruction_size(code[pc])) {
        const bool pushes_word = instruction_size(code[pc]) > Hash::size();
        if (pushes_word && pc + Hash::size() < code.size() &&
            to_word(ByteView(code).subspan(pc + 1, Hash::size())).is_zero()) {
            return true;
        }
    }
    return false;
}

}  // namespace

const Code& Artifact::runtime() const {
    if (contract->runtime.bytes.empty() && has_code(*contract)) {
        throw InputError(name + ": has only creation code, and the deployed code is needed");
    }
    return contract->runtime;
}

Bytes Artifact::runnable_code() const {
    const Code& code = runtime();
    // Those places hold zero, so the code would run and be wrong.
    if (!code.immutables.empty() || !code.libraries.empty() || has_unlisted_immutables(*contract)) {
        throw InputError(name +
                         " has immutables or libraries to fill in; make them constants, or "
                         "give the code as it is deployed");
    }
    return code.bytes;
}

void Artifact::require_comparable(bool by_creation_code) const {
    if (by_creation_code) {
        if (contract->creation.bytes.empty()) throw InputError(name + ": has no creation code");
    } else if (runtime().bytes.empty()) {
        throw InputError(name + ": holds no code");
    } else if (has_unlisted_immutables(*contract)) {
        throw InputError(name +
                         ": has immutables, but does not say where; give the source, or the "
                         "compiler's standard JSON, such as a file in build-info");
    }
}

bool is_hex_itself(const std::string& argument) {
    std::error_code too_long;
    if (fs::exists(argument, too_long)) return false;
    if (hex_prefix_size(argument) != 0) return argument.find_first_of("./") == std::string::npos;
    return argument.size() >= fewest_bare_digits &&
           argument.find_first_not_of("0123456789abcdefABCDEF \r\n") == std::string::npos;
}

Artifact load_artifact(const std::string& name, const LoadOptions& options) {
    if (is_hex_itself(name)) return from_hex(name);
    const size_t colon = end_of_path(name);
    const fs::path file = name.substr(0, colon);
    const auto project = std::make_shared<const Project>(
        file.extension() == ".sol" && !fs::is_directory(file) ? load(file, options)
                                                              : read_compiled(file));
    return {project,
            choose(*project, file, colon == std::string::npos ? "" : name.substr(colon + 1)), name};
}

}  // namespace assay::project
