// Reads a history out of a model of a composer's formula.
#include <algorithm>

#include "check/contract/composer.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

/// A key at which to put what the entries that a history reads leave of a sum.
constexpr uint64_t spare_key = 0x5ba4e;

}  // namespace

Bytes Composer::bytes_in(const term::Model& model, Instance& instance, const Data& data) {
    const auto size = static_cast<int64_t>(model.evaluate(instance.translate(data.size)).low());
    std::vector<Word> words;
    for (const Term word : words_of(anywhere_, data, size)) {
        words.push_back(model.evaluate(instance.translate(word)));
    }
    return symbolic::bytes_of(words, size);
}

std::optional<Move> Composer::move_in(const term::Model& model, const Step& step) {
    const auto found = std::ranges::find_if(
        step.instances, [&](const Instance* instance) { return model.holds(instance->chosen); });
    if (found == step.instances.end()) return std::nullopt;
    Instance& instance = **found;
    const Run& run = instance.run;
    const auto value_of = [&](Term term) { return model.evaluate(instance.translate(term)); };
    Move move{.door = run.door,
              .sender = to_address(value_of(run.sender)),
              .value = waits(run) ? value_of(run.end.balance) - value_of(run.entry.balance)
                                  : value_of(run.value),
              .calldata = bytes_in(model, instance, run.calldata),
              .origin = to_address(value_of(run.origin)),
              .timestamp = model.evaluate(step.timestamp),
              .number = model.evaluate(step.number),
              .prev_randao = value_of(run.block.prev_randao),
              .base_fee = value_of(run.block.base_fee),
              .coinbase = to_address(value_of(run.block.coinbase))};
    for (size_t i = 0; i < run.events.size(); ++i) {
        const Event& call = run.events[i];
        if (call.kind != Event::Kind::call || call.reach == Reach::known) continue;
        Answer& answer = move.answers.emplace_back(to_address(value_of(call.target)), call.reach,
                                                   bytes_in(model, instance, call.data));
        answer.succeeds = call.succeeds;
        answer.output = bytes_in(model, instance, call.output);
        for (const Step* inner : instance.during[i]) {
            if (auto nested = move_in(model, *inner)) answer.moves.push_back(*std::move(nested));
        }
        if (const auto write = overwrites_.find({&instance, i}); write != overwrites_.end()) {
            answer.writes.emplace_back(model.evaluate(write->second.key),
                                       model.evaluate(write->second.value));
        }
    }
    return move;
}

Scenario::State Composer::state_in(const term::Model& model, std::span<const Term> terms) {
    Scenario::State state{.balance = model.evaluate(assumed_->balance)};
    // Hashing the constants teaches the theory where each slot comes from.
    Translation fix(subject_.theory, hopeful_, [&](Term term, auto) -> std::optional<Term> {
        if (subject_.theory.hashes.is_hash(term)) return std::nullopt;
        return store_.constant(model.evaluate(term));
    });
    const auto is_assumed = [&](Term term, Leaf::Kind kind) {
        const Leaf* leaf = subject_.leaf_of(term);
        return leaf != nullptr && leaf->since == SIZE_MAX && leaf->kind == kind && leaf->limb == 0;
    };
    Table known;
    for (const Term term : terms) {
        if (!is_assumed(term, Leaf::Kind::storage)) continue;
        const Term general = store_.operand(term, 0);
        const Term slot = fix(general);
        const Term value = fix(assumed_->storage->read(hopeful_, general));
        if (state.storage.emplace(store_.value(slot), store_.value(value)).second) {
            known.writes.push_back({slot, value});
        }
    }
    for (const Term term : terms) {
        if (!is_assumed(term, Leaf::Kind::sum)) continue;
        std::vector<Term> arguments(std::from_range, store_.operands(term));
        for (Term& argument : arguments) argument = fix(argument);
        const Family family = tables_.family_of(*subject_.leaf_of(term), arguments);
        const Term listed = integers_.low_word(tables_.sum(known, family));
        Translation spare(subject_.theory, hopeful_, [&](Term part, auto) -> std::optional<Term> {
            if (store_.op(part) != term::Op::Variable) return std::nullopt;
            return store_.constant(spare_key);
        });
        const Word rest = model.evaluate(term) - model.evaluate(listed);
        state.storage[model.evaluate(spare(family.pattern))] |=
            (rest << family.field.from) & family.field.mask();
    }
    std::erase_if(state.storage, [](const auto& slot) { return slot.second.is_zero(); });
    return state;
}

Scenario Composer::scenario(const term::Model& model) {
    Scenario scenario{.first_balance = model.evaluate(first_balance_)};
    for (const Step* step : transactions_) scenario.moves.push_back(*move_in(model, *step));
    const std::vector<Term> terms = term::subterms(store_, conditions_);
    for (const Term term : terms) {
        if (std::ranges::contains(subject_.rigid, term))
            scenario.rigid[term] = model.evaluate(term);
        if (store_.op(term) != term::Op::Apply || store_.function(term) != code_sizes_) continue;
        const Address account = to_address(model.evaluate(store_.operand(term, 0)));
        if (model.holds(term) && !std::ranges::contains(scenario.contracts, account)) {
            scenario.contracts.push_back(account);
        }
    }
    if (assumed_) scenario.assumed = state_in(model, terms);
    return scenario;
}

}  // namespace assay::check::contract
