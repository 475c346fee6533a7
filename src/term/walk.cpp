#include "term/walk.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <string_view>
#include <variant>

namespace assay::term {
namespace {

constexpr std::array<std::string_view, op_count> op_names = {
    "constant",      "variable", "apply",  "add",        "sub",
    "mul",           "div",      "sdiv",   "mod",        "smod",
    "addmod",        "mulmod",   "exp",    "signextend", "lt",
    "slt",           "eq",       "and",    "or",         "xor",
    "not",           "byte",     "shl",    "shr",        "sar",
    "clz",           "ite",      "slice",  "concat",     "add_overflows",
    "mul_overflows", "mul_high", "mul_div"};

std::string head(const Store& store, Term term) {
    if (term.is_constant()) {
        const Word value = store.value(term);
        return value <= 1'000'000 ? to_decimal(value) : to_hex(value);
    }
    if (store.op(term) == Op::Variable) return store.name(term);
    if (store.op(term) == Op::Apply) return store.info(store.function(term)).name;
    return std::string(op_names.at(static_cast<size_t>(store.op(term))));
}

}  // namespace

std::vector<Term> subterms(const Store& store, std::span<const Term> roots) {
    // Operands are older than their users, so one sweep down a bitmap needs no sorting or hashing.
    std::vector<uint64_t> marks((store.size() / 64) + 1);
    const auto mark = [&](Term term) {
        if (term.is_constant()) return;
        marks[Store::index(term) / 64] |= uint64_t{1} << (Store::index(term) % 64);
    };
    std::ranges::for_each(roots, mark);
    std::vector<Term> found;
    for (size_t block = marks.size(); block-- > 0;) {
        while (marks[block] != 0) {
            const unsigned bit = std::bit_width(marks[block]) - 1;
            marks[block] ^= uint64_t{1} << bit;
            found.push_back({static_cast<uint32_t>(Term::first_symbolic + (64 * block) + bit)});
            std::ranges::for_each(store.operands(found.back()), mark);
        }
    }
    std::ranges::reverse(found);
    return found;
}

std::vector<Term> substitute(Store& store, std::span<const Term> roots,
                             const Substitution& replacements) {
    std::vector<Term> results(roots.begin(), roots.end());
    Substitution images;
    const auto image = [&](Term term) { return term.is_constant() ? term : images.at(term); };
    std::vector<Term> operands;
    for (const Term term : subterms(store, results)) {
        if (const auto found = replacements.find(term); found != replacements.end()) {
            images.emplace(term, found->second);
            continue;
        }
        operands.clear();
        for (const Term operand : store.operands(term)) operands.push_back(image(operand));
        const bool unchanged = std::ranges::equal(operands, store.operands(term));
        images.emplace(term, unchanged ? term : store.remake(term, operands));
    }
    for (Term& result : results) result = image(result);
    return results;
}

Term substitute(Store& store, Term root, const Substitution& replacements) {
    return substitute(store, {&root, 1}, replacements).front();
}

std::string to_string(const Store& store, Term term, size_t limit) {
    std::string text;
    std::vector<std::variant<Term, std::string_view>> open{term};
    while (!open.empty()) {
        if (text.size() > limit) return text + "...";
        const auto next = open.back();
        open.pop_back();
        if (const auto* punctuation = std::get_if<std::string_view>(&next)) {
            text += *punctuation;
            continue;
        }
        text += head(store, std::get<Term>(next));
        const std::span<const Term> operands = store.operands(std::get<Term>(next));
        if (operands.empty()) continue;
        text += '(';
        std::string_view after = ")";
        for (const Term operand : std::views::reverse(operands)) {
            open.emplace_back(std::exchange(after, ", "));
            open.emplace_back(operand);
        }
    }
    return text;
}

}  // namespace assay::term
