#include "project/foundry_config.hpp"

#include <fmt/format.h>

#include <toml++/toml.h>
#include <array>
#include <cctype>
#include <sstream>

#include "base/error.hpp"
#include "project/host.hpp"
#include "project/toml_file.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

/// Each decides which sources are read or what code they become; none runs or writes anything.
constexpr std::array allowed_keys = {
    "additional_compiler_profiles",
    "allow_paths",
    "auto_detect_remappings",
    "bytecode_hash",
    "cbor_metadata",
    "compilation_restrictions",
    "evm_version",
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
};

/// Forge takes "via-ir" and "viaIR" for "via_ir".
std::string snake_case(std::string_view key) {
    std::string result;
    bool after_lower = false;
    for (const unsigned char letter : key) {
        if (after_lower && std::isupper(letter) != 0) result += '_';
        result += letter == '-' ? '_' : static_cast<char>(std::tolower(letter));
        after_lower = std::islower(letter) != 0;
    }
    return result;
}

toml::table read_profile(const fs::path& file) {
    const toml::table document = parse_toml(file);
    const std::string chosen = environment_variable("FOUNDRY_PROFILE").value_or("default");
    toml::table settings;
    const auto read_invariant = [&](toml::node_view<const toml::node> holder) {
        if (!holder["invariant"].is_table()) return;
        for (const auto& [key, value] : *holder["invariant"].as_table()) {
            settings.insert_or_assign("invariant." + snake_case(key), value);
        }
    };
    read_invariant(toml::node_view<const toml::node>(document));
    // A bare [default] is the older spelling.
    for (const auto profile :
         {document["default"], document["profile"]["default"], document["profile"][chosen]}) {
        if (!profile.is_table()) continue;
        read_invariant(profile);
        for (const auto& [key, value] : *profile.as_table()) {
            settings.insert_or_assign(snake_case(key), value);
        }
    }
    return settings;
}

/// Puts the settings of the file that `extends` names beneath these, joining lists as Forge does.
void inherit(toml::table& settings, const fs::path& folder) {
    const auto extends = settings["extends"];
    const auto base_file = (extends.is_table() ? extends["path"] : extends).value<std::string>();
    if (!base_file) return;
    const bool join_lists = extends["strategy"] != "replace-arrays";
    for (const auto& [key, value] : read_profile(folder / *base_file)) {
        toml::array* own = settings[key].as_array();
        if (own != nullptr && value.is_array() && join_lists) {
            own->insert(own->cbegin(), value.as_array()->begin(), value.as_array()->end());
        }
        settings.insert(key, value);
    }
}

void turn_optimiser_off(toml::table& settings) {
    settings.insert_or_assign("optimizer", false);
    settings.insert_or_assign("via_ir", false);
    for (const char* key : {"optimizer_runs", "optimizer_details", "additional_compiler_profiles",
                            "compilation_restrictions"}) {
        settings.erase(key);
    }
}

std::string safe_text(const toml::table& settings) {
    toml::table profile{
        {"offline", true},
        {"ffi", false},
        {"fs_permissions", toml::array{}},
        {"script", ".no-scripts"},
        {"build_info", true},
        {"extra_output",
         toml::array{"storageLayout", "transientStorageLayout", "evm.bytecode.functionDebugData"}},
    };
    for (const char* key : allowed_keys) {
        if (const toml::node* value = settings.get(key)) profile.insert(key, *value);
    }
    std::ostringstream text;
    text << toml::table{{"profile", toml::table{{"default", profile}}},
                        {"lint", toml::table{{"lint_on_build", false}}}};
    return text.str();
}

}  // namespace

FoundryConfig read_foundry_config(const fs::path& folder, bool unoptimised,
                                  const std::vector<std::string>* skip) {
    const fs::path file = folder / "foundry.toml";
    toml::table settings = fs::exists(file) ? read_profile(file) : toml::table{};
    inherit(settings, folder);
    if (unoptimised) turn_optimiser_off(settings);
    const bool drops_skip = skip != nullptr && skip->empty() && settings.contains("skip");
    if (skip != nullptr) {
        toml::array patterns;
        for (const std::string& pattern : *skip) patterns.push_back(pattern);
        settings.insert_or_assign("skip", patterns);
    }

    // Forge guesses these from the folders that exist, and its copy lacks the empty ones.
    const auto has = [&](const char* name) { return fs::is_directory(folder / name); };
    settings.insert("src", !has("src") && has("contracts") ? "contracts" : "src");
    settings.insert("test", "test");
    toml::array usual_libraries;
    if (has("lib") || !has("node_modules")) usual_libraries.push_back("lib");
    if (has("node_modules")) usual_libraries.push_back("node_modules");
    settings.insert("libs", usual_libraries);

    const auto path_in = [&](const toml::node& value, const char* key) -> fs::path {
        if (value.is_string()) return *value.value<std::string>();
        throw InputError(fmt::format("{}: `{}` must name folders, in quotes", file.string(), key));
    };
    FoundryConfig config{.safe_text = safe_text(settings),
                         .source_folder = path_in(settings.at("src"), "src"),
                         .test_folder = path_in(settings.at("test"), "test")};
    if (drops_skip) {
        config.warnings.emplace_back(
            "foundry.toml's `skip` is ignored; [[skip]] in assay.toml is not");
    }
    config.fails_on_revert = settings["invariant.fail_on_revert"].value_or(false);
    const toml::array* libraries = settings["libs"].as_array();
    if (libraries == nullptr) throw InputError(file.string() + ": `libs` must be a list");
    for (const toml::node& library : *libraries) {
        config.library_folders.push_back(path_in(library, "libs"));
    }

    std::string solc = settings["solc"].value_or(settings["solc_version"].value_or(""));
    if (solc.starts_with('=')) solc.erase(0, 1);
    if (solc.find_first_not_of("0123456789.") == std::string::npos) {
        config.solc_version = solc;
    } else {
        config.warnings.push_back(fmt::format(
            "foundry.toml names the compiler `{}`, which is run only if you pass it as --solc",
            solc));
    }
    return config;
}

FoundryConfig lone_file_config(const fs::path& file) {
    const fs::path packages = nearest_node_modules(file.parent_path());
    const toml::table settings{
        {"src", file.filename().string()},
        {"test", ".no-tests"},
        {"libs", toml::array{packages.lexically_relative(file.parent_path()).string()}}};
    return {.safe_text = safe_text(settings),
            .source_folder = file.filename(),
            .test_folder = ".no-tests",
            .is_lone_file = true};
}

fs::path nearest_node_modules(fs::path folder) {
    while (folder.has_relative_path() && !fs::is_directory(folder / "node_modules")) {
        folder = folder.parent_path();
    }
    return folder / "node_modules";
}

}  // namespace assay::project
