#include "project/foundry_settings.hpp"

#include <fmt/format.h>

#include <cctype>

#include "base/strings.hpp"
#include "project/host.hpp"
#include "project/toml_file.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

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

/// Tables are merged key by key, at any depth.
void overlay(toml::table& lower, const toml::table& upper, bool joins_lists = false) {
    for (const auto& [key, value] : upper) {
        const auto below = lower[key];
        if (value.is_table() && below.is_table()) {
            overlay(*below.as_table(), *value.as_table(), joins_lists);
        } else if (joins_lists && value.is_array() && below.is_array()) {
            for (const toml::node& item : *value.as_array()) below.as_array()->push_back(item);
        } else {
            lower.insert_or_assign(key, value);
        }
    }
}

toml::table with_usual_keys(const toml::table* written) {
    toml::table settings;
    if (written == nullptr) return settings;
    for (const auto& [key, value] : *written) {
        const std::string name = snake_case(key);
        if (name == "invariant") {
            settings.insert_or_assign(name, with_usual_keys(value.as_table()));
        } else if (name == "solc_version") {
            settings.insert("solc", value);
        } else {
            settings.insert_or_assign(name == "chain" ? "chain_id" : name, value);
        }
    }
    return settings;
}

/// Null if there is none. The case of the name does not matter.
const toml::table* find_profile(const toml::table* holder, const std::string& name) {
    if (holder == nullptr) return nullptr;
    for (const auto& [key, value] : *holder) {
        if (lower_case(key) == lower_case(name)) return value.as_table();
    }
    return nullptr;
}

toml::table profile_in(const toml::table& document, const std::string& name) {
    // A bare [default] is the older spelling.
    toml::table settings = with_usual_keys(find_profile(&document, name));
    overlay(settings, with_usual_keys(find_profile(document["profile"].as_table(), name)));
    return settings;
}

/// With the file that `extends` names beneath it. Only the chosen profile can name one.
toml::table read_document(const fs::path& file, const std::string& chosen) {
    toml::table document = parse_toml(file);
    const toml::table profile = profile_in(document, chosen);
    const auto extends = profile["extends"];
    const auto base_file = (extends.is_table() ? extends["path"] : extends).value<std::string>();
    if (!base_file) return document;
    toml::table base = parse_toml(file.parent_path() / *base_file);
    overlay(base, document, !extends["strategy"] || extends["strategy"] == "extend-arrays");
    return base;
}

/// Says whether the file has the chosen profile.
bool add_file(toml::table& settings, const fs::path& file, const std::string& chosen) {
    const toml::table document = read_document(file, chosen);
    overlay(settings, profile_in(document, "default"));
    for (const char* section : {"fuzz", "invariant"}) {
        overlay(settings,
                toml::table{{"invariant", with_usual_keys(document[section].as_table())}});
    }
    overlay(settings, profile_in(document, chosen));
    return find_profile(document["profile"].as_table(), chosen) != nullptr;
}

/// "[a, b]" and "a,b" are both lists of two.
toml::array list_in(std::string_view text) {
    toml::array list;
    for (const std::string_view item : pieces_of(text, ',')) {
        constexpr std::string_view marks = "[]\"' \t";
        const size_t first = item.find_first_not_of(marks);
        if (first == std::string_view::npos) continue;
        list.push_back(item.substr(first, item.find_last_not_of(marks) + 1 - first));
    }
    return list;
}

toml::table setting_from(const std::string& key, std::string_view text) {
    if (key == "build_optimize") return toml::table{{"optimizer", text == "1"}};
    if (key == "build_optimize_runs") return setting_from("optimizer_runs", text);
    if (key == "invariant_fail_on_revert") {
        return toml::table{{"invariant", setting_from("fail_on_revert", text)}};
    }
    try {
        // An address in hex stays text.
        if (!text.starts_with("0x")) {
            return toml::table{{key, toml::parse(fmt::format("value = {}", text)).at("value")}};
        }
    } catch (const toml::parse_error&) {
        if (text.starts_with('[') || key == "libraries") return toml::table{{key, list_in(text)}};
    }
    return toml::table{{key, text}};
}

void add_variables(toml::table& settings, const Variables& variables, std::string_view prefix) {
    toml::table given;
    for (const auto& [name, value] : variables) {
        if (!name.starts_with(prefix)) continue;
        const std::string key = lower_case(name.substr(prefix.size()));
        // These come before those of remappings.txt, so Forge is given the variable itself.
        if (key != "remappings") overlay(given, setting_from(key, trimmed(value)));
    }
    overlay(settings, with_usual_keys(&given));
}

}  // namespace

Variables forge_variables(const fs::path& root) {
    Variables variables = read_dotenv(root);
    variables.erase("HOME");
    for (const std::string& entry : whole_environment()) {
        const size_t equals = entry.find('=');
        variables[entry.substr(0, equals)] = entry.substr(equals + 1);
    }
    std::erase_if(variables, [](const auto& variable) {
        const auto& [name, value] = variable;
        return value.empty() || !(name == "HOME" || is_forge_setting(name));
    });
    return variables;
}

Settings read_forge_settings(const fs::path& folder, const Variables& variables) {
    const std::string chosen =
        variables.contains("FOUNDRY_PROFILE") ? variables.at("FOUNDRY_PROFILE") : "default";
    Settings settings;
    bool is_known = lower_case(chosen) == "default";
    const auto add_if_there = [&](const fs::path& file) {
        std::error_code absent;
        if (fs::exists(file, absent)) is_known |= add_file(settings.values, file, chosen);
    };
    if (variables.contains("HOME")) add_if_there(variables.at("HOME") + "/.foundry/foundry.toml");
    if (variables.contains("FOUNDRY_CONFIG")) {
        const fs::path named = variables.at("FOUNDRY_CONFIG");
        is_known |= add_file(settings.values, fs::exists(named) ? named : folder / named, chosen);
    } else {
        add_if_there(folder / "foundry.toml");
    }
    if (!is_known) {
        settings.warnings.push_back(fmt::format(
            "foundry.toml has no profile `{}`, which FOUNDRY_PROFILE names; the default is used",
            chosen));
    }
    for (const char* prefix : {"DAPP_", "FOUNDRY_"})
        add_variables(settings.values, variables, prefix);
    return settings;
}

}  // namespace assay::project
