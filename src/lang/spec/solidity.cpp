#include "lang/spec/solidity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ranges>

namespace assay::lang::spec {
namespace {

constexpr int conditional_precedence = 2;
constexpr int unary_precedence = 14;
constexpr int tightest = 15;

std::string within(std::string text, int own, int precedence) {
    return own < precedence ? "(" + text + ")" : std::move(text);
}

std::string print_binary(const Phrase& phrase, Dialect dialect, int precedence) {
    const Phrase& left = phrase.parts[0];
    const Phrase& right = phrase.parts[1];
    if (phrase.text == "==>" && dialect == Dialect::code) {
        const int own = precedence_of("||");
        return within(print_negated(left) + " || " + print(right, dialect, own), own, precedence);
    }
    const int own = precedence_of(phrase.text);
    const int right_grouping = phrase.text == "==>" || phrase.text == "**" ? 1 : 0;
    return within(fmt::format("{} {} {}", print(left, dialect, own + right_grouping), phrase.text,
                              print(right, dialect, own + 1 - right_grouping)),
                  own, precedence);
}

std::string print_call(const Phrase& phrase, Dialect dialect, int precedence) {
    if (phrase.is_call_of("old") && dialect == Dialect::code)
        return print(phrase.parts[1], dialect, precedence);
    if (phrase.is_call_of("address") && phrase.parts[1].is_name("this")) return "address(this)";
    std::vector<std::string> arguments;
    for (const Phrase& argument : phrase.parts | std::views::drop(1)) {
        arguments.push_back(print(argument, dialect));
    }
    return fmt::format("{}({})", print(phrase.parts[0], dialect, tightest),
                       fmt::join(arguments, ", "));
}

std::string print_record(const Phrase& phrase, Dialect dialect) {
    std::vector<std::string> fields;
    for (size_t i = 0; i < phrase.parts.size(); i += 2) {
        fields.push_back(phrase.parts[i].text + ": " + print(phrase.parts[i + 1], dialect));
    }
    return fmt::format("{}({{{}}})", phrase.text, fmt::join(fields, ", "));
}

}  // namespace

std::string print(const Phrase& phrase, Dialect dialect, int precedence) {
    using enum Phrase::Kind;
    const auto part = [&](size_t which, int least = 0) {
        return print(phrase.parts[which], dialect, least);
    };
    switch (phrase.kind) {
        case name: return phrase.text == "this" ? "address(this)" : solidity_name(phrase.text);
        case number: return phrase.parts.empty() ? phrase.text : phrase.text + " " + part(0);
        case string: return phrase.text;
        case unary: return within(phrase.text + part(0, tightest), unary_precedence, precedence);
        case binary: return print_binary(phrase, dialect, precedence);
        case conditional:
            return within(
                fmt::format("{} ? {} : {}", part(0, conditional_precedence + 1),
                            part(1, conditional_precedence), part(2, conditional_precedence)),
                conditional_precedence, precedence);
        case call: return print_call(phrase, dialect, precedence);
        case index: return fmt::format("{}[{}]", part(0, tightest), part(1));
        case member: {
            const std::string whole = part(0, tightest);
            return (elementary_type(whole) ? "type(" + whole + ")" : whole) + "." + phrase.text;
        }
        case forall:
            return within(fmt::format("forall ({} {}) {}", part(0), phrase.text, part(1)), 1,
                          precedence);
        case record: return print_record(phrase, dialect);
    }
    std::unreachable();
}

std::string print_negated(const Phrase& condition) {
    constexpr std::array<std::string_view, 6> opposites = {"==", "!=", "<", ">=", ">", "<="};
    for (size_t i = 0; i < opposites.size(); ++i) {
        if (!condition.is_binary(opposites[i])) continue;
        Phrase opposite = condition;
        opposite.text = opposites[i ^ 1U];
        return print(opposite, Dialect::code);
    }
    if (condition.kind == Phrase::Kind::unary)
        return print(condition.parts[0], Dialect::code, precedence_of("||"));
    return "!" + print(condition, Dialect::code, tightest);
}

std::string print(const Type& type, std::string_view location) {
    return type.is_scalar() || location.empty() ? type.label
                                                : fmt::format("{} {}", type.label, location);
}

std::string print(const std::vector<Binding>& bindings, const Names& names,
                  std::string_view location) {
    std::vector<std::string> all;
    all.reserve(bindings.size());
    for (const Binding& binding : bindings) {
        all.push_back(print(*names.resolve(binding.type), location) +
                      (binding.is_indexed ? " indexed " : " ") + binding.name.text);
    }
    return fmt::format("{}", fmt::join(all, ", "));
}

void Lines::add(std::string text, Span origin, bool may_panic) {
    if (!text.empty()) text.insert(0, 4 * depth_, ' ');
    lines_.push_back({std::move(text), origin, may_panic});
}

void Lines::add_comments(const Name& name) {
    // Not as NatSpec, in which an @ would start a tag.
    for (const std::string& comment : name.comments) add(on_one_line("// " + comment), name.span);
}

void Lines::open(const std::string& text, Span origin, bool may_panic) {
    add(text + " {", origin, may_panic);
    ++depth_;
}

void Lines::close(Span origin) {
    if (lines_.back().text.empty()) lines_.pop_back();
    --depth_;
    add("}", origin);
}

void Lines::reopen(const std::string& text, Span origin, bool may_panic) {
    --depth_;
    open("} " + text, origin, may_panic);
}

void Lines::space() {
    if (!lines_.back().text.empty() && !lines_.back().text.ends_with('{'))
        add("", lines_.back().origin);
}

void Lines::append(const Lines& more) {
    for (const Line& line : more.lines_) add(line.text, line.origin, line.may_panic);
}

}  // namespace assay::lang::spec
