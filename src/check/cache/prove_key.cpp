#include "check/cache/prove_key.hpp"

namespace assay::check {
namespace {

/// They choose tests, or say where output goes.
constexpr std::array idle_flags{
    "contract", "match-test", "match-contract", "function",    "root",
    "config",   "statistics", "no-status",      "json-output", "minimal-json-output"};

}  // namespace

std::optional<Key> key_for(std::string_view kind, const ProveOptions& options) {
    // Each is named, so that a new option does not compile until it has been thought about.
    const auto& [filter, effort, jobs, settings, coverage, chain, on_start, lean_folder, explains,
                 load_unoptimised, cache] = options;
    if (cache == nullptr || coverage != nullptr || chain != nullptr || lean_folder ||
        settings.is_on("ffi")) {
        return std::nullopt;
    }
    Settings binding = settings;
    for (project::Flags* flags : {&binding.file, &binding.command_line}) {
        for (const char* name : idle_flags) flags->erase(name);
        for (auto& [name, flag] : *flags) flag.place.clear();
    }
    return Key(kind, effort).with(binding, explains, load_unoptimised != nullptr);
}

}  // namespace assay::check
