#include "lang/spec/functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "lang/spec/body.hpp"
#include "lang/spec/derive.hpp"
#include "lang/typer.hpp"

namespace assay::lang::spec {
namespace {

constexpr size_t most_call_depth = 16;

/// Anyone can call these, so a `requires` is checked when they run.
bool is_boundary(const Function& function) { return function.is_public || function.is_constructor; }

void check_signature(const Function& function, const Names& names, const Outcomes& outcomes) {
    const Span at = function.name.span;
    if (function.is_constructor && outcomes.value) names.fail(at, "a constructor returns no value");
    if (function.is_payable && !is_boundary(function)) {
        names.fail(at, "only a `pub fn` or the constructor can be payable");
    }
    if (!function.ensures_err.empty() && outcomes.errors.empty()) {
        names.fail(function.ensures_err[0].span, "this function returns no error",
                   "name one in its signature, as in `-> u256 | Short`");
    }
    if (function.body && !function.emits.empty()) {
        names.fail(function.emits[0].span, "`emits` is for a derived body",
                   "use `emit` in the body");
    }
}

void check_clauses(const Function& function, Names& names, const Outcomes& outcomes) {
    if (outcomes.value)
        names.declare({"result", function.name.span}, Variable::Kind::result, outcomes.value);
    Typer on_entry(names.tokens(), names, {.old = Usage::Old::redundant, .allows_result = false});
    for (const Check& check : function.checks) on_entry.condition(check.condition);
    for (const Phrase& claim : function.ensures_err) on_entry.condition(claim);
    for (const Phrase& place : function.modifies) on_entry.location(place);
    for (const Phrase& claim : function.ensures) Typer(names.tokens(), names).condition(claim);
}

/// A clause speaks of every revert, so it leaves out those of the checks.
Lines write_clauses(const Function& function, bool states_errors) {
    Lines out;
    std::vector<std::string> checked;
    for (const Check& check : function.checks) {
        const bool is_checked = check.is_guard || is_boundary(function);
        out.add(fmt::format("/// @custom:{} {}", is_checked ? "guard" : "requires",
                            print(check.condition, Dialect::clause)),
                check.condition.span);
        if (is_checked)
            checked.push_back(print(check.condition, Dialect::clause, precedence_of("&&")));
    }
    for (const Phrase& claim : function.ensures) {
        out.add("/// @custom:ensures " + print(claim, Dialect::clause), claim.span);
    }
    for (size_t i = 0; states_errors && i < function.ensures_err.size(); ++i) {
        const Phrase& claim = function.ensures_err[i];
        out.add(fmt::format("/// @custom:ensures-err {}{}{}", fmt::join(checked, " && "),
                            checked.empty() ? "" : " ==> ", print(claim, Dialect::clause)),
                claim.span);
    }
    if (function.frame) {
        std::vector<std::string> places;
        places.reserve(function.modifies.size());
        for (const Phrase& place : function.modifies)
            places.push_back(print(place, Dialect::clause));
        if (places.empty()) places.emplace_back("nothing");
        out.add(fmt::format("/// @custom:modifies {}", fmt::join(places, ", ")), *function.frame);
    }
    return out;
}

}  // namespace

void Functions::write(Lines& out) {
    const std::vector<Function>& functions = names_.contract().functions;
    for (const Function& function : functions) compiled(function);
    for (const Function& function : functions) {
        if (!is_boundary(function) && !called_.contains(&function)) {
            names_.fail(function.name.span,
                        fmt::format("nothing calls `{}`, so it would not be in the bytecode",
                                    function.name.text),
                        "call it, remove it, or make it `pub`");
        }
        const Written& written = written_.at(&function);
        out.space();
        out.add_comments(function.name);
        out.append(written.clauses);
        out.open(header(function, written.effects), function.name.span);
        out.append(written.body);
        out.close(function.name.span);
    }
}

Effects Functions::call(const Function& function, Span call) {
    if (open_.contains(&function))
        names_.fail(call, "a function cannot call itself, however indirectly", "use a loop");
    if (open_.size() >= most_call_depth)
        names_.fail(call, fmt::format("calls are nested more than {} deep", most_call_depth));
    called_.insert(&function);
    Effects effects = compiled(function).effects;
    for (const Check& check : function.checks)
        effects.may_fail |= check.is_guard || function.is_public;
    return effects;
}

const Functions::Written& Functions::compiled(const Function& function) {
    if (const auto known = written_.find(&function); known != written_.end()) return known->second;
    open_.insert(&function);
    std::vector<Expr> callers_locals = std::exchange(names_.locals, {});
    for (const Binding& parameter : function.parameters) {
        names_.declare(parameter.name, Variable::Kind::argument, names_.resolve(parameter.type));
    }
    const Outcomes outcomes = names_.outcomes_of(function);
    check_signature(function, names_, outcomes);
    check_clauses(function, names_, outcomes);
    const Function whole = function.body ? function : with_derived_body(function, names_);
    names_.locals.resize(function.parameters.size());

    // Where other reverts would spoil `ensures-err`, each error's exit asserts the claim instead.
    Body body = write_body(whole, names_, *this, {.checks_requires = is_boundary(function)});
    const bool asserts_errors = body.effects.may_fail && !function.ensures_err.empty();
    if (asserts_errors) {
        body = write_body(whole, names_, *this,
                          {.checks_requires = is_boundary(function), .asserts_errors = true});
    }
    if (function.is_view && body.effects.changes) {
        names_.fail(function.name.span, "this function changes state, so it is no `view`");
    }
    names_.locals = std::move(callers_locals);
    open_.erase(&function);
    return written_[&function] = {body.effects, write_clauses(whole, !asserts_errors),
                                  std::move(body.lines)};
}

std::string Functions::header(const Function& function, const Effects& effects) const {
    const bool is_external =
        function.is_public && !function.is_constructor && !called_.contains(&function);
    const std::string parameters =
        print(function.parameters, names_, is_external ? "calldata" : "memory");
    const char* payable = function.is_payable ? " payable" : "";
    if (function.is_constructor) return fmt::format("constructor({}){}", parameters, payable);
    if (function.name.text == "receive")
        return fmt::format("receive({}) external{}", parameters, payable);
    const char* visibility = is_external ? "external" : function.is_public ? "public" : "private";
    const char* mutability = function.is_payable || effects.changes ? payable
                             : effects.reads                        ? " view"
                                                                    : " pure";
    const TypeRef result = names_.outcomes_of(function).value;
    return fmt::format("function {}({}) {}{}{}", function.name.text, parameters, visibility,
                       mutability, result ? " returns (" + print(*result, "memory") + ")" : "");
}

}  // namespace assay::lang::spec
