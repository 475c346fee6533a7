#include "tools/drt/saved.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "project/host.hpp"
#include "tools/drt/json.hpp"

namespace assay::drt {
namespace {

constexpr std::string_view format_version = "1";

}  // namespace

std::string members_of(const Failure& failure, const std::string& indent) {
    std::vector<std::string> members;
    const auto add = [&](std::string_view key, const std::string& value) {
        members.push_back(fmt::format("{}\"{}\": {}", indent, key, value));
    };
    add("kind", quote(name_of(failure.kind)));
    if (failure.kind != Failure::Kind::difference) add("side", quote(side_names[failure.side]));
    add("summary", quote(failure.summary));
    add("repeatable", failure.is_repeatable ? "true" : "false");
    add("inputs", fmt::format("[{}]", fmt::join(failure.inputs, ", ")));
    for (const size_t side : {0, 1}) {
        const auto& reply = failure.replies[side];
        if (!reply) continue;
        const auto value = parse_json(*reply);
        add(side_names[side], value ? to_text(*value) : quote(*reply));
    }
    if (!failure.errors.empty()) add("stderr", quote(failure.errors));
    return fmt::to_string(fmt::join(members, ",\n"));
}

std::filesystem::path default_file_of(const Failure& failure) {
    const size_t hash = std::hash<std::string>{}(fmt::to_string(fmt::join(failure.inputs, "\n")));
    return fmt::format("drt-{:010x}.json", hash >> 24U);
}

void save(const Failure& failure, const std::filesystem::path& path) {
    project::write_file(path, fmt::format("{{\n  \"version\": {},\n{}\n}}\n", format_version,
                                          members_of(failure, "  ")));
}

std::vector<std::string> load_inputs(const std::filesystem::path& path) {
    const Json saved = read_json_file(path);
    const Json* version = saved.find("version");
    const Json* inputs = saved.find("inputs");
    if (version && find_difference(*version, *parse_json(format_version))) {
        throw InputError(fmt::format("{}: its version is {}, and this assay reads version {}",
                                     path.string(), to_text(*version), format_version));
    }
    if (!version || !inputs || inputs->kind != Json::Kind::array || inputs->items.empty()) {
        throw InputError(path.string() +
                         R"(: a saved failure has "version" and a list of one or more "inputs")");
    }
    std::vector<std::string> lines;
    lines.reserve(inputs->items.size());
    for (const Json& input : inputs->items) lines.push_back(to_text(input));
    return lines;
}

}  // namespace assay::drt
