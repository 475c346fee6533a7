#include "lang/spec/derive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "lang/spec/solidity.hpp"
#include "lang/typer.hpp"

namespace assay::lang::spec {
namespace {

using Shapes = std::set<std::string>;

/// `condition ==> place == value`
struct Equation {
    std::optional<Phrase> condition;
    Phrase place;
    Phrase value;
    Span span;
};

Phrase name_at(std::string text, Span span) { return {.text = std::move(text), .span = span}; }

Phrase both(const std::optional<Phrase>& first, const Phrase& second) {
    if (!first) return second;
    return {
        .kind = Phrase::Kind::binary, .text = "&&", .parts = {*first, second}, .span = second.span};
}

const Phrase& root_of(const Phrase& place) {
    const Phrase* root = &place;
    while (root->kind == Phrase::Kind::index || root->kind == Phrase::Kind::member)
        root = root->parts.data();
    return *root;
}

/// A place without its indices: "deals/[]/amount/".
std::string shape_of(const Phrase& place) {
    if (&root_of(place) == &place) return place.text + "/";
    return shape_of(place.parts[0]) + (place.kind == Phrase::Kind::index ? "[]" : place.text) + "/";
}

bool reads(const Phrase& phrase, const Shapes& shapes);

/// Whether an index of a place reads one of them.
bool is_picked_by(const Phrase& place, const Shapes& shapes) {
    if (&root_of(place) == &place) return false;
    return is_picked_by(place.parts[0], shapes) ||
           (place.kind == Phrase::Kind::index && reads(place.parts[1], shapes));
}

/// Whether it may read such a place, outside `old`.
bool reads(const Phrase& phrase, const Shapes& shapes) {
    if (root_of(phrase).kind == Phrase::Kind::name) {
        const std::string own = shape_of(phrase);
        const auto overlaps = [&](const std::string& other) {
            return own.starts_with(other) || other.starts_with(own);
        };
        return std::ranges::any_of(shapes, overlaps) || is_picked_by(phrase, shapes);
    }
    return !phrase.is_call_of("old") && std::ranges::any_of(phrase.parts, [&](const Phrase& part) {
        return reads(part, shapes);
    });
}

bool is_computable(const Phrase& phrase) {
    return phrase.kind != Phrase::Kind::forall && !phrase.is_call_of("sum") &&
           !phrase.is_name("result") && std::ranges::all_of(phrase.parts, is_computable);
}

Phrase without_old(Phrase phrase) {
    if (phrase.is_call_of("old")) return without_old(phrase.parts[1]);
    for (Phrase& part : phrase.parts) part = without_old(std::move(part));
    return phrase;
}

std::string spelling(const Phrase& phrase) { return print(phrase, Dialect::clause); }

class Deriver {
public:
    Deriver(Function& function, const Names& names) : function_(function), names_(names) {}

    void derive() {
        for (const Phrase& claim : function_.ensures) collect(claim, std::nullopt);
        if (changes_.empty() && results_.empty() && function_.emits.empty() &&
            !function_.is_payable) {
            names_.fail(function_.name.span,
                        "this function has no body, and no `ensures` says what a place becomes",
                        "write `ensures PLACE == VALUE`, or a body in `{ }`");
        }
        Shapes changed;
        for (const Equation& change : changes_) changed.insert(shape_of(change.place));
        order_changes();

        std::vector<Statement> body = error_exit();
        for (const Equation& change : changes_) {
            add(change.condition, {.kind = Statement::Kind::assignment,
                                   .span = change.span,
                                   .symbol = "=",
                                   .values = {as_code(change.place), as_code(change.value)}});
            written_.insert(shape_of(change.place));
        }
        for (const Phrase& event : function_.emits) {
            add({},
                {.kind = Statement::Kind::emit, .span = event.span, .values = {as_code(event)}});
        }
        add_results();
        body.append_range(saved_);
        body.append_range(statements_);
        function_.body = std::move(body);
        if (!function_.frame && !function_.is_constructor && !changes_.empty()) add_frame(changed);
    }

private:
    [[nodiscard]] bool is_place(const Phrase& phrase) const {
        if (phrase.is_name("result")) return true;
        if (root_of(phrase).kind != Phrase::Kind::name || !is_computable(phrase)) return false;
        const Expr place = Typer(names_.tokens(), names_).expression(phrase);
        return place.is_stored() ||
               (function_.is_constructor && place.variable.kind == Variable::Kind::immutable);
    }

    /// A claim of any other form is only proved.
    void collect(const Phrase& claim, const std::optional<Phrase>& condition) {
        if (claim.is_binary("&&")) {
            for (const Phrase& part : claim.parts) collect(part, condition);
        } else if (claim.is_binary("==>")) {
            if (is_computable(claim.parts[0]))
                collect(claim.parts[1], both(condition, claim.parts[0]));
        } else if (claim.is_binary("==")) {
            // `msg.sender == owner` reads as a test, and must not make the sender the owner.
            const size_t side = claim.parts[1].is_name("result") ? 1 : 0;
            note({condition, claim.parts[side], claim.parts[1 - side], claim.span});
        } else if (claim.kind == Phrase::Kind::unary) {
            note({condition, claim.parts[0], name_at("false", claim.span), claim.span});
        } else {
            note({condition, claim, name_at("true", claim.span), claim.span});
        }
    }

    void note(Equation equation) {
        if (!is_place(equation.place) || !is_computable(equation.value)) return;
        const std::string place = spelling(equation.place);
        if (spelling(equation.value) == "old(" + place + ")") return;
        std::vector<Equation>& list = place == "result" ? results_ : changes_;
        const auto settles = [&](const Equation& earlier) {
            return !earlier.condition && spelling(earlier.place) == place;
        };
        if (std::ranges::none_of(list, settles)) list.push_back(std::move(equation));
    }

    /// One that reads the new value of another variable comes after those that give it.
    void order_changes() {
        for (auto next = changes_.begin(); next != changes_.end(); ++next) {
            const auto ready = std::find_if(next, changes_.end(), [&](const Equation& change) {
                Shapes pending;
                for (auto other = next; other != changes_.end(); ++other) {
                    if (&*other != &change) pending.insert(shape_of(other->place));
                }
                return !reads(change.value, pending) && !is_picked_by(change.place, pending) &&
                       !(change.condition && reads(*change.condition, pending));
            });
            if (ready != changes_.end()) std::rotate(next, ready, ready + 1);
        }
    }

    /// An old value that may have been overwritten by now is saved at the start.
    Phrase as_code(Phrase phrase) {
        if (&root_of(phrase) != &phrase && root_of(phrase).is_call_of("old")) {
            names_.fail(phrase.span, "a derived body needs `old` around the whole place",
                        "write `old(m[k])`");
        }
        if (!phrase.is_call_of("old")) {
            for (Phrase& part : phrase.parts) part = as_code(std::move(part));
            return phrase;
        }
        Phrase value = without_old(phrase);
        if (!reads(value, written_)) return value;
        const auto [saved, is_new] = saved_names_.try_emplace(spelling(value));
        if (is_new) {
            std::string stem =
                root_of(value).kind == Phrase::Kind::name ? root_of(value).text : "value";
            stem[0] = static_cast<char>(std::toupper(stem[0]));
            const int count = ++stems_[stem];
            saved->second =
                names_.fresh("old" + stem + (count > 1 ? "_" + std::to_string(count) : ""));
            saved_.push_back({.kind = Statement::Kind::let,
                              .span = phrase.span,
                              .name = {saved->second, phrase.span},
                              .values = {std::move(value)}});
        }
        return name_at(saved->second, phrase.span);
    }

    void add(const std::optional<Phrase>& condition, Statement statement) {
        if (!condition) return statements_.push_back(std::move(statement));
        const Phrase test = as_code(*condition);
        // Two claims under one condition share a branch.
        const bool is_shared = !statements_.empty() &&
                               statements_.back().kind == Statement::Kind::branch &&
                               spelling(statements_.back().values[0]) == spelling(test);
        if (!is_shared)
            statements_.push_back(
                {.kind = Statement::Kind::branch, .span = test.span, .values = {test}});
        statements_.back().body.push_back(std::move(statement));
    }

    void add_results() {
        if (results_.empty() && names_.outcomes_of(function_).value) {
            names_.fail(function_.name.span,
                        "this function has no body, and no `ensures` says what it returns",
                        "write `ensures result == VALUE`");
        }
        // The last case takes all that the others leave.
        if (!results_.empty()) results_.back().condition.reset();
        for (const Equation& result : results_) {
            add(result.condition, {.kind = Statement::Kind::exit,
                                   .span = result.span,
                                   .values = {as_code(result.value)}});
        }
    }

    [[nodiscard]] std::vector<Statement> error_exit() const {
        const std::vector<std::string> errors = names_.outcomes_of(function_).errors;
        if (function_.ensures_err.empty()) return {};
        const Span at = function_.ensures_err[0].span;
        if (errors.size() > 1 || !find_named(names_.contract().errors, errors[0])->fields.empty()) {
            names_.fail(at, "a derived body can return only one error, with no arguments",
                        "write a body in `{ }`");
        }
        std::optional<Phrase> fails;
        for (const Phrase& claim : function_.ensures_err) fails = both(fails, without_old(claim));
        const Statement leave{
            .kind = Statement::Kind::exit, .span = at, .values = {name_at(errors[0], at)}};
        return {{.kind = Statement::Kind::branch, .span = at, .values = {*fails}, .body = {leave}}};
    }

    void add_frame(const Shapes& changed) {
        function_.frame = function_.name.span;
        std::set<std::string> listed;
        for (const Equation& change : changes_) {
            // A `modifies` reads its indices on entry.
            Phrase place = is_picked_by(change.place, changed) ? root_of(change.place)
                                                               : without_old(change.place);
            if (listed.insert(spelling(place)).second)
                function_.modifies.push_back(std::move(place));
        }
    }

    Function& function_;
    const Names& names_;
    std::vector<Equation> changes_;
    std::vector<Equation> results_;
    /// What the statements so far have assigned to.
    Shapes written_;
    std::vector<Statement> saved_;
    std::map<std::string, std::string> saved_names_;
    std::map<std::string, int> stems_;
    std::vector<Statement> statements_;
};

}  // namespace

Function with_derived_body(Function function, const Names& names) {
    Deriver(function, names).derive();
    return function;
}

}  // namespace assay::lang::spec
