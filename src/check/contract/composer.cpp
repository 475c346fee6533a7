#include "check/contract/composer.hpp"

#include <algorithm>
#include <set>

#include "check/contract/home.hpp"
#include "check/ether.hpp"
#include "check/machine/referee.hpp"

namespace assay::check::contract {
namespace {

using term::one;
using term::Op;
using term::zero;

/// Below this are the zero address and the precompiles, which make no calls and take no code.
constexpr uint64_t least_account = uint64_t{1} << 16U;
/// Some 30,000 years.
constexpr unsigned clock_bits = 40;
constexpr uint64_t longest_calldata = 8192;
constexpr uint64_t longest_answer = 1024;

template <class Key, class Value, class Compute>
std::function<Value(Key)> remembering(const Compute& compute) {
    return [compute, known = std::make_shared<std::map<Key, Value>>()](Key key) {
        if (const auto found = known->find(key); found != known->end()) return found->second;
        Value value = compute(key);
        known->emplace(key, value);
        return value;
    };
}

/// Contents that work out each slot and each sum once.
template <class Read, class Sum>
std::shared_ptr<const Contents> computed(const Read& read, const Sum& sum) {
    using Key = std::tuple<Term, unsigned, unsigned>;
    Contents contents;
    contents.read = [slots = remembering<Term, Term>(read)](symbolic::Reasoner&, Term slot) {
        return slots(slot);
    };
    const auto sum_at = [sum](Key key) {
        const auto [pattern, from, width] = key;
        Limbs limbs = sum(Family{pattern, {from, width}});
        limbs.resize(2);
        return limbs;
    };
    contents.sum = [sums = remembering<Key, Limbs>(sum_at)](const Family& family) {
        return sums({family.pattern, family.field.from, family.field.width});
    };
    return std::make_shared<const Contents>(std::move(contents));
}

}  // namespace

Composer::Instance::Instance(Composer& composer, Step& owner, const Option& option, Term is_chosen)
    : step(owner),
      run(*option.run),
      chosen(is_chosen),
      translate(composer.subject_.theory, composer.hopeful_,
                [&composer, this](Term term, std::span<const Term> operands) {
                    return composer.translate_leaf(*this, term, operands);
                }) {}

Composer::Composer(Runs& runs)
    : runs_(runs),
      subject_(runs.subject),
      store_(subject_.store),
      hopeful_(store_),
      anywhere_(store_),
      integers_(anywhere_),
      tables_(subject_, hopeful_, integers_),
      code_sizes_(store_.declare({.name = "code size", .max = UINT16_MAX})),
      first_balance_(store_.variable_between("first ether", 0, all_ether - 1)) {
    stage_ = {contents_of({}), contents_of({}), first_balance_, [](const Ghost&) { return zero; }};
    preferences_.push_back(store_.is_zero(first_balance_));
    const Home* home = subject_.home;
    if (home == nullptr) return;
    // A slot that is not constant is guessed to be a stranger's, and so empty.
    const auto read = [this, stored = stored_on_chain(subject_)](Term slot) {
        return slot.is_constant() ? stored->read(anywhere_, slot) : zero;
    };
    stage_.storage = computed(read, [](const Family&) { return Limbs{}; });
    stage_.balance = store_.constant(home->account(home->address).balance);
    first_balance_ = zero;
    timestamp_ = store_.constant(home->timestamp);
    number_ = store_.constant(home->number);
}

std::shared_ptr<const Contents> Composer::contents_of(const Table& table) {
    if (table.writes.empty() && table.beneath) return table.beneath;
    return computed([this, table](Term slot) { return tables_.read(table, slot); },
                    [this, table](const Family& family) {
                        return integers_.natural(tables_.sum(table, family));
                    });
}

void Composer::assume_any_state() {
    // A position that no run has.
    stage_.storage = std::make_shared<const Contents>(subject_.contents(false, SIZE_MAX, true));
    stage_.balance = store_.variable_between("ether", 0, all_ether - 1);
    assumed_ = stage_;
}

void Composer::append(const Plan& plan) {
    stage_.transient = contents_of({});
    Step& step = add_step(plan, stage_, nullptr, one);
    transactions_.push_back(&step);
    stage_ = step.after;
}

Composer::Step& Composer::add_step(const Plan& plan, Stage before, Instance* host,
                                   Term is_reached) {
    Step& step = steps_.emplace_back(std::move(before));
    step.host = host;
    step.timestamp = host ? host->step.timestamp : store_.variable("timestamp", clock_bits);
    step.number = host ? host->step.number : store_.variable("number", clock_bits);
    if (host == nullptr) {
        conditions_.push_back(store_.le(timestamp_, step.timestamp));
        conditions_.push_back(store_.le(number_, step.number));
        if (subject_.home != nullptr) {
            preferences_.push_back(store_.eq(timestamp_, step.timestamp));
            preferences_.push_back(store_.eq(number_, step.number));
        }
        timestamp_ = step.timestamp;
        number_ = step.number;
    }
    const size_t count = plan.options.size() + (plan.may_be_skipped ? 1 : 0);
    if (count == 0) conditions_.push_back(store_.is_zero(is_reached));
    step.choice = count > 1 ? store_.variable_between("choice", 0, count - 1) : zero;
    // Once the time is up, nobody asks about the history.
    for (size_t i = 0; i < plan.options.size() && !subject_.limits.reached(); ++i) {
        add_instance(step, plan.options[i],
                     store_.both(is_reached, store_.eq(step.choice, store_.constant(i))));
    }
    step.after = join(step);
    return step;
}

void Composer::add_instance(Step& step, const Option& option, Term chosen) {
    Instance& instance = instances_.emplace_back(*this, step, option, chosen);
    step.instances.push_back(&instance);
    for (const auto& [index, plans] : option.during) {
        const Event& call = instance.run.events[index];
        Stage stage = lift(instance, call.before);
        for (const Plan& plan : plans) {
            Step& inner = add_step(plan, stage, &instance, chosen);
            instance.during[index].push_back(&inner);
            stage = inner.after;
        }
        instance.stages.emplace(index + 1, std::move(stage));
    }
    for (const Term condition : instance.run.path.conditions)
        require(instance, instance.translate(condition));
    for (const Term condition : option.conditions) require(instance, instance.translate(condition));
    constrain(instance);
}

void Composer::require(const Instance& instance, Term condition) {
    const Term needed = store_.implies(instance.chosen, condition);
    if (needed != one) conditions_.push_back(needed);
}

Term Composer::has_code(Term account) {
    if (subject_.home != nullptr) {
        if (const auto size = size_on_chain(subject_, account)) return store_.truth(*size);
        return store_.both(store_.apply(code_sizes_, {&account, 1}), is_outsider(store_, account));
    }
    return store_.both(store_.apply(code_sizes_, {&account, 1}),
                       store_.le(store_.constant(least_account), account));
}

void Composer::constrain(Instance& instance) {
    const Run& run = instance.run;
    Translation& translate = instance.translate;
    const Term sender = translate(run.sender);
    if (waits(run)) {
        // Time has passed before each step as it is.
        require(instance, store_.eq(translate(run.end.timestamp), instance.step.timestamp));
        require(instance, store_.eq(translate(run.end.number), instance.step.number));
        return;
    }
    require(instance, store_.le(store_.constant(least_account), sender));
    if (subject_.home != nullptr && !deploys(run)) {
        require(instance, is_outsider(store_, sender));
        require(instance, is_outsider(store_, translate(run.origin)));
    }
    require(instance, store_.le(translate(run.calldata.size), store_.constant(longest_calldata)));
    if (instance.step.host != nullptr) {
        require(instance, has_code(sender));
    } else {
        require(instance, store_.le(store_.constant(least_account), translate(run.origin)));
        preferences_.push_back(store_.eq(translate(run.origin), sender));
    }
    std::set<Term> asked;
    for (size_t i = 0; i < run.events.size(); ++i) {
        const Event& event = run.events[i];
        if (event.kind != Event::Kind::call || event.reach == Reach::known) continue;
        constrain_call(instance, i);
        if (event.reach != Reach::reads || !asked.insert(event.target).second) continue;
        // One account cannot give two answers to one static call, as two price feeds do.
        for (const Term other : asked) {
            if (other != event.target)
                preferences_.push_back(
                    store_.implies(instance.chosen, translate(store_.ne(other, event.target))));
        }
    }
    if (!deploys(run) || !run.succeeds()) return;
    for (const auto& [offset, variable] : subject_.immutables) {
        const Term value =
            runs_.scene(run).immutable({.offset = offset, .length = symbolic::word_size});
        require(instance, store_.eq(variable, translate(value)));
    }
}

void Composer::constrain_call(Instance& instance, size_t index) {
    const Event& call = instance.run.events[index];
    const Term callee = instance.translate(call.target);
    const Term size = instance.translate(call.output.size);
    require(instance, store_.le(size, store_.constant(longest_answer)));
    require(instance,
            store_.le(instance.translate(call.data.size), store_.constant(longest_calldata)));
    const bool may_be_plain = call.succeeds && call.reach != Reach::total;
    Term is_plain = may_be_plain ? store_.is_zero(size) : zero;
    is_plain = store_.both(
        is_plain,
        store_.either(store_.is_zero(callee), store_.le(store_.constant(least_account), callee)));
    for (const Step* inner : instance.during[index]) {
        for (Instance* nested : inner->instances) {
            is_plain = store_.both(is_plain, store_.is_zero(nested->chosen));
            if (waits(nested->run)) continue;
            preferences_.push_back(store_.eq(nested->translate(nested->run.sender), callee));
        }
    }
    require(instance, store_.either(is_plain, has_code(callee)));
}

Term Composer::translate_variable(Instance& instance, Term variable) {
    const Run& run = instance.run;
    const symbolic::BlockEnvironment& block = run.block;
    Step& step = instance.step;
    const auto is_it = [&](const auto& immutable) { return immutable.second == variable; };
    if (std::ranges::contains(subject_.rigid, variable) ||
        std::ranges::any_of(subject_.immutables, is_it)) {
        return variable;
    }
    if (variable == run.entry.balance) return step.before.balance;
    if (variable == block.timestamp) return step.timestamp;
    if (variable == block.number) return step.number;
    if (variable == block.chain_id)
        return subject_.home != nullptr ? store_.constant(subject_.home->chain_id) : one;
    if (variable == run.gas_price || variable == block.blob_base_fee) return zero;
    if (variable == block.gas_limit.term(store_)) return store_.constant(block_gas_limit);
    if (variable == first_sender(subject_)) return store_.constant(to_word(subject_.deployer));
    const std::array shared{run.origin, block.coinbase, block.prev_randao, block.base_fee};
    if (step.host != nullptr && std::ranges::contains(shared, variable)) {
        return step.host->translate(variable);
    }
    for (size_t i = 0; i < run.events.size(); ++i) {
        const Event& event = run.events[i];
        if (event.after.balance == variable && event.before.balance != variable && event.succeeds) {
            return stage_at(instance, i + 1).balance;
        }
    }
    const auto [entry, is_new] = step.variables.try_emplace(variable);
    if (is_new) {
        const term::Facts facts = store_.facts(variable);
        entry->second =
            store_.variable_between(std::string(store_.name(variable)), facts.min, facts.max);
    }
    return entry->second;
}

std::optional<Term> Composer::translate_leaf(Instance& instance, Term term,
                                             std::span<const Term> operands) {
    if (store_.op(term) == Op::Variable) return translate_variable(instance, term);
    if (const Leaf* leaf = subject_.leaf_of(term)) {
        if (leaf->kind == Leaf::Kind::code_size)
            return size_on_chain(subject_, operands[0])
                .value_or(store_.apply(code_sizes_, operands));
        const Stage& stage = stage_at(instance, leaf->since);
        if (leaf->kind == Leaf::Kind::ghost) return stage.ghost(*leaf->ghost);
        if (leaf->kind == Leaf::Kind::sum) {
            const Wide sum = tables_.sum({{}, stage.storage}, tables_.family_of(*leaf, operands));
            return leaf->limb < sum.plus.size() ? sum.plus[leaf->limb] : zero;
        }
        const bool is_transient = leaf->kind == Leaf::Kind::transient;
        return (is_transient ? stage.transient : stage.storage)->read(hopeful_, operands[0]);
    }
    const term::Function function = store_.function(term);
    if (subject_.theory.symbols.is_real(function)) return std::nullopt;
    const auto [entry, is_new] = instance.step.functions.try_emplace(function);
    if (is_new) entry->second = store_.declare(term::FunctionInfo(store_.info(function)));
    return store_.apply(entry->second, operands);
}

const Composer::Stage& Composer::stage_at(Instance& instance, size_t since) {
    if (since == 0) return instance.step.before;
    if (const auto found = instance.stages.find(since); found != instance.stages.end()) {
        return found->second;
    }
    const Event& call = instance.run.events.at(since - 1);
    Stage stage = lift(instance, call.before);
    if (call.reach == Reach::total) {
        const symbolic::Entry write{store_.variable("slot", 8), store_.variable("word")};
        overwrites_.emplace(std::pair(&instance, since - 1), write);
        stage.storage = contents_of({{write}, stage.storage});
    }
    return instance.stages.emplace(since, std::move(stage)).first->second;
}

Composer::Stage Composer::lift(Instance& instance, const Snapshot& moment) {
    const auto lift_table = [&](const Table& table, bool is_transient) {
        Table lifted;
        for (const auto& [slot, value] : table.writes) {
            lifted.writes.push_back({instance.translate(slot), instance.translate(value)});
        }
        if (table.beneath) {
            const Stage& stage = stage_at(instance, table.beneath->since);
            lifted.beneath = is_transient ? stage.transient : stage.storage;
        }
        return contents_of(lifted);
    };
    return {lift_table(moment.storage, false), lift_table(moment.transient, true),
            instance.translate(moment.balance), [this, &instance, &moment](const Ghost& ghost) {
                return instance.translate(runs_.scene(instance.run).ghost(moment, ghost));
            }};
}

Composer::Stage Composer::join(const Step& step) {
    std::vector<std::pair<Term, Stage>> ends;
    for (Instance* instance : step.instances) {
        if (instance->run.succeeds())
            ends.emplace_back(instance->chosen, lift(*instance, instance->run.end));
    }
    // Most runs leave most things as they were, and then add nothing to the term.
    const auto pick = [this, ends, before = step.before](const auto& of_stage) {
        const Term unchanged = of_stage(before);
        Term value = unchanged;
        for (const auto& [chosen, stage] : ends) {
            if (const Term other = of_stage(stage); other != unchanged)
                value = store_.ite(chosen, other, value);
        }
        return value;
    };
    const auto joined = [&](std::shared_ptr<const Contents> Stage::* table) {
        const auto read = [this, pick, table](Term slot) {
            return pick([&](const Stage& stage) { return (stage.*table)->read(hopeful_, slot); });
        };
        const auto sum = [this, pick](const Family& family) {
            const auto limb = [&](size_t index) {
                return pick([&](const Stage& stage) {
                    Limbs limbs = tables_.sum({{}, stage.storage}, family).plus;
                    limbs.resize(2);
                    return limbs[index];
                });
            };
            return Limbs{limb(0), limb(1)};
        };
        return computed(read, sum);
    };
    const auto ghosts = remembering<const Ghost*, Term>([pick](const Ghost* ghost) {
        return pick([&](const Stage& stage) { return stage.ghost(*ghost); });
    });
    return {joined(&Stage::storage), joined(&Stage::transient),
            pick([](const Stage& stage) { return stage.balance; }),
            [ghosts](const Ghost& ghost) { return ghosts(&ghost); }};
}

Term Composer::same_choices(const term::Model& model) {
    Term all = one;
    for (const Instance& instance : instances_) {
        if (model.holds(instance.chosen)) all = store_.both(all, instance.chosen);
    }
    return all;
}

}  // namespace assay::check::contract
