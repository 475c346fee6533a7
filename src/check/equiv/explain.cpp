#include <fmt/format.h>

#include "base/hex.hpp"
#include "check/equiv/equiv.hpp"

namespace assay::check::equiv {
namespace {

std::string section(const std::string& title, std::span<const std::string> lines) {
    std::string text = lines.empty() ? "" : title + ":\n";
    for (const std::string& line : lines) text += "  " + line + "\n";
    return text;
}

std::vector<std::string> lines_of(std::span<const NamedValue> values) {
    std::vector<std::string> lines;
    for (const NamedValue& value : values) lines.push_back(value.name + " = " + value.value);
    return lines;
}

}  // namespace

std::string explain(const Counterexample& counterexample) {
    std::string text;
    for (const Call& call : counterexample.calls) {
        std::vector<std::string> lines = lines_of(call.arguments);
        lines.push_back("msg.sender = " + to_hex(call.sender));
        lines.push_back("msg.value = " + to_decimal(call.value));
        lines.push_back("msg.data = " + to_hex(call.calldata));
        text += section(call.function.empty() ? "Call" : "Call of " + call.function, lines);
    }
    text += section("Starting state", lines_of(counterexample.state));
    text += section("Other inputs", lines_of(counterexample.values));
    if (const auto& difference = counterexample.difference) {
        text += section("Both do", difference->common);
        for (const Difference::Side* side : {&difference->a, &difference->b}) {
            text += section(fmt::format("Then {}", side->name), side->lines);
        }
    }
    return text + counterexample.failure + "\n";
}

}  // namespace assay::check::equiv
