#include "check/equiv/cycle.hpp"

#include "check/equiv/differences.hpp"
#include "symbolic/merge.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::equiv {
namespace {

using symbolic::Domain;
using term::zero;

constexpr size_t most_cells = 96;

}  // namespace

Cycle::Cycle(Stepper& stepper, Pair entry, std::vector<size_t> movers)
    : stepper_(stepper),
      store_(stepper.store),
      entry_(std::move(entry)),
      movers_(std::move(movers)),
      name_(stepper.inputs.fresh_name()),
      turns_(store_.variable("turns", 64)),
      newest_function_(store_.declare({.name = "loop"})) {
    if (!is_lock_step()) {
        // After a revert on the other side, only how this one reverts can matter.
        entry_.has_parted |= entry_.sides[1 - movers_[0]].has_failed();
        return;
    }
    const Differences logs = differences_in_logs(stepper_, entry_);
    if (!are_ruled_out(stepper_.inputs, entry_.path, logs, stepper_.limits())) return;
    for (Runner& runner : entry_.sides) edit_record(runner.machine).logs.clear();
}

Term Cycle::read(Pair& pair, const Cell& cell) {
    return stepper_.on(pair, cell.side, [&](Domain& domain) {
        if (cell.home == Home::memory) return domain.read_word(cell.key);
        if (cell.home == Home::storage) return domain.get_storage({stepper_.inputs.self, cell.key});
        return domain.state.machine.frame.stack[store_.value(cell.key).low()];
    });
}

bool Cycle::implies(Pair& pair, Term condition) {
    return stepper_.on(pair, 0, [&](Domain& domain) { return domain.implies(condition); });
}

void Cycle::forget_world(Pair& pair, size_t side) {
    Inputs& inputs = stepper_.inputs;
    stepper_.on(pair, side, [&](Domain& domain) {
        if (forgets_storage_) inputs.forget_storage(domain.edit(inputs.self), name_);
        if (forgets_transient_) forget_transient(inputs.theory, domain.edit(inputs.self), name_);
        if (!forgets_accounts_) return;
        symbolic::World& world = domain.edit_world();
        forget_balances(inputs.theory, world, name_);
        forget_nonces(inputs.theory, world, name_);
        forget_code(inputs.theory, world, name_);
    });
}

Pair Cycle::general() {
    Pair pair = entry_;
    for (const size_t side : movers_) {
        forget_world(pair, side);
        forget_memory(pair, side);
    }
    for (Cell& cell : cells_) {
        const Cell& leader = cells_[cell.leader];
        cell.now = cell.stride ? store_.add(cell.first, store_.mul(turns_, *cell.stride))
                               : store_.add(leader.now, store_.sub(cell.first, leader.first));
        stepper_.on(pair, cell.side, [&](Domain& domain) {
            if (cell.home == Home::memory) return domain.write_word(cell.key, cell.now);
            if (cell.home == Home::storage) {
                return domain.set_storage({stepper_.inputs.self, cell.key}, cell.now);
            }
            domain.state.machine.frame.stack[store_.value(cell.key).low()] = cell.now;
        });
    }
    for (const size_t side : movers_) {
        Runner& runner = pair.sides[side];
        runner.machine.frame.memory.seal();
        runner.has_skipped_turns = true;
        runner.trail = nullptr;
        runner.passes = 0;
        resume(runner);
    }
    general_ = pair;
    return pair;
}

void Cycle::assume(Pair& general, Term condition) {
    general.path.add(store_, condition);
    general_.path = general.path;
}

std::span<const Term> Cycle::conditions_since(const Pair& later) const {
    return std::span(later.path.conditions).subspan(general_.path.conditions.size());
}

bool Cycle::has_cell(size_t side, Home home, Term key) const {
    return std::ranges::any_of(cells_, [&](const Cell& cell) {
        return cell.side == side && cell.home == home && cell.key == key;
    });
}

void Cycle::add_cell(Pair& back, size_t side, Home home, Term key) {
    if (has_cell(side, home, key)) return;
    if (cells_.size() == most_cells) throw CannotClose{};
    Cell cell{.side = side, .home = home, .key = key, .leader = cells_.size()};
    cell.first = cell.now = read(entry_, cell);
    const Term step = store_.sub(read(back, cell), cell.first);
    const auto stride =
        stepper_.on(back, side, [&](Domain& domain) { return domain.only_value(step); });
    if (stride) cell.stride = store_.constant(*stride);
    cells_.push_back(cell);
    has_widened_ = true;
}

bool Cycle::drop_strides(std::span<Pair> backs) {
    for (Cell& cell : cells_) {
        for (Pair& back : backs) {
            if (!cell.stride) break;
            const Term expected = store_.add(cell.now, *cell.stride);
            if (implies(back, store_.eq(read(back, cell), expected))) continue;
            cell.stride.reset();
            has_widened_ = true;
        }
    }
    return has_widened_;
}

bool Cycle::widen_registers(std::span<Pair> backs) {
    for (Pair& back : backs) {
        for (const size_t side : movers_) {
            const symbolic::Frame& before = general_.sides[side].machine.frame;
            const symbolic::Frame& after = back.sides[side].machine.frame;
            if (after.height != before.height || after.next_pc != before.next_pc)
                throw CannotClose{};
            for (size_t i = 0; i < before.height; ++i) {
                if (after.stack[i] == before.stack[i]) continue;
                add_cell(back, side, Home::stack, store_.constant(i));
            }
            cover_scratch_words(back, side);
        }
    }
    return drop_strides(backs);
}

/// Where a turn writes depends on the registers, so those are settled first.
bool Cycle::widen(std::span<Pair> backs) {
    if (!first_backs_) first_backs_.emplace(std::from_range, backs);
    has_widened_ = false;
    if (!widen_registers(backs)) {
        for (Pair& back : backs) {
            for (const size_t side : movers_) {
                cover_world(back, side);
                for (const Range& write : writes_of(back, side))
                    cover_write(backs, back, side, write);
            }
        }
        if (has_widened_) drop_strides(backs);
    }
    for (Pair& back : backs) {
        for (const size_t side : movers_) {
            if (!has_widened_) drop_broken_fills(back, side);
        }
    }
    if (has_widened_) regroup();
    return has_widened_;
}

void Cycle::regroup() {
    std::optional<size_t> leader;
    for (size_t i = 0; i < cells_.size(); ++i) {
        if (cells_[i].stride) continue;
        cells_[i].leader = leader.value_or(i);
        if (!leader) cells_[i].now = store_.variable("group");
        leader = cells_[i].leader;
    }
    split(*first_backs_, &Cell::first);
}

bool Cycle::split_groups(std::span<Pair> backs) { return split(backs, &Cell::now); }

/// Those that leave a group stay together if they can.
bool Cycle::split(std::span<Pair> backs, Term Cell::* before) {
    const std::vector<Cell> old = cells_;
    const auto move_alike = [&](const Cell& a, const Cell& b) {
        return std::ranges::all_of(backs, [&](Pair& back) {
            const Term gap = store_.sub(a.*before, b.*before);
            return implies(back, store_.eq(read(back, a), store_.add(read(back, b), gap)));
        });
    };
    bool has_split = false;
    for (size_t i = 0; i < cells_.size(); ++i) {
        if (old[i].stride || old[i].leader == i) continue;
        size_t leader = 0;
        const auto can_lead = [&](size_t other) {
            return !old[other].stride && old[other].leader == old[i].leader &&
                   cells_[other].leader == other && move_alike(old[i], old[other]);
        };
        while (leader < i && !can_lead(leader)) ++leader;
        cells_[i].leader = leader;
        if (leader == i) cells_[i].now = store_.variable("group");
        has_split |= leader != old[i].leader;
    }
    return has_split;
}

void Cycle::cover_world(Pair& back, size_t side) {
    const Machine& earlier = general_.sides[side].machine;
    const Machine& later = back.sides[side].machine;
    const symbolic::Account before = account_of(earlier);
    const symbolic::Account after = account_of(later);
    const auto need = [&](bool& flag, bool is_needed) {
        if (flag || !is_needed) return;
        // What is forgotten is the same on both sides, or else must not matter.
        if (is_lock_step() == entry_.has_parted) throw CannotClose{};
        flag = has_widened_ = true;
    };
    need(forgets_transient_, before.transient != after.transient ||
                                 before.arbitrary_transient != after.arbitrary_transient);
    need(forgets_accounts_, earlier.world->balances != later.world->balances ||
                                earlier.world->nonces != later.world->nonces ||
                                earlier.world->unknown_code != later.world->unknown_code);
    need(forgets_storage_, before.arbitrary != after.arbitrary);
    if (!heaps_[side].forgets_return_data &&
        !symbolic::is_same(earlier.frame.return_data, later.frame.return_data)) {
        heaps_[side].forgets_return_data = has_widened_ = true;
    }

    std::vector<Term> keys = symbolic::keys_written(before.storage, after.storage);
    for (const Term key : keys) need(forgets_storage_, nature_of(key) != Nature::rigid);
    if (forgets_storage_) keys.append_range(after.warm_slots);
    for (const Term key : keys) {
        if (nature_of(key) != Nature::rigid) continue;
        for (const size_t mover : movers_) add_cell(back, mover, Home::storage, key);
    }
}

std::vector<Term> Cycle::slots_with_cells() const {
    std::vector<Term> keys;
    for (const Cell& cell : cells_) {
        if (cell.home == Home::storage && cell.side == movers_[0]) keys.push_back(cell.key);
    }
    return keys;
}

/// Balances, nonces and code agree wherever the calls have.
void Cycle::check_agreement(std::span<Pair> backs) {
    const auto require = [&](Pair& pair, const Differences& differences) {
        if (!are_ruled_out(stepper_.inputs, pair.path, differences, stepper_.limits())) {
            throw CannotClose{};
        }
    };
    const auto check_shared = [&](Pair& pair) {
        check_mirrors(pair);
        if (!is_lock_step()) return;
        if (forgets_storage_)
            require(pair, differences_in_storage(stepper_, pair, slots_with_cells()));
        if (forgets_transient_) require(pair, differences_in_transient(stepper_, pair));
    };
    check_shared(entry_);
    for (Pair& back : backs) {
        if (back.has_parted != entry_.has_parted) require(back, {term::one});
        check_shared(back);
        stepper_.inputs.reentry.may_differ_if_static |=
            back.sides[0].has_written != back.sides[1].has_written;
        if (entry_.has_parted) continue;
        const auto logs_of = [](const Pair& pair, size_t side) -> const std::vector<Logged>& {
            return record_of(pair.sides[side].machine).logs;
        };
        const auto has_logged = [&](size_t side) {
            return logs_of(back, side) != logs_of(entry_, side);
        };
        if (back.calls == entry_.calls && std::ranges::none_of(movers_, has_logged)) continue;
        if (!is_lock_step() || !logs_of(entry_, 0).empty() || !logs_of(entry_, 1).empty()) {
            throw CannotClose{};
        }
        require(back, differences_in_logs(stepper_, back));
    }
}

term::Substitution Cycle::on_entry() const {
    term::Substitution values{{turns_, zero}};
    for (size_t i = 0; i < cells_.size(); ++i) {
        if (!cells_[i].stride && cells_[i].leader == i)
            values.emplace(cells_[i].now, cells_[i].first);
    }
    return values;
}

term::Substitution Cycle::after(Pair& back) {
    term::Substitution values{{turns_, store_.add(turns_, term::one)}};
    for (size_t i = 0; i < cells_.size(); ++i) {
        if (cells_[i].stride || cells_[i].leader != i) continue;
        values.emplace(cells_[i].now, read(back, cells_[i]));
    }
    return values;
}

bool Cycle::reads_by_count(Term term) const {
    return std::ranges::any_of(subterms(store_, {&term, 1}), [&](Term part) {
        return store_.op(part) == term::Op::Apply && nature_of(part) == Nature::counted;
    });
}

Cycle::Nature Cycle::nature_of(Term term) const {
    const auto is_variable = [&](Term part) {
        return std::ranges::contains(cells_, part, &Cell::now);
    };
    return symbolic::nature_of(stepper_.inputs.theory, term, turns_, newest_function_, is_variable);
}

}  // namespace assay::check::equiv
