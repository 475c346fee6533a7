#include "check/lean/statement.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

#include "base/hex.hpp"
#include "crypto/keccak.hpp"
#include "term/walk.hpp"

namespace assay::check::lean {
namespace {

using term::Op;
using term::Term;

constexpr size_t most_terms = 1000;
/// A longer expression gets a `let`, even if it is used once.
constexpr size_t longest_expression = 64;

/// Lean's keywords, and the names that a statement uses itself. Each has a space on both sides.
constexpr std::string_view reserved =
    " Word Term Evm Prop Type Sort True False decide abbrev at attribute axiom break by calc catch"
    " class continue def deriving do else end example exists export extends finally for forall"
    " from fun have if import in include inductive infix instance let local macro match meta mut"
    " mutual namespace nofun nomatch notation obligation omit opaque open partial postfix prefix"
    " private protected public repeat return scoped section show sorry structure suffices syntax"
    " then theorem try universe unless unsafe until using variable where while with ";

struct Text {
    std::string text;
    bool is_atom = false;

    [[nodiscard]] std::string bracketed() const { return is_atom ? text : "(" + text + ")"; }
};

Text numeral(const Word& value) {
    if (value <= Word{1'000'000'000'000'000'000ULL}) return {to_decimal(value), true};
    return {to_hex(value), true};
}

/// The function of `Op.apply` that an operation is, if it has no notation.
std::string_view function_of(Op op) {
    switch (op) {
        case Op::Div: return "Word.udiv";
        case Op::Sdiv: return "Word.sdiv";
        case Op::Mod: return "Word.umod";
        case Op::Smod: return "Word.smod";
        case Op::AddMod: return "Word.addmod";
        case Op::MulMod: return "Word.mulmod";
        case Op::Exp: return "Word.pow";
        case Op::SignExtend: return "Term.signExtend";
        case Op::Slt: return "Word.slt";
        case Op::Byte: return "Term.byte";
        case Op::Shl: return "Word.shl";
        case Op::Shr: return "Word.lshr";
        case Op::Sar: return "Word.ashr";
        case Op::Slice: return "Term.slice";
        case Op::Concat: return "Term.concat";
        case Op::AddOverflows: return "Word.addOverflows";
        case Op::MulOverflows: return "Word.mulOverflows";
        case Op::MulHigh: return "Term.mulHigh";
        case Op::MulDiv: return "Term.mulDiv";
        default: std::unreachable();
    }
}

class Printer {
public:
    Printer(const term::Store& store, std::span<const Term> terms) : store_(store) {
        for (const Term term : terms) measure(term);
    }

    Statement print(std::vector<Term> conditions) {
        sort(conditions);
        for (const Term condition : conditions) ++shapes_[condition].uses;
        // The largest is nearly always the claim, and the others lead up to it.
        const Term last = conditions.back();
        conditions.pop_back();
        std::vector<std::string> hypotheses;
        hypotheses.reserve(conditions.size());
        for (const Term condition : conditions) hypotheses.push_back(claim(condition, true).text);
        const std::string conclusion = claim(last, false).text;
        hypotheses.insert_range(hypotheses.begin(), bounds_);

        for (size_t i = 0; i < hypotheses.size(); ++i) {
            statement_.body += fmt::format("    {} →\n", hypotheses[i]);
            statement_.introductions.push_back(unused_name(fmt::format("h{}", i + 1)));
        }
        statement_.body += "    " + conclusion;
        if (!variables_.empty()) statement_.binders = fmt::format(" ({}: Word)", variables_);
        statement_.binders += function_binders_;
        statement_.binders.erase(0, 1);
        return std::move(statement_);
    }

private:
    struct Shape {
        unsigned depth = 0;
        Hash digest{};
        unsigned uses = 0;
    };

    /// What follows `#` only keeps symbols apart, and changes with unrelated code.
    static std::string stem_of(std::string_view name) {
        std::string stem(name.substr(0, name.find('#')));
        const auto is_foreign = [](unsigned char letter) {
            return letter > 'z' || std::isalnum(letter) == 0;
        };
        std::ranges::replace_if(stem, is_foreign, '_');
        stem.erase(stem.find_last_not_of('_') + 1);
        return stem.empty() || std::isdigit(stem[0]) != 0 ? "x" + stem : stem;
    }

    std::string unused_name(std::string stem) {
        if (reserved.contains(" " + stem + " ")) stem += '_';
        std::string name = stem;
        for (unsigned count = 2; !names_.insert(name).second; ++count) {
            name = fmt::format("{}_{}", stem, count);
        }
        return name;
    }

    void measure(Term term) {
        Shape shape;
        std::string text = std::to_string(std::to_underlying(store_.op(term)));
        if (store_.op(term) == Op::Variable) text += store_.name(term);
        if (store_.op(term) == Op::Apply) text += store_.info(store_.function(term)).name;
        text.erase(std::min(text.find('#'), text.size()));
        for (const Term operand : operands_of(term)) {
            Shape& part = shapes_[operand];
            ++part.uses;
            shape.depth = std::max(shape.depth, part.depth + 1);
            text += operand.is_constant() ? to_hex(store_.value(operand)) : to_hex(part.digest);
        }
        shape.digest = crypto::keccak256(as_bytes(text));
        shapes_[term] = shape;
    }

    void sort(std::span<Term> terms) {
        std::ranges::sort(terms, {}, [&](Term term) {
            const Shape& shape = shapes_[term];
            const bool is_variable = store_.op(term) == Op::Variable;
            return std::tuple(term.is_constant(), shape.depth,
                              is_variable ? store_.name(term) : std::string(), shape.digest, term);
        });
    }

    std::vector<Term> operands_of(Term term) {
        std::vector<Term> operands(std::from_range, store_.operands(term));
        if (commutes(store_.op(term))) sort(std::span(operands).first(2));
        return operands;
    }

    /// Whether a term is 0 or 1 by its form alone, so that no range needs to be trusted.
    [[nodiscard]] bool is_proposition(Term term) {
        const Op op = store_.op(term);
        if (op != Op::And && op != Op::Or) {
            return op == Op::Eq || op == Op::Lt || op == Op::Slt || op == Op::AddOverflows ||
                   op == Op::MulOverflows;
        }
        if (!propositions_.contains(term)) {
            const bool is_one =
                is_proposition(store_.operand(term, 0)) && is_proposition(store_.operand(term, 1));
            propositions_[term] = is_one;
        }
        return propositions_.at(term);
    }

    Text infix(Term left, std::string_view sign, Term right) {
        const std::string first = word(left).bracketed();
        return {fmt::format("{} {} {}", typed(first, left, right), sign, word(right).bracketed())};
    }

    /// A relation binds more loosely than any operation.
    Text relation(Term left, std::string_view sign, Term right) {
        const std::string first = word(left).text;
        return {fmt::format("{} {} {}", typed(first, left, right), sign, word(right).text)};
    }

    /// Two bare numerals would be natural numbers.
    static std::string typed(const std::string& text, Term left, Term right) {
        return left.is_constant() && right.is_constant() ? "(" + text + " : Word)" : text;
    }

    Text call(std::string text, std::span<const Term> operands) {
        for (const Term operand : operands) text += " " + word(operand).bracketed();
        return {std::move(text), operands.empty()};
    }

    /// That a term is not zero, or else that it is.
    Text claim(Term term, bool holds) {
        const Op op = store_.op(term);
        // Written out at each use, a shared connective could double the text at each level.
        const bool is_shared = (op == Op::And || op == Op::Or) && shapes_[term].uses > 1;
        if (is_shared || !is_proposition(term))
            return relation(term, holds ? "≠" : "=", term::zero);
        return proposition(term, holds);
    }

    Text proposition(Term term, bool holds) {
        const Op op = store_.op(term);
        const std::vector<Term> operands = operands_of(term);
        const Term a = operands[0];
        const Term b = operands[1];
        if (op == Op::Eq && b == term::zero) return claim(a, !holds);
        if (op == Op::Eq) return relation(a, holds ? "=" : "≠", b);
        if (op == Op::Lt) return holds ? relation(a, "<", b) : relation(b, "≤", a);
        if (op == Op::And || op == Op::Or) {
            const std::string first = claim(a, holds).bracketed();
            const char* sign = (op == Op::And) == holds ? "∧" : "∨";
            return {fmt::format("{} {} {}", first, sign, claim(b, holds).bracketed())};
        }
        return {fmt::format("{} = {}", call(std::string(function_of(op)), operands).text, holds)};
    }

    Text word(Term term) {
        if (term.is_constant()) return numeral(store_.value(term));
        if (const auto known = words_.find(term); known != words_.end()) return known->second;
        Text text = spell(term);
        if (!text.is_atom && (shapes_[term].uses > 1 || text.text.size() > longest_expression)) {
            const std::string name =
                unused_name(fmt::format("t{}", statement_.introductions.size() + 1));
            statement_.body += fmt::format("    let {} : Word := {}\n", name, text.text);
            statement_.introductions.push_back(name);
            text = {name, true};
        }
        if (store_.op(term) == Op::Variable) {
            bound(text.text, store_.facts(term).min, store_.facts(term).max);
        } else if (store_.op(term) == Op::Apply) {
            const term::FunctionInfo& info = store_.info(store_.function(term));
            bound(text.text, info.min, info.max);
        }
        return words_[term] = text;
    }

    void bound(const std::string& text, const Word& min, const Word& max) {
        if (min != Word{}) bounds_.push_back(fmt::format("{} ≤ {}", numeral(min).text, text));
        if (max != Word::max()) bounds_.push_back(fmt::format("{} ≤ {}", text, numeral(max).text));
    }

    Text spell(Term term) {
        if (is_proposition(term)) {
            return {"Word.ofBool (decide " + proposition(term, true).bracketed() + ")"};
        }
        const std::vector<Term> operands = operands_of(term);
        switch (const Op op = store_.op(term)) {
            case Op::Variable: {
                const std::string name = unused_name(stem_of(store_.name(term)));
                variables_ += name + " ";
                return {name, true};
            }
            case Op::Apply: return call(name_of(store_.function(term), operands.size()), operands);
            case Op::Add: return infix(operands[0], "+", operands[1]);
            case Op::Sub: return infix(operands[0], "-", operands[1]);
            case Op::Mul: return infix(operands[0], "*", operands[1]);
            case Op::And: return infix(operands[0], "&&&", operands[1]);
            case Op::Or: return infix(operands[0], "|||", operands[1]);
            case Op::Xor: return infix(operands[0], "^^^", operands[1]);
            case Op::Not: return {fmt::format("~~~({} : Word)", word(operands[0]).text)};
            case Op::Clz:
                return {"Word.ofNat (256 - " + call("Word.bitLength", operands).text + ")"};
            case Op::Ite: {
                const Text test = claim(operands[0], true);
                const Text then = word(operands[1]);
                const Text otherwise = word(operands[2]);
                return {fmt::format("(if {} then {} else {} : Word)", test.text, then.text,
                                    otherwise.text)};
            }
            default: return call(std::string(function_of(op)), operands);
        }
    }

    std::string name_of(term::Function function, size_t arity) {
        const auto [entry, is_new] = functions_.try_emplace({function, arity});
        if (is_new) {
            entry->second = unused_name(stem_of(store_.info(function).name));
            function_binders_ += " (" + entry->second + " : Word";
            for (size_t i = 0; i < arity; ++i) function_binders_ += " → Word";
            function_binders_ += ")";
        }
        return entry->second;
    }

    const term::Store& store_;
    std::unordered_map<Term, Shape> shapes_;
    std::unordered_map<Term, bool> propositions_;
    std::unordered_map<Term, Text> words_;
    std::map<std::pair<term::Function, size_t>, std::string> functions_;
    std::set<std::string> names_;

    std::string variables_;
    std::string function_binders_;
    std::vector<std::string> bounds_;
    Statement statement_;
};

}  // namespace

std::string Statement::proposition() const {
    return binders.empty() ? body : fmt::format("    ∀ {},\n{}", binders, body);
}

std::optional<Statement> state(const term::Store& store, std::span<const Term> conditions) {
    const std::vector<Term> terms = subterms(store, conditions);
    if (conditions.empty() || terms.size() > most_terms) return std::nullopt;
    return Printer(store, terms).print({std::from_range, conditions});
}

}  // namespace assay::check::lean
