#include "check/audit/survey.hpp"

#include <algorithm>
#include <chrono>

#include "check/contract/subject.hpp"
#include "check/ether.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

/// A role is found by many small questions, and no proof rests on their answers.
constexpr std::chrono::milliseconds time_for_question{400};

/// Rebuilds a term from its leaves up. `replace` may give a term's new form, from its new operands.
template <class Replace>
Term rebuild(symbolic::Theory& theory, Term root, const Replace& replace) {
    term::Store& store = theory.store;
    symbolic::Reasoner nothing_known(store);
    term::Substitution rebuilt;
    for (const Term part : term::subterms(store, {&root, 1})) {
        std::vector<Term> operands(std::from_range, store.operands(part));
        for (Term& operand : operands) {
            if (!operand.is_constant()) operand = rebuilt.at(operand);
        }
        Term& result = rebuilt[part];
        if (const std::optional<Term> replaced = replace(part, operands)) {
            result = *replaced;
        } else if (std::ranges::equal(operands, store.operands(part))) {
            result = part;
        } else if (const auto hash =
                       theory.hashes.is_hash(part) ? theory.hashes.derive(part) : std::nullopt) {
            result = theory.hashes.keccak(operands, hash->input.size);
        } else if (store.op(part) == Op::Eq) {
            result = theory.hashes.equal(nothing_known, operands[0], operands[1]);
        } else {
            result = store.remake(part, operands);
        }
    }
    return root.is_constant() ? root : rebuilt.at(root);
}

std::optional<Term> look_up(const term::Substitution& replacements, Term term) {
    const auto found = replacements.find(term);
    return found == replacements.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Survey::Survey(const project::Project& whole, const project::Contract& audited,
               project::Bindings bindings, const contract::Options& options)
    : project(whole),
      contract(audited),
      effort(options.effort),
      session(whole, audited, options),
      theory(session.theory()),
      store(theory.store),
      caller(store.variable("the caller", symbolic::address_bits)),
      value(store.variable_between("the value", 0, all_ether - 1)),
      bindings_(std::move(bindings)),

      first_word_(store.variable("the calldata")) {}

const project::Binding* Survey::binding(const std::string& role) const {
    const auto found = bindings_.find(role);
    return found == bindings_.end() ? nullptr : &found->second;
}

const std::vector<const Run*>& Survey::actions() {
    if (actions_) return *actions_;
    actions_.emplace();
    for (const Run& run : session.runs()) {
        if (lasts(run) && is_call(run.door) && !run.door.is_view()) actions_->push_back(&run);
    }
    return *actions_;
}

std::vector<const Run*> Survey::actions(const Door& door) {
    std::vector<const Run*> runs = actions();
    std::erase_if(runs, [&](const Run* run) { return run->door != door; });
    return runs;
}

std::vector<Door> Survey::doors() {
    std::vector<Door> found;
    for (const Run* run : actions()) {
        if (!std::ranges::contains(found, run->door)) found.push_back(run->door);
    }
    return found;
}

bool Survey::is_possible(const Run& run, Term condition) {
    condition = run.path.recall(store, condition);
    if (condition.is_constant()) return condition != term::zero;
    std::vector<Term> conditions = run.path.conditions;
    conditions.push_back(condition);
    const solve::Limits limits =
        symbolic::within({session.subject().limits.deadline, effort.stop}, time_for_question);
    return theory.solver.check(conditions, run.path.witness, limits).status != solve::Status::Unsat;
}

Term Survey::argument(size_t index) {
    while (arguments_.size() <= index) {
        arguments_.push_back(store.variable("argument " + std::to_string(arguments_.size())));
    }
    return arguments_[index];
}

Term Survey::key(unsigned level, unsigned bits) {
    return *keys_.insert(session.scene().any_key(level, bits)).first;
}

Term Survey::any_account() {
    if (!any_account_) any_account_ = session.rigid("account", symbolic::address_bits);
    return *any_account_;
}

bool Survey::is_read(Term term) {
    if (store.op(term) != Op::Apply) return false;
    if (!storages_) {
        storages_.emplace();
        const auto learn = [&](Term word, Term slot) {
            for (const Term part : term::subterms(store, {&word, 1})) {
                if (store.op(part) != Op::Apply || theory.hashes.is_hash(part)) continue;
                const auto operands = store.operands(part);
                if (operands.size() == 1 && operands[0] == slot && !contains(slot, part)) {
                    storages_->insert(store.function(part));
                }
            }
        };
        const Term any_slot = store.variable("a slot");
        learn(session.scene().storage(session.start(), any_slot), any_slot);
        for (const Run& run : session.runs()) {
            for (const Event& event : run.events) {
                if (event.kind != Event::Kind::call || !event.after.storage.beneath) continue;
                learn(session.scene(run).storage(event.after, any_slot), any_slot);
            }
        }
    }
    return storages_->contains(store.function(term));
}

bool Survey::is_formula(Term term) {
    return std::ranges::all_of(term::subterms(store, {&term, 1}), [&](Term part) {
        if (store.op(part) == Op::Apply) {
            return is_read(part) || theory.hashes.is_hash(part) || session.is_about_state(part);
        }
        if (store.op(part) != Op::Variable) return true;
        return has_input(part) || keys_.contains(part) || session.is_about_state(part);
    });
}

term::Substitution Survey::placeholders_for(const Run& run) {
    Scene& scene = session.scene(run);
    term::Substitution placeholders{{run.sender, caller}, {run.value, value}};
    const std::vector<Argument> arguments = arguments_of(run.door.function);
    for (size_t i = 0; i < arguments.size(); ++i) {
        placeholders.emplace(arguments[i].in(scene).word, argument(i));
    }
    if (run.door.kind == Door::Kind::fallback) {
        placeholders.emplace(scene.word(run.calldata, term::zero), first_word_);
    }
    return placeholders;
}

std::optional<Term> Survey::formula_of(const Run& run, Term term) {
    const Term formula = with(rewound(term), placeholders_for(run));
    return is_formula(formula) ? std::optional(formula) : std::nullopt;
}

Term Survey::rewound(Term term) {
    return rebuild(theory, term, [&](Term part, std::span<const Term> operands) {
        return is_read(part) ? std::optional(session.scene().storage(session.start(), operands[0]))
                             : std::nullopt;
    });
}

Term Survey::with(Term formula, const term::Substitution& replacements) {
    return rebuild(theory, formula,
                   [&](Term part, std::span<const Term>) { return look_up(replacements, part); });
}

Term Survey::at(Scene& scene, const Snapshot& moment, Term formula) {
    const Run& run = scene.run;
    term::Substitution inputs{{caller, run.sender}, {value, run.value}};
    std::optional<std::vector<Argument>> arguments;
    for (const Term part : term::subterms(store, {&formula, 1})) {
        if (store.op(part) != Op::Variable) continue;
        if (part == first_word_) inputs[part] = scene.word(run.calldata, term::zero);
        const size_t index = std::ranges::find(arguments_, part) - arguments_.begin();
        if (index == arguments_.size()) continue;
        if (!arguments) arguments = arguments_of(run.door.function);
        inputs[part] = arguments->at(index).in(scene).word;
    }
    return scene.at(moment, with(formula, inputs));
}

Term Survey::for_all(Scene& scene, Term key, Term body) {
    if (!contains(body, key)) return body;
    return scene.forall("key", bit_length(store.facts(key).max),
                        [this, key, body](Term instance) { return with(body, {{key, instance}}); });
}

Term Survey::for_any_arguments(Term formula) {
    term::Substitution rigid;
    for (const Term part : term::subterms(store, {&formula, 1})) {
        if (part != first_word_ && !std::ranges::contains(arguments_, part)) continue;
        if (!rigid_arguments_.contains(part)) {
            const std::string number = std::to_string(rigid_arguments_.size() + 1);
            rigid_arguments_[part] = session.rigid("key " + number);
        }
        rigid[part] = rigid_arguments_[part];
    }
    return with(formula, rigid);
}

bool Survey::contains(Term whole, Term part) const {
    return whole == part || std::ranges::contains(term::subterms(store, {&whole, 1}), part);
}

std::vector<Term> Survey::reads_in(Term formula) {
    std::vector<Term> reads = term::subterms(store, {&formula, 1});
    std::erase_if(reads, [&](Term part) { return !is_read(part); });
    return reads;
}

bool Survey::has_input(Term formula, bool as_keys) {
    std::set<Term> inputs(std::from_range, arguments_);
    inputs.insert({caller, value, first_word_});
    for (const Term part : term::subterms(store, {&formula, 1})) {
        if (!as_keys && is_read(part)) continue;
        const auto is_input = [&](Term operand) { return inputs.contains(operand); };
        if (std::ranges::any_of(store.operands(part), is_input)) inputs.insert(part);
    }
    return inputs.contains(formula);
}

bool Survey::has_time(Term formula) {
    const Snapshot& start = session.start();
    return contains(formula, start.timestamp) || contains(formula, start.number);
}

}  // namespace assay::check::properties
