#include "cli/halmos_options.hpp"

#include <algorithm>

#include "check/foundry/settings.hpp"

namespace assay::cli {
namespace {

std::string spellings_of(const std::string& name) {
    const std::map<std::string, std::string> short_forms{
        {"match-contract", "-mc,"}, {"statistics", "-st,"}, {"verbose", "-v,"}};
    return (short_forms.contains(name) ? short_forms.at(name) : "") + "--" + name;
}

}  // namespace

void HalmosOptions::declare(std::vector<Option>& options) {
    for (const check::FlagInfo& flag : check::halmos_flags()) {
        const std::string name{flag.name};
        const auto is_it = [&](const Option& option) {
            return (option.name + ",").contains("--" + name + ",");
        };
        if (std::ranges::any_of(options, is_it)) continue;
        Option option{spellings_of(name), {}, std::string(flag.help), std::string(flag.value_name)};
        if (flag.value_name.empty()) {
            option.target = &switches_[name];
        } else {
            option.target = &values_[name];
        }
        options.push_back(std::move(option));
    }
}

project::Flags HalmosOptions::given() const {
    const std::string place = "the command line";
    project::Flags flags;
    for (const auto& [name, text] : values_) {
        if (text) flags[name] = {*text, place};
    }
    for (const auto& [name, is_on] : switches_) {
        if (is_on) flags[name] = {"true", place};
    }
    return flags;
}

std::optional<std::string> HalmosOptions::value(const std::string& name) const {
    return values_.at(name);
}

}  // namespace assay::cli
