#include "project/foundry_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "project/foundry_settings.hpp"
#include "project/hardhat.hpp"
#include "project/host.hpp"
#include "project/test_settings.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

/// Each decides which sources are read or what code they become; none runs or writes anything.
constexpr std::array build_keys = {
    "additional_compiler_profiles",
    "allow_paths",
    "auto_detect_remappings",
    "bytecode_hash",
    "cbor_metadata",
    "compilation_restrictions",
    "evm_version",
    "experimental",
    "include_paths",
    "libraries",
    "libs",
    "optimizer",
    "optimizer_details",
    "optimizer_runs",
    "remappings",
    "revert_strings",
    "skip",
    "src",
    "test",
    "use_literal_content",
    "via_ir",
    "via_ssa_cfg",
};

/// These and the next list say what a test means, so the gate's `forge test` needs them.
constexpr std::array test_keys = {"allow_internal_expect_revert",
                                  "block_gas_limit",
                                  "code_size_limit",
                                  "disable_block_gas_limit",
                                  "gas_limit",
                                  "initial_balance",
                                  "isolate",
                                  "sender",
                                  "tx_origin"};

constexpr std::array block_keys = {std::pair{"block_base_fee_per_gas", &TestBlock::base_fee},
                                   std::pair{"block_coinbase", &TestBlock::coinbase},
                                   std::pair{"block_difficulty", &TestBlock::difficulty},
                                   std::pair{"block_number", &TestBlock::number},
                                   std::pair{"block_prevrandao", &TestBlock::prev_randao},
                                   std::pair{"block_timestamp", &TestBlock::timestamp},
                                   std::pair{"chain_id", &TestBlock::chain_id},
                                   std::pair{"gas_price", &TestBlock::gas_price}};

void turn_optimiser_off(toml::table& settings) {
    settings.insert_or_assign("optimizer", false);
    settings.insert_or_assign("via_ir", false);
    for (const char* key : {"optimizer_runs", "optimizer_details", "additional_compiler_profiles",
                            "compilation_restrictions", "via_ssa_cfg"}) {
        settings.erase(key);
    }
}

/// Forge guesses these from the folders that exist, and its copy lacks the empty ones.
void add_usual_folders(toml::table& settings, const fs::path& folder) {
    const auto has = [&](const char* name) { return fs::is_directory(folder / name); };
    settings.insert("src", !has("src") && has("contracts") ? "contracts" : "src");
    settings.insert("test", "test");
    toml::array usual_libraries;
    if (has("lib") || !has("node_modules")) usual_libraries.push_back("lib");
    if (has("node_modules")) usual_libraries.push_back("node_modules");
    settings.insert("libs", usual_libraries);
}

std::string safe_text(const toml::table& settings) {
    toml::table profile{
        {"offline", true},
        {"ffi", false},
        {"fs_permissions", toml::array{}},
        {"script", ".no-scripts"},
        {"build_info", true},
        // It would compile other text than the tests have.
        {"dynamic_test_linking", false},
        {"extra_output", toml::array{"storageLayout", "transientStorageLayout"}},
    };
    const auto keep = [&](const char* key) {
        if (const toml::node* value = settings.get(key)) profile.insert(key, *value);
    };
    std::ranges::for_each(build_keys, keep);
    std::ranges::for_each(test_keys, keep);
    for (const auto& [key, member] : block_keys) keep(key);
    std::ostringstream text;
    text << toml::table{{"profile", toml::table{{"default", profile}}},
                        {"lint", toml::table{{"lint_on_build", false}}}};
    return text.str();
}

Settings lone_file_settings(const Place& place) {
    const fs::path packages = nearest_node_modules(place.root).lexically_relative(place.root);
    return {toml::table{{"src", place.target.filename().string()},
                        {"test", ".no-tests"},
                        {"libs", toml::array{packages.string()}}}};
}

void read_folders(const toml::table& settings, const fs::path& file, FoundryConfig& config) {
    const auto path_in = [&](const toml::node& value, const char* key) -> fs::path {
        if (value.is_string()) return *value.value<std::string>();
        throw InputError(fmt::format("{}: `{}` must name folders, in quotes", file.string(), key));
    };
    config.source_folder = path_in(settings.at("src"), "src");
    config.test_folder = path_in(settings.at("test"), "test");
    const toml::array* libraries = settings["libs"].as_array();
    if (libraries == nullptr) throw InputError(file.string() + ": `libs` must be a list");
    for (const toml::node& library : *libraries) {
        config.library_folders.push_back(path_in(library, "libs"));
    }
}

void read_compiler(const toml::table& settings, FoundryConfig& config) {
    const std::string solc = settings["solc"].value_or("");
    // As in "=0.8.30" and "0.8.30+commit.73712a01".
    std::string version = solc.substr(0, solc.find('+'));
    if (version.starts_with('=')) version.erase(0, 1);
    if (version.find_first_not_of("0123456789.") == std::string::npos) {
        config.solc_version = version;
    } else if (solc != environment_variable("FOUNDRY_SOLC")) {
        config.warnings.push_back(fmt::format(
            "the project names the compiler `{}`, which is run only if you pass it as --solc",
            solc));
    }
}

/// They go on the compiler's command line, where they can name other files for it to read. So they
/// are neither safe to pass nor safe to drop.
void refuse_extra_arguments(const toml::table& settings, const fs::path& file) {
    const toml::node* arguments = settings.get("extra_args");
    if (arguments == nullptr || (arguments->is_array() && arguments->as_array()->empty())) return;
    throw InputError(
        file.string() +
        ": `extra_args` may change the code, and assay passes none to the compiler; "
        "state them by Foundry's own keys, or set FOUNDRY_EXTRA_ARGS=[] to do without");
}

/// Nothing for the name of a chain, say.
std::optional<Word> number_in(const toml::node& value) {
    if (const auto number = value.value_exact<int64_t>(); number >= 0) return Word(*number);
    if (value.value<std::string>() == "mainnet") return 1;
    try {
        return parse_word(value.value_or(""));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void read_test_keys(const toml::table& settings, FoundryConfig& config) {
    config.fails_on_revert = settings["invariant"]["fail_on_revert"].value_or(false);
    config.allows_internal_expect_revert = settings["allow_internal_expect_revert"].value_or(false);
    for (const auto& [key, member] : block_keys) {
        if (!settings.contains(key)) continue;
        if (const auto number = number_in(settings.at(key))) {
            config.test_block.*member = *number;
        } else {
            config.warnings.push_back(fmt::format(
                "foundry.toml's `{}` is not a number, so proofs use Forge's default", key));
        }
    }
}

void replace_skip(Settings& settings, const std::vector<std::string>& skip) {
    if (skip.empty() && settings.values.contains("skip")) {
        settings.warnings.emplace_back(
            "foundry.toml's `skip` is ignored; [[skip]] in assay.toml is not");
    }
    toml::array patterns;
    for (const std::string& pattern : skip) patterns.push_back(pattern);
    settings.values.insert_or_assign("skip", patterns);
}

}  // namespace

FoundryConfig read_foundry_config(const Place& place, const LoadOptions& options,
                                  const std::vector<std::string>* skip) {
    FoundryConfig config;
    Settings settings;
    if (place.is_lone_file) {
        settings = lone_file_settings(place);
    } else if (const auto script = hardhat_script_in(place.root)) {
        settings = read_hardhat_settings(*script, place.target);
    } else {
        if (!options.ignores_environment) config.variables = forge_variables(place.root);
        settings = read_forge_settings(place.root, config.variables);
    }
    add_usual_folders(settings.values, place.root);
    if (options.unoptimised) turn_optimiser_off(settings.values);
    if (skip != nullptr) replace_skip(settings, *skip);

    config.safe_text = safe_text(settings.values);
    config.warnings = settings.warnings;
    for (const std::string name : {"DAPP_REMAPPINGS", "FOUNDRY_REMAPPINGS"}) {
        if (!config.variables.contains(name)) continue;
        config.environment.push_back(name + "=" + config.variables.at(name));
    }
    read_folders(settings.values, place.root / "foundry.toml", config);
    read_compiler(settings.values, config);
    refuse_extra_arguments(settings.values, place.root / "foundry.toml");
    read_test_keys(settings.values, config);
    return config;
}

TestSettings read_test_settings(const fs::path& root) {
    const Variables variables = forge_variables(root);
    const toml::table settings = read_forge_settings(root, variables).values;
    TestSettings read{.isolates = settings["isolate"].value_or(false),
                      .overrides_calls = settings["invariant"]["call_override"].value_or(false)};
    if (variables.contains("FOUNDRY_PROFILE")) read.profile = variables.at("FOUNDRY_PROFILE");
    const auto take = [&](const char* key, Word& value, unsigned bits, const char* what) {
        if (!settings.contains(key)) return;
        const auto number = number_in(settings.at(key));
        if (!number || bit_length(*number) > bits) {
            throw InputError(
                fmt::format("{}: `{}` must be {}", (root / "foundry.toml").string(), key, what));
        }
        value = *number;
    };
    take("sender", read.sender, 160, "an address");
    take("initial_balance", read.initial_balance, 256, "a number");
    return read;
}

std::string safe_dependency_settings(const fs::path& folder, Variables variables) try {
    variables.erase("FOUNDRY_CONFIG");
    Settings settings = read_forge_settings(folder, variables);
    add_usual_folders(settings.values, folder);
    return safe_text(settings.values);
} catch (const InputError&) {
    // Forge too passes over broken ones.
    return "";
}

fs::path nearest_node_modules(fs::path folder) {
    while (folder.has_relative_path() && !fs::is_directory(folder / "node_modules")) {
        folder = folder.parent_path();
    }
    return folder / "node_modules";
}

}  // namespace assay::project
