#include "lang/spec/body.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "lang/spec/code.hpp"

namespace assay::lang::spec {
namespace {

using enum Statement::Kind;
using Block = std::vector<Statement>;

std::string as_code(const Phrase& phrase, int precedence = 0) {
    return print(phrase, Dialect::code, precedence);
}

bool always_returns(const Block& block) {
    if (block.empty()) return false;
    const Statement& last = block.back();
    return last.kind == exit ||
           (last.kind == branch && always_returns(last.body) && always_returns(last.otherwise));
}

const Phrase& callee_of(const Phrase& call_or_name) {
    return *(call_or_name.kind == Phrase::Kind::call ? call_or_name.parts.data() : &call_or_name);
}

/// `Short` alone needs its parentheses.
std::string as_call(const Phrase& phrase) {
    return as_code(phrase) + (phrase.kind == Phrase::Kind::call ? "" : "()");
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const unsigned char letter : text) {
        const bool is_plain = std::isprint(letter) != 0 && letter != '"' && letter != '\\';
        literal +=
            is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\x{:02x}", letter);
    }
    return literal + '"';
}

class BodyWriter {
public:
    BodyWriter(const Function& function, Names& names, Functions& functions, BodyOptions options)
        : function_(function),
          names_(names),
          functions_(functions),
          options_(options),
          outcomes_(names.outcomes_of(function)) {}

    Body write() {
        for (const Check& check : function_.checks) {
            if (!check.is_guard && !options_.checks_requires) continue;
            // It wraps as the clause does, and a panic in it is one more way to refuse the call.
            Code code(names_, functions_);
            code.check_clause(check.condition);
            const std::string text =
                refusal(code, check.condition, check.error ? &*check.error : nullptr);
            body_.effects.reads |= code.effects.reads;
            out().add(text, check.condition.span);
        }
        block(*function_.body);
        if (outcomes_.value && !always_returns(*function_.body)) {
            names_.fail(function_.name.span, "this function can end without a value",
                        "end it with `return`");
        }
        return std::move(body_);
    }

private:
    Lines& out() { return body_.lines; }

    /// Takes in what a statement's expressions do, and asserts what must hold before them.
    void settle(const Code& code, Span at) {
        for (const std::string& error : code.errors) {
            if (options_.asserts_errors) fail_to_state_errors(at);
            check_declared(error, at);
        }
        body_.effects.reads |= code.effects.reads;
        body_.effects.changes |= code.effects.changes;
        body_.effects.may_fail |= code.effects.may_fail;
        has_changed_ |= code.effects.changes;
        for (const std::string& claim : code.conversions)
            out().add("assert(" + claim + ");", at, code.may_panic);
    }

    void add(const Code& code, const std::string& text, Span at) {
        settle(code, at);
        out().add(text, at, code.may_panic);
    }

    void check_declared(const std::string& error, Span at) const {
        if (std::ranges::contains(outcomes_.errors, error)) return;
        names_.fail(at, fmt::format("this can fail with `{}`, which the signature lacks", error),
                    fmt::format("write `-> {} | {}`", outcomes_.value ? "..." : "()", error));
    }

    [[noreturn]] void fail_to_state_errors(Span at) const {
        names_.fail(at,
                    "`ensures_err` cannot be stated for this error, since the function can also "
                    "fail in a call or a `guard`",
                    "return the error from this function, before it changes anything");
    }

    void check_raised(Code& code, const Phrase& raised, const std::vector<Record>& records,
                      const char* what) const {
        const std::string name = callee_of(raised).dotted();
        const Record* record = find_named(records, name);
        if (record == nullptr) {
            names_.fail(callee_of(raised).span,
                        fmt::format("`{}` is not a declared {}", name, what),
                        suggest(name, names_.names()));
        }
        code.check_arguments(raised, record->fields);
    }

    std::string refusal(Code& code, const Phrase& condition, const Phrase* error) const {
        if (error == nullptr) {
            return fmt::format("require({}, {});", as_code(condition),
                               string_literal(names_.tokens().text_of(condition.span)));
        }
        check_raised(code, *error, names_.contract().errors, "error");
        return fmt::format("if ({}) revert {};", print_negated(condition), as_call(*error));
    }

    void refuse_unless(Code& code, const Statement& next) {
        code.check_whole(next.values[0], elementary_type("bool"));
        const Phrase* error = next.values.size() > 1 ? &next.values[1] : nullptr;
        const std::string text = refusal(code, next.values[0], error);
        code.effects.may_fail = true;
        code.may_panic = false;
        add(code, text, next.span);
    }

    void block(const Block& statements) {
        const size_t visible = names_.locals.size();
        for (const Statement& next : statements) {
            statement(next);
            if ((next.kind == exit || next.kind == jump) && &next != &statements.back()) {
                names_.fail((&next + 1)->span, "this can never run");
            }
        }
        names_.locals.resize(visible);
    }

    void statement(const Statement& next) {
        Code code(names_, functions_);
        switch (next.kind) {
            case let: return declare(code, next);
            case assignment: return assign(code, next);
            case call:
                if (next.values[0].is_call_of("send")) return send(code, next.values[0]);
                code.check_call(next.values[0]);
                return add(code, as_code(next.values[0]) + ";", next.span);
            case branch: return choose(next, false);
            case while_loop: return repeat(code, next);
            case for_loop: return count(code, next);
            case assertion:
                code.check(next.values[0], elementary_type("bool"));
                return add(code, "assert(" + as_code(next.values[0]) + ");", next.span);
            case guard: return refuse_unless(code, next);
            case emit:
                check_raised(code, next.values[0], names_.contract().events, "event");
                body_.effects.changes = true;
                return add(code, "emit " + as_call(next.values[0]) + ";", next.span);
            case exit: return leave(code, next);
            case jump:
                if (loops_ == 0) names_.fail(next.span, "this is not in a loop");
                return out().add(next.symbol + ";", next.span);
        }
    }

    static TypeRef type_for(const Expr& value) {
        if (value.type->kind != Type::Kind::integer) return value.type;
        return elementary_type(value.value < 0 ? "int256" : "uint256");
    }

    void declare(Code& code, const Statement& next) {
        TypeRef type = next.type ? names_.resolve(*next.type) : nullptr;
        const Expr value = code.check_whole(next.values[0], type);
        if (!type) type = type_for(value);
        if (type->label == "nothing") names_.fail(next.values[0].span, "this has no value");
        names_.declare(next.name, Variable::Kind::local, type);
        add(code,
            fmt::format("{} {} = {};", print(*type, "memory"), next.name.text,
                        as_code(next.values[0])),
            next.span);
    }

    void check_assignable(const Expr& place, Span at) const {
        const Expr* root = &place;
        while (root->kind == Expr::Kind::index || root->kind == Expr::Kind::member)
            root = root->operands.data();
        const Variable& named = root->variable;
        if (root->kind != Expr::Kind::variable || named.kind == Variable::Kind::custom ||
            place.type->key) {
            names_.fail(at, "this cannot be assigned");
        }
        if (named.kind == Variable::Kind::argument ||
            std::ranges::contains(counters_, named.name)) {
            names_.fail(at, fmt::format("`{}` never changes", named.name), "copy it with `let`");
        }
        if (named.kind == Variable::Kind::immutable && !function_.is_constructor) {
            names_.fail(at, "only the constructor can set an immutable");
        }
        if (named.kind == Variable::Kind::local && !root->type->is_scalar()) {
            names_.fail(at, fmt::format("`{}` is a copy, which cannot change", named.name),
                        "assign to the storage itself");
        }
    }

    void assign(Code& code, const Statement& next) {
        const Expr place = code.check(next.values[0]);
        check_assignable(place, next.values[0].span);
        if (next.symbol == "=") {
            code.check_whole(next.values[1], place.type);
        } else {
            const Phrase combined{.kind = Phrase::Kind::binary,
                                  .text = next.symbol.substr(0, next.symbol.size() - 1),
                                  .parts = next.values,
                                  .span = next.span};
            code.check(combined, place.type);
        }
        if (code.effects.changes && place.kind != Expr::Kind::variable) {
            names_.fail(next.values[1].span, "this call could change which place is assigned",
                        "name its value first, with `let`");
        }
        code.effects.changes |= place.is_stored();
        add(code,
            fmt::format("{} {} {};", as_code(next.values[0]), next.symbol, as_code(next.values[1])),
            next.span);
    }

    void send(Code& code, const Phrase& phrase) {
        if (phrase.parts.size() != 3) names_.fail(phrase.span, "write `send(to, amount)`");
        const Expr payee = code.check(phrase.parts[1], elementary_type("address"));
        code.check(phrase.parts[2], elementary_type("uint256"));
        code.effects.changes = code.effects.may_fail = true;
        const std::string sent = names_.fresh("sent");
        names_.declare({sent, phrase.span}, Variable::Kind::local, elementary_type("bool"));
        add(code,
            fmt::format(
                "(bool {}, ) = payable({}).call{{value: {}}}(\"\");", sent,
                fmt::format(fmt::runtime(payee.type->label == "address" ? "{}" : "address({})"),
                            as_code(phrase.parts[1])),
                as_code(phrase.parts[2])),
            phrase.span);
        out().add(fmt::format("require({}, \"the ether was refused\");", sent), phrase.span);
    }

    /// For a condition before which no statement can stand.
    void refuse_conversions(const Code& code, Span at) const {
        if (!code.conversions.empty())
            names_.fail(at, "a narrowing conversion cannot stand here",
                        "name its value first, with `let`");
    }

    void choose(const Statement& next, bool is_chained) {
        Code code(names_, functions_);
        code.check_whole(next.values[0], elementary_type("bool"));
        if (is_chained) refuse_conversions(code, next.span);
        settle(code, next.span);
        const std::string head = "if (" + as_code(next.values[0]) + ")";
        if (is_chained) {
            out().reopen("else " + head, next.span, code.may_panic);
        } else {
            out().open(head, next.span, code.may_panic);
        }
        const bool had_changed = has_changed_;
        block(next.body);
        const bool carries_change =
            std::exchange(has_changed_, had_changed) && !always_returns(next.body);
        if (next.otherwise.size() == 1 && next.otherwise[0].kind == branch) {
            choose(next.otherwise[0], true);
        } else {
            if (!next.otherwise.empty()) out().reopen("else", next.span);
            block(next.otherwise);
            out().close(next.span);
        }
        has_changed_ |= carries_change;
    }

    void loop(const Statement& next, const std::string& head, bool may_panic) {
        for (const Phrase& invariant : next.invariants) {
            Typer(names_.tokens(), names_).condition(invariant);
            out().add("/// @custom:invariant " + print(invariant, Dialect::clause), invariant.span);
        }
        out().open(head, next.span, may_panic);
        const size_t errors_before = asserted_errors_;
        ++loops_;
        block(next.body);
        --loops_;
        // A later turn follows the changes of an earlier one.
        if (has_changed_ && asserted_errors_ > errors_before) fail_to_state_errors(next.span);
        out().close(next.span);
    }

    void repeat(Code& code, const Statement& next) {
        code.check(next.values[0], elementary_type("bool"));
        refuse_conversions(code, next.span);
        settle(code, next.span);
        loop(next, "while (" + as_code(next.values[0]) + ")", code.may_panic);
    }

    void count(Code& code, const Statement& next) {
        const TypeRef word = elementary_type("uint256");
        // Each end is evaluated once.
        const auto fixed = [&](const Phrase& end, const std::string& stem) {
            const Expr value = code.check(end, word);
            const Expr& root = value.kind == Expr::Kind::length ? value.operands[0] : value;
            if (root.kind == Expr::Kind::constant || root.variable.kind == Variable::Kind::argument)
                return as_code(end, precedence_of("+"));
            std::string name = names_.fresh(stem);
            names_.declare({name, end.span}, Variable::Kind::local, word);
            add(code, fmt::format("uint256 {} = {};", name, as_code(end)), next.span);
            code.conversions.clear();
            return name;
        };
        const std::string first = fixed(next.values[0], next.name.text + "Start");
        const std::string end = fixed(next.values[1], next.name.text + "End");
        const std::string& counter = next.name.text;
        names_.declare(next.name, Variable::Kind::local, word);
        counters_.push_back(counter);
        if (!next.invariants.empty()) {
            const std::string bounds =
                first == "0" ? "{0} <= {2}" : "{0} >= {1} && ({0} <= {2} || {0} == {1})";
            out().add(
                "/// @custom:invariant " + fmt::format(fmt::runtime(bounds), counter, first, end),
                next.span);
        }
        loop(next, fmt::format("for (uint256 {0} = {1}; {0} < {2}; {0}++)", counter, first, end),
             false);
        counters_.pop_back();
        names_.locals.pop_back();
    }

    void leave(Code& code, const Statement& next) {
        const std::string named = next.values.empty() ? "" : callee_of(next.values[0]).dotted();
        if (find_named(names_.contract().errors, named) != nullptr) return raise(code, next, named);
        if (next.values.empty()) {
            if (outcomes_.value)
                names_.fail(next.span, fmt::format("return a `{}`", outcomes_.value->label));
            return out().add("return;", next.span);
        }
        if (!outcomes_.value) {
            names_.fail(next.values[0].span,
                        "this function returns no value, and this is no error of its signature",
                        suggest(named, outcomes_.errors));
        }
        code.check_whole(next.values[0], outcomes_.value);
        add(code, "return " + as_code(next.values[0]) + ";", next.span);
    }

    void raise(Code& code, const Statement& next, const std::string& error) {
        check_declared(error, next.span);
        check_raised(code, next.values[0], names_.contract().errors, "error");
        for (size_t i = 0; options_.asserts_errors && i < function_.ensures_err.size(); ++i) {
            if (has_changed_) fail_to_state_errors(next.span);
            const Phrase& claim = function_.ensures_err[i];
            Code test(names_, functions_);
            test.check_clause(claim);
            add(test, "assert(" + as_code(claim) + ");", claim.span);
            ++asserted_errors_;
        }
        add(code, "revert " + as_call(next.values[0]) + ";", next.span);
    }

    const Function& function_;
    Names& names_;
    Functions& functions_;
    BodyOptions options_;
    Outcomes outcomes_;
    Body body_;
    std::vector<std::string> counters_;
    size_t loops_ = 0;
    size_t asserted_errors_ = 0;
    /// Whether the state may differ here from that on entry.
    bool has_changed_ = false;
};

}  // namespace

Body write_body(const Function& function, Names& names, Functions& functions, BodyOptions options) {
    return BodyWriter(function, names, functions, options).write();
}

}  // namespace assay::lang::spec
