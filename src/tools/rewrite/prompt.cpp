#include "tools/rewrite/prompt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/strings.hpp"

namespace assay::rewrite {
namespace {

using project::Node;
using Lines = std::vector<std::string_view>;

constexpr std::string_view instructions =
    R"(You rewrite Solidity. A prover compares the bytecode of your rewrite with the original's, and
accepts it only if the two behave alike for every calldata, caller, value, starting storage and
answer from other accounts. So keep all of these exactly:

- return data and revert data, byte for byte, with panics and the order of checks;
- logs, outgoing calls and creations, in their order, with their values and fixed gas limits;
- the storage layout, and what storage holds at each outgoing call and at the end;
- the constructor's effects, the names of immutables, and the external interface.

Only gas and code size may change. Keep the comments that still apply, and every @custom tag. Add no
imports. Reply with the code in one fenced block. If it is refused, you will be told why.)";

std::string_view spelt_out(std::string_view goal) {
    if (goal == "simplify") {
        return "Make it as short and plain as you can, with Solidity in place of assembly.";
    }
    if (goal == "optimise" || goal == "optimize") return "Make it use as little gas as you can.";
    return goal;
}

size_t fence_length(std::string_view line) {
    line = trimmed(line);
    const size_t length = std::min(line.size(), line.find_first_not_of('`'));
    return length < 3 ? 0 : length;
}

std::string fenced(std::string_view code) {
    std::string fence = "```";
    while (code.contains(fence)) fence += '`';
    return fmt::format("{0}solidity\n{1}\n{0}", fence, code);
}

bool starts_a_line(const Lines& lines, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(lines, [&](std::string_view line) {
        return std::ranges::any_of(words,
                                   [&](auto word) { return trimmed(line).starts_with(word); });
    });
}

bool holds_contract(const Lines& lines) {
    return starts_a_line(lines, {"contract ", "abstract contract ", "library "});
}

bool holds_function(const Lines& lines) {
    return starts_a_line(lines, {"function ", "constructor", "fallback", "receive"});
}

/// The last block that defines anything, since a model may first quote the original or think aloud.
std::expected<Lines, std::string> code_in(const Reply& reply, bool wants_function) {
    std::vector<Lines> blocks;
    Lines whole;
    size_t open_fence = 0;
    for (const auto piece : std::views::split(reply.text, '\n')) {
        std::string_view line(piece);
        if (line.ends_with('\r')) line.remove_suffix(1);
        whole.push_back(line);
        const size_t fence = fence_length(line);
        if (open_fence == 0 && fence != 0) {
            open_fence = fence;
            blocks.emplace_back();
        } else if (open_fence != 0 && fence >= open_fence) {
            open_fence = 0;
        } else if (open_fence != 0) {
            blocks.back().push_back(line);
        }
    }
    if (open_fence != 0 || (reply.is_cut_off && blocks.empty())) {
        return std::unexpected("The reply was cut off. Send the code alone, with no explanation.");
    }
    if (blocks.empty()) blocks.push_back(whole);
    for (const Lines& block : blocks | std::views::reverse) {
        if (holds_contract(block) || (wants_function && holds_function(block))) return block;
    }
    return std::unexpected(fmt::format("The reply held no code. Send the whole {} in one block.",
                                       wants_function ? "function" : "contract"));
}

bool is_control(char letter) {
    return (static_cast<unsigned char>(letter) < ' ' && letter != '\t') || letter == '\x7f';
}

/// What a node spans, and its NatSpec too if the code brings its own.
std::pair<size_t, size_t> place_of(const Node& node, std::string_view code) {
    const Node* natspec = node.child("documentation");
    const bool has_own = code.starts_with("///") || code.starts_with("/**");
    const size_t start = (has_own && natspec != nullptr ? natspec : &node)->range().offset;
    return {start, node.range().offset + node.range().length - start};
}

}  // namespace

Conversation first_request(const Subject& subject, std::string_view goal) {
    const project::CompilerSettings& compiler = subject.contract->compiler;
    std::string request =
        fmt::format("{} is compiled by solc {} for {}, with the optimiser {}{}.\n\n{}\n\n",
                    subject.source().path, compiler.version, subject.contract->evm_version,
                    compiler.optimizer ? "on" : "off", compiler.via_ir ? " and via IR" : "",
                    fenced(subject.source().text));
    if (subject.function != nullptr) {
        request += fmt::format("Rewrite this function of {}, and reply with it alone.\n\n{}",
                               subject.contract->name, fenced(subject.function->source_text()));
    } else {
        request +=
            fmt::format("Rewrite {}, and reply with its whole definition.", subject.contract->name);
    }
    request += fmt::format("\n\nThe goal: {}", spelt_out(goal));
    return {std::string(instructions), {request}};
}

std::expected<std::string, std::string> apply_reply(const Subject& subject, const Reply& reply) {
    const auto lines = code_in(reply, subject.function != nullptr);
    if (!lines) return std::unexpected(lines.error());
    std::string text = subject.source().text;
    const std::string_view line_end = text.contains("\r\n") ? "\r\n" : "\n";
    std::string code;
    for (const std::string_view line : *lines) {
        if (std::ranges::any_of(line, is_control)) {
            return std::unexpected("The code holds a control character. Send plain text.");
        }
        code.append(line).append(line_end);
    }
    code = trimmed(code);

    if (starts_a_line(*lines, {"pragma ", "// SPDX-License-Identifier"})) {
        return code.append(line_end);
    }
    const Node& node =
        holds_contract(*lines) ? subject.project->syntax->of(*subject.contract) : *subject.function;
    const auto [start, length] = place_of(node, code);
    return text.replace(start, length, code);
}

}  // namespace assay::rewrite
