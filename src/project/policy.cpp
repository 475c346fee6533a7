#include "project/policy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "base/spelling.hpp"
#include "base/strings.hpp"
#include "project/flags.hpp"
#include "project/toml_file.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

constexpr int64_t format_version = 1;

class Reader {
public:
    explicit Reader(fs::path file) { policy_.file = std::move(file); }

    Policy read() && {
        const toml::table document = parse_toml(policy_.file);
        const toml::node* version = document.get("version");
        if (version != nullptr && version->value_exact<int64_t>() != format_version) {
            fail(*version,
                 fmt::format("`version` must be the number {} for this assay", format_version));
        }
        allow_only(document, {"version", "roles", "waiver", "bound", "assumption", "require",
                              "skip", "forge"});
        if (const toml::node* roles = document.get("roles")) read_roles(*roles);
        for (const toml::table* entry : entries(document, "waiver")) read_waiver(*entry);
        for (const toml::table* entry : entries(document, "bound")) read_bound(*entry);
        for (const toml::table* entry : entries(document, "assumption")) {
            allow_only(*entry, {"contract", "name", "text", "reason"});
            policy_.assumptions.push_back(
                {selection(*entry), text(*entry, "text"), text(*entry, "reason")});
        }
        for (const toml::table* entry : entries(document, "require")) {
            allow_only(*entry, {"contract", "name", "claim"});
            text(*entry, "contract");
            policy_.required.push_back({selection(*entry), optional_text(*entry, "claim")});
        }
        for (const toml::table* entry : entries(document, "skip")) {
            allow_only(*entry, {"path", "reason"});
            policy_.skips.push_back({text(*entry, "path"), text(*entry, "reason")});
        }
        if (const toml::node* forge = document.get("forge")) read_forge(*forge);
        return std::move(policy_);
    }

private:
    [[nodiscard]] std::string place(const auto& item) const {
        return fmt::format("{}:{}", policy_.file.string(), item.source().begin.line);
    }

    [[noreturn]] void fail(const auto& item, const std::string& cause) const {
        throw InputError(place(item) + ": " + cause);
    }

    static std::string choices(std::string_view typed, std::span<const std::string_view> known) {
        const std::string guess = suggestion(typed, known);
        return guess.empty() ? fmt::format("; the choices are {}", fmt::join(known, ", ")) : guess;
    }

    void allow_only(const toml::table& table, std::initializer_list<std::string_view> keys) const {
        for (const auto& [key, value] : table) {
            if (std::ranges::contains(keys, key.str())) continue;
            fail(key, fmt::format("unknown key `{}`{}", key.str(), choices(key.str(), keys)));
        }
    }

    std::vector<const toml::table*> entries(const toml::table& document, const char* key) const {
        const toml::node* list = document.get(key);
        if (list == nullptr) return {};
        const std::string rule = fmt::format("each {0} must start with [[{0}]]", key);
        if (!list->is_array()) fail(*list, rule);
        std::vector<const toml::table*> tables;
        for (const toml::node& entry : *list->as_array()) {
            if (!entry.is_table()) fail(entry, rule);
            tables.push_back(entry.as_table());
        }
        return tables;
    }

    [[nodiscard]] std::string text_of(const toml::node& value, std::string_view key) const {
        if (!value.is_string()) fail(value, fmt::format("`{}` must be text, in quotes", key));
        std::string given{trimmed(value.as_string()->get())};
        if (given.empty()) fail(value, fmt::format("`{}` is empty", key));
        return given;
    }

    std::string text(const toml::table& entry, const char* key) const {
        if (!entry.contains(key)) fail(entry, fmt::format("this entry needs a `{}`", key));
        return text_of(entry.at(key), key);
    }

    std::string optional_text(const toml::table& entry, const char* key) const {
        return entry.contains(key) ? text(entry, key) : "";
    }

    uint64_t count(const toml::table& table, const char* key, uint64_t otherwise) const {
        if (!table.contains(key)) return otherwise;
        const int64_t number = table[key].value_exact<int64_t>().value_or(0);
        if (number < 1) fail(table.at(key), fmt::format("`{}` must be a number, 1 or more", key));
        return number;
    }

    [[nodiscard]] Selection selection(const toml::table& entry) const {
        return {optional_text(entry, "contract"), optional_text(entry, "name"), place(entry)};
    }

    void read_roles(const toml::node& roles) {
        const std::string rule = "roles stand under their contract's name, as in [roles.Token]";
        if (!roles.is_table()) fail(roles, rule);
        for (const auto& [contract, table] : *roles.as_table()) {
            if (!table.is_table()) fail(contract, rule);
            Bindings& bindings = policy_.roles[std::string(contract.str())];
            for (const auto& [role, name] : *table.as_table()) {
                bindings[std::string(role.str())] = {text_of(name, role.str()), place(role)};
            }
        }
    }

    void read_waiver(const toml::table& entry) {
        allow_only(entry, {"stage", "contract", "name", "reason"});
        const std::string stage = text(entry, "stage");
        if (!std::ranges::contains(stage_names, stage)) {
            fail(entry.at("stage"),
                 fmt::format("no stage is named `{}`{}", stage, choices(stage, stage_names)));
        }
        if (stage == "build") fail(entry.at("stage"), "the build cannot be waived");
        policy_.waivers.push_back({selection(entry), stage, text(entry, "reason")});
    }

    void read_bound(const toml::table& entry) {
        allow_only(entry, {"contract", "name", "what", "limit", "reason"});
        if (!entry.contains("limit")) fail(entry, "this entry needs a `limit`");
        policy_.bounds.push_back({selection(entry), optional_text(entry, "what"),
                                  count(entry, "limit", 0), text(entry, "reason")});
    }

    void read_forge(const toml::node& section) {
        if (!section.is_table()) fail(section, "Forge's settings stand under [forge]");
        const toml::table& table = *section.as_table();
        allow_only(table, {"fuzz-runs", "invariant-runs", "invariant-depth"});
        ForgeRuns& runs = policy_.forge;
        runs.fuzz_runs = count(table, "fuzz-runs", runs.fuzz_runs);
        runs.invariant_runs = count(table, "invariant-runs", runs.invariant_runs);
        runs.invariant_depth = count(table, "invariant-depth", runs.invariant_depth);
    }

    Policy policy_;
};

}  // namespace

Bindings Policy::bindings_of(const Contract& contract) const {
    Bindings bindings;
    for (const std::string& key : {contract.id, contract.name}) {
        if (const auto found = roles.find(key); found != roles.end()) {
            bindings.insert_range(found->second);
        }
    }
    return bindings;
}

Policy read_policy(const fs::path& root, const std::optional<std::string>& named) {
    if (named) return Reader(*named).read();
    const fs::path usual = root / "assay.toml";
    std::error_code absent;
    return fs::exists(usual, absent) ? Reader(usual).read() : Policy{};
}

}  // namespace assay::project
