#include "report/inspect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "base/hex.hpp"
#include "base/json_text.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;
using inspect::Function;
using inspect::Guard;
using inspect::Inspection;

constexpr std::array power_names{"SELFDESTRUCT", "DELEGATECALL", "ether transfer"};
constexpr std::array power_keys{"selfdestruct", "delegatecall", "etherTransfer"};

std::string_view mutability_of(const Function& function) {
    constexpr std::array<std::string_view, 4> names{"pure", "view", "nonpayable", "payable"};
    return function.mutability ? names[std::to_underlying(*function.mutability)] : "unknown";
}

std::string selector_of(const Function& function) {
    return function.selector ? fmt::format("0x{:08x}", *function.selector) : "fallback";
}

std::string signature_of(const Function& function, const Signatures& names) {
    const auto found = function.selector ? names.find(*function.selector) : names.end();
    return found != names.end() ? printable(found->second) : "";
}

std::string name_of(const Function& function, const Signatures& names) {
    const std::string signature = signature_of(function, names);
    return signature.empty() ? selector_of(function) : signature;
}

std::string describe(const Guard& guard) {
    switch (guard.kind) {
        case Guard::Kind::none: return "anyone";
        case Guard::Kind::stored: return "the address in slot " + to_hex(guard.word);
        case Guard::Kind::fixed: return project::with_checksum(to_address(guard.word));
        case Guard::Kind::self: return "the contract itself";
        case Guard::Kind::listed: return "callers that a mapping lists";
    }
    std::unreachable();
}

std::vector<std::string> callers_of(const std::set<Guard>& guards) {
    if (guards.contains({})) return {describe({})};
    return {std::from_range, guards | std::views::transform(describe)};
}

std::map<size_t, std::string> labels_of(const Inspection& inspection, const Signatures& names) {
    std::map<size_t, std::string> labels;
    for (const Function& function : inspection.functions) {
        if (!function.selector) continue;
        std::string& label = labels[function.entry];
        label += (label.empty() ? "" : ", ") + name_of(function, names);
    }
    return labels;
}

std::string line_of(const inspect::Instruction& instruction) {
    return fmt::format("{:04x}  {}", instruction.pc, instruction.text());
}

}  // namespace

std::string summary_of(const Inspection& inspection, const Signatures& names) {
    std::string text =
        fmt::format("code      {} bytes, {}\n", inspection.code.size(), to_hex(inspection.hash));
    for (const auto& [name, value] : inspection.metadata) {
        text += fmt::format("{:9} {}\n", printable(name), printable(value));
    }
    if (const auto& proxy = inspection.proxy) {
        text += "proxy     " + proxy->kind;
        if (proxy->target) text += ", for " + project::with_checksum(*proxy->target);
        if (proxy->slot) text += ", by slot " + to_hex(*proxy->slot);
        text += '\n';
    }
    text += "\nFunctions\n";
    for (const Function& function : inspection.functions) {
        text +=
            printable_lines(fmt::format("  {:10}  {:10}  {}", selector_of(function),
                                        mutability_of(function), signature_of(function, names)));
        text += '\n';
    }
    if (!inspection.has_all_selectors) text += "  There may be more.\n";
    text += "\nWho may reach\n";
    for (const auto [power, power_name] : std::views::enumerate(power_names)) {
        std::string lines;
        for (const Function& function : inspection.functions) {
            const auto guards = function.powers.find(static_cast<inspect::Power>(power));
            if (guards == function.powers.end()) continue;
            lines += fmt::format("    {}: {}\n", name_of(function, names),
                                 fmt::join(callers_of(guards->second), ", or "));
        }
        text +=
            fmt::format("  {}{}", power_name, lines.empty() ? ": no route found\n" : "\n" + lines);
    }
    std::vector<std::string> incomplete;
    for (const Function& function : inspection.functions) {
        if (!function.is_complete) incomplete.push_back(name_of(function, names));
    }
    if (!incomplete.empty()) {
        text +=
            fmt::format("  Not every jump could be followed in {}.\n", fmt::join(incomplete, ", "));
    }
    return text + "  These are routes through the code, not proofs. `assay audit` decides.\n";
}

std::string disassembly_of(const Inspection& inspection, const Signatures& names) {
    const auto labels = labels_of(inspection, names);
    std::string text;
    for (const inspect::Instruction& instruction : inspection.instructions) {
        if (const auto label = labels.find(instruction.pc); label != labels.end()) {
            text += fmt::format("; {}\n", label->second);
        }
        text += line_of(instruction) + '\n';
    }
    return text;
}

std::string to_dot(const Inspection& inspection, const Signatures& names) {
    const auto labels = labels_of(inspection, names);
    const auto& instructions = inspection.instructions;
    std::string text = "digraph code {\n  node [shape=box, fontname=monospace];\n";
    for (const auto& [first, block] : inspection.blocks) {
        const size_t pc = instructions[first].pc;
        text += fmt::format("  b{} [label=\"", pc);
        if (const auto label = labels.find(pc); label != labels.end()) {
            for (const char letter : label->second) {
                if (letter == '"' || letter == '\\') text += '\\';
                text += letter;
            }
            text += "\\l";
        }
        for (size_t i = first; i <= block.last; ++i) text += line_of(instructions[i]) + "\\l";
        text += block.has_unknown_successor ? "\", style=dashed];\n" : "\"];\n";
        for (const size_t next : block.successors) {
            text += fmt::format("  b{} -> b{};\n", pc, instructions[next].pc);
        }
    }
    return text + "}\n";
}

std::string to_json(const Inspection& inspection, const Signatures& names) {
    Json json = {{"version", json_version},
                 {"size", inspection.code.size()},
                 {"hash", to_hex(inspection.hash)},
                 {"metadata", inspection.metadata},
                 {"proxy", nullptr},
                 {"hasAllSelectors", inspection.has_all_selectors},
                 {"functions", Json::array()}};
    if (const auto& proxy = inspection.proxy) {
        json["proxy"]["kind"] = proxy->kind;
        if (proxy->target) json["proxy"]["target"] = to_hex(*proxy->target);
        if (proxy->slot) json["proxy"]["slot"] = to_hex(*proxy->slot);
    }
    for (const Function& function : inspection.functions) {
        Json item = {{"selector", selector_of(function)},
                     {"entry", function.entry},
                     {"mutability", mutability_of(function)},
                     {"complete", function.is_complete},
                     {"reaches", Json::object()}};
        if (const std::string name = signature_of(function, names); !name.empty()) {
            item["signature"] = name;
        }
        for (const auto& [power, guards] : function.powers) {
            item["reaches"][power_keys[std::to_underlying(power)]] = callers_of(guards);
        }
        json["functions"].push_back(std::move(item));
    }
    return json_text(json);
}

}  // namespace assay::report
