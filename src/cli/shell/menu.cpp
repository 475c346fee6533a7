#include "cli/shell/menu.hpp"

#include <ranges>
#include <utility>

namespace assay::cli {
namespace {

using Factory = std::unique_ptr<Command> (*)();

void add(Entry& group, const std::string& heading, std::initializer_list<Factory> factories) {
    for (const Factory make : factories) {
        std::unique_ptr<Command> command = make();
        Entry entry{.heading = heading, .usage = command->usage(), .examples = command->examples()};
        entry.command = std::move(command);
        group.children.push_back(std::move(entry));
    }
}

Entry group_of(std::string heading, Usage usage, std::initializer_list<Factory> factories) {
    Entry group{.heading = std::move(heading), .usage = std::move(usage)};
    add(group, "Commands", factories);
    for (const Entry& child : group.children) group.examples.push_back(child.examples.front());
    return group;
}

void set_paths(Entry& entry, const std::string& before) {
    entry.path = before + entry.usage.name;
    for (Entry& child : entry.children) set_paths(child, entry.path + " ");
}

}  // namespace

Entry make_menu() {
    Entry menu{.usage = {"assay", "Tells the truth about EVM code", {}},
               .examples = {{"Prove the tests of the project in this folder", "assay prove"},
                            {"Check a contract that has no tests", "assay audit Token.sol"},
                            {"Check a folder of blocks", "assay replay blocks"}}};
    add(menu, "Prove",
        {prove_command, audit_command, equiv_command, build_command, rewrite_command, drt_command});

    add(menu, "Ship", {gate_command, deploy_command});
    menu.children.push_back(group_of("Ship",
                                     {"cert", "Make a signing key, or verify a certificate", {}},
                                     {keygen_command, verify_command}));

    add(menu, "On a chain", {replay_command, inspect_command, simulate_command, watch_command});
    menu.children.push_back(
        group_of("On a chain", {"evm", "The EVM, as Ethereum's test tools call it", {}},
                 {run_command, statetest_command, blocktest_command, t8n_command}));

    add(menu, "About assay", {doctor_command, ledger_command, completions_command});
    set_paths(menu, "");
    return menu;
}

std::vector<const Entry*> flattened(const Entry& entry) {
    std::vector entries{&entry};
    for (const Entry& child : entry.children) entries.append_range(flattened(child));
    return entries;
}

std::vector<std::string> spellings_of(const Option& option) {
    return std::views::split(option.name, ',') | std::ranges::to<std::vector<std::string>>();
}

std::vector<Option> listed_flags(const Entry& entry) {
    std::vector<Option> flags = entry.usage.options;
    std::erase_if(flags,
                  [](const Option& flag) { return is_positional(flag) || flag.help.empty(); });
    flags.push_back({"-h,--help", {}, "Print this help"});
    if (entry.path == "assay") flags.push_back({"--version", {}, "Print the version"});
    return flags;
}

}  // namespace assay::cli
