#include "check/contract/scene.hpp"

#include <algorithm>

#include "check/contract/scene_parts.hpp"
#include "check/induction/translation.hpp"
#include "symbolic/accounts.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using term::zero;

/// Giving up is sound, but can lose a proof, so this leaves room for a busy machine.
constexpr auto implication_budget = 750ms;
constexpr unsigned selector_size = sizeof(project::Selector);

/// Asks about the other accounts at one moment.
template <class Question>
Term ask_world(Scene& scene, const Snapshot& moment, const Question& question) {
    symbolic::Accounts accounts(scene.theory, scene.subject.settings());
    accounts.state.machine.world = moment.world;
    return question(accounts);
}

}  // namespace

bool PathReasoner::implies(Term condition) {
    condition = recall(condition);
    if (condition.is_constant()) return condition == term::one;
    if (path_.standing == symbolic::Path::Standing::witnessed && !path_.witness->holds(condition)) {
        return false;
    }
    // Later claims, which have time of their own, must not inherit the lack of it.
    if (subject_.limits.reached() && !answers_.contains(condition)) return false;
    const auto [answer, is_new] = answers_.try_emplace(condition);
    if (is_new) {
        std::vector<Term> query = path_.conditions;
        query.push_back(store.is_zero(condition));
        answer->second =
            subject_.ask(query, implication_budget, path_.witness).status == solve::Status::Unsat;
    }
    return answer->second;
}

Scene::Scene(Subject& about, const Run& seen)
    : subject(about),
      run(seen),
      theory(about.theory),
      store(about.store),
      parts_(std::make_unique<Parts>(about, seen)) {}

Scene::~Scene() = default;

symbolic::Reasoner& Scene::path() { return parts_->path; }
Arithmetic& Scene::integers() { return parts_->integers; }
Term Scene::self() { return subject.self; }

Term Scene::storage(const Snapshot& moment, Term slot) {
    return parts_->tables.read(moment.storage, slot);
}

Term Scene::transient(const Snapshot& moment, Term slot) {
    return parts_->tables.read(moment.transient, slot);
}

Term Scene::balance_of(const Snapshot& moment, Term account) {
    const Term is_self = path().recall(store.eq(account, self()));
    if (is_self == term::one) return moment.balance;
    const auto balance = [&](symbolic::Accounts& all) { return all.get_balance(account); };
    return store.ite(is_self, moment.balance, ask_world(*this, moment, balance));
}

Term Scene::code_size(const Snapshot& moment, Term account) {
    return ask_world(*this, moment, [&](symbolic::Accounts& all) {
        return all.get_code_size(account).term(store);
    });
}

Term Scene::immutable(const project::Placeholder& placeholder) {
    if (!run.code) return store.variable("immutable");
    return run.code->immediate(path(), placeholder.offset, placeholder.length);
}

Term Scene::ghost(const Snapshot& moment, const Ghost& ghost) {
    if (!moment.starts_segment) {
        const Snapshot& from = start_of_segment(run, moment);
        return ghost.update(*this, {&from, &moment}, this->ghost(from, ghost));
    }
    if (moment.earlier != nullptr) {
        return Scene(subject, *moment.earlier_run).ghost(*moment.earlier, ghost);
    }
    const bool deploys = run.door.kind == Door::Kind::deployment;
    if (deploys && moment.since == 0) return zero;
    const Leaf leaf{.kind = Leaf::Kind::ghost,
                    .since = moment.since,
                    .is_of_deployment = deploys,
                    .ghost = &ghost};
    return store.apply(subject.function_for(leaf, ghost.name, Word::max()), {&zero, 1});
}

Term Scene::entry(Term mapping, Term key) {
    return theory.hashes.keccak(std::array{key, mapping}, symbolic::mapping_input_size);
}

Term Scene::items(Term array) { return theory.hashes.keccak({&array, 1}, symbolic::word_size); }

Term Scene::any_key(unsigned level, unsigned bits) {
    return theory.symbols.variable("any key " + std::to_string(level), term::low_mask(bits));
}

Wide Scene::sum(const Snapshot& moment, const Family& family) {
    return parts_->tables.sum(moment.storage, family);
}

Term Scene::word(const Data& data, Term offset) { return word_at(path(), data, offset); }

Term Scene::argument(size_t index) {
    const size_t first = run.door.kind == Door::Kind::deployment ? 0 : selector_size;
    return word(run.calldata, store.constant(first + (index * symbolic::word_size)));
}

Term Scene::at(const Snapshot& moment, Term about_start) {
    const auto state = [&](Term term, std::span<const Term> operands) -> std::optional<Term> {
        const Leaf* leaf = subject.leaf_of(term);
        if (leaf == nullptr || leaf->since != 0) return std::nullopt;
        switch (leaf->kind) {
            case Leaf::Kind::storage: return storage(moment, operands[0]);
            case Leaf::Kind::transient: return transient(moment, operands[0]);
            case Leaf::Kind::ghost: return ghost(moment, *leaf->ghost);
            case Leaf::Kind::code_size: return code_size(moment, operands[0]);
            case Leaf::Kind::sum: break;
        }
        const Family family = parts_->tables.family_of(*leaf, operands);
        const Limbs limbs = integers().natural(sum(moment, family));
        return leaf->limb < limbs.size() ? limbs[leaf->limb] : zero;
    };
    Translation translate(theory, path(), state);
    translate.define(subject.start.balance, moment.balance);
    translate.define(subject.start.timestamp, moment.timestamp);
    translate.define(subject.start.number, moment.number);
    for (const auto& [offset, variable] : subject.immutables) {
        translate.define(variable, immutable({.offset = offset, .length = symbolic::word_size}));
    }
    return translate(about_start);
}

Term Scene::forall(const std::string& name, unsigned bits, std::function<Term(Term)> body) {
    if (bits == 1) return store.both(body(zero), body(term::one));
    const Term flag = store.variable("forall " + name, 1);
    parts_->quantifiers.emplace(flag, Quantifier{name, bits, std::move(body)});
    return flag;
}

void Scene::suggest(Term key) {
    if (!std::ranges::contains(parts_->suggestions, key)) parts_->suggestions.push_back(key);
}

void Scene::define(Term fact) { integers().definitions.push_back(fact); }

}  // namespace assay::check::contract
