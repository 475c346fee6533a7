#include "symbolic/havoc.hpp"

#include <algorithm>

#include "symbolic/merge.hpp"
#include "symbolic/writes.hpp"

namespace assay::symbolic {
namespace {

using term::Op;
using term::zero;

constexpr size_t most_cells = 64;
/// Past any memory that a path can reach.
constexpr uint64_t end_of_memory = farthest_offset * 4;

bool is_blank(const Account& account) {
    return !account.code && !account.arbitrary && !account.arbitrary_transient &&
           account.storage.empty() && account.transient.empty() && !account.is_created &&
           !account.is_doomed;
}

}  // namespace

Havoc::Havoc(Domain& domain, State entry)
    : domain_(domain),
      store_(domain.store),
      entry_(std::move(entry)),
      turns_(store_.variable("turns")),
      newest_function_(store_.declare({.name = "loop"})) {
    if (!entry_.machine.frame.gas.is_ample()) throw CannotClose{};
}

Term Havoc::read(const Cell& cell) {
    switch (cell.home) {
        case Home::stack: return domain_.state.machine.frame.stack[store_.value(cell.key).low()];
        case Home::memory: return domain_.read_word(cell.key);
        case Home::storage: return domain_.get_storage({cell.account, cell.key});
        case Home::balance: return domain_.get_balance(cell.key);
    }
    std::unreachable();
}

void Havoc::write(const Cell& cell) {
    std::vector<Term>& stack = domain_.state.machine.frame.stack;
    switch (cell.home) {
        case Home::stack: stack[store_.value(cell.key).low()] = cell.now; break;
        case Home::memory: domain_.write_word(cell.key, cell.now); break;
        case Home::storage: domain_.set_storage({cell.account, cell.key}, cell.now); break;
        case Home::balance: domain_.set_balance(cell.key, cell.now); break;
    }
}

Data Havoc::any_bytes(Term size) { return generated_data(store_.declare({.name = "havoc"}), size); }

State Havoc::general() {
    domain_.state = entry_;
    Frame& frame = domain_.state.machine.frame;
    if (region_) {
        const Term size = store_.sub(region_->end, region_->start);
        frame.memory.copy(domain_, region_->start, any_bytes(size));
    }
    if (forgets_return_data_) frame.return_data = any_bytes(store_.variable("size", 32));
    for (Cell& cell : cells_) {
        if (cell.stride) cell.now = store_.add(cell.first, store_.mul(turns_, *cell.stride));
        write(cell);
    }
    frame.memory.seal();
    frame.sites.clear();
    domain_.state.machine.is_havocked = true;
    general_ = domain_.state.machine;
    return domain_.state;
}

bool Havoc::widen(const State& back) {
    const Machine& machine = back.machine;
    if (!have_same_surroundings(general_, machine)) throw CannotClose{};
    has_widened_ = false;
    domain_.state = back;
    for (Cell& cell : cells_) {
        if (!cell.stride) continue;
        if (domain_.implies(store_.eq(read(cell), store_.add(cell.now, *cell.stride)))) continue;
        cell.stride.reset();
        cell.now = store_.variable("havoc");
        has_widened_ = true;
    }
    for (size_t i = 0; i < machine.frame.height; ++i) {
        if (machine.frame.stack[i] != general_.frame.stack[i]) {
            add_cell(Home::stack, zero, store_.constant(i));
        }
    }
    if (!forgets_return_data_ && !is_same(machine.frame.return_data, general_.frame.return_data)) {
        forgets_return_data_ = has_widened_ = true;
    }
    cover_memory(machine.frame.memory);
    cover_world(*machine.world);
    return has_widened_;
}

/// The domain holds the state after a turn.
void Havoc::add_cell(Home home, Term account, Term key) {
    const auto is_it = [&](const Cell& cell) {
        return cell.home == home && cell.account == account && cell.key == key;
    };
    if (std::ranges::any_of(cells_, is_it)) return;
    if (cells_.size() == most_cells || nature_of(key) != Nature::rigid) throw CannotClose{};
    Cell cell{.home = home, .account = account, .key = key};
    State back = std::exchange(domain_.state, entry_);
    cell.first = cell.now = read(cell);
    domain_.state = std::move(back);
    const Term stride = store_.sub(read(cell), cell.first);
    if (nature_of(stride) == Nature::rigid) {
        cell.stride = stride;
    } else {
        cell.now = store_.variable("havoc");
    }
    cells_.push_back(cell);
    has_widened_ = true;
}

void Havoc::add_written(Home home, Term account, const Entries& before, const Entries& after) {
    for (const Term key : keys_written(before, after)) add_cell(home, account, key);
    // Only a cheatcode that puts back an older world can lose a key.
    for (const Entry& entry : before) {
        if (!std::ranges::contains(after, entry.key, &Entry::key)) throw CannotClose{};
    }
}

void Havoc::cover_world(const World& world) {
    const World& before = *general_.world;
    if (!have_same_unknowns(world, before) || world.nonces != before.nonces ||
        world.accounts.size() < before.accounts.size()) {
        throw CannotClose{};
    }
    add_written(Home::balance, zero, before.balances, world.balances);
    for (size_t i = 0; i < world.accounts.size(); ++i) {
        const Account& account = *world.accounts[i];
        if (i >= before.accounts.size()) {
            if (!is_blank(account)) throw CannotClose{};
            continue;
        }
        const Account& old = *before.accounts[i];
        if (!have_same_identity(old, account) || old.transient != account.transient) {
            throw CannotClose{};
        }
        add_written(Home::storage, account.address, old.storage, account.storage);
    }
}

void Havoc::cover_memory(const Buffer& memory) {
    cover_patch(memory.top);
    const Layer* sealed = general_.frame.memory.below.get();
    for (const Layer* layer = memory.below.get(); layer != sealed; layer = layer->below.get()) {
        if (const auto* copy = std::get_if<Copy>(&layer->write)) {
            cover_range(copy->start, copy->size);
        } else {
            cover_patch(std::get<Patch>(layer->write));
        }
    }
}

void Havoc::cover_patch(const Patch& patch) {
    if (patch.runs.empty()) return;
    if (patch.base != zero) {
        const int64_t start = patch.runs.front().start;
        return cover_range(Place{patch.base, start}.offset(store_),
                           store_.constant(patch.runs.back().end() - start));
    }
    for (const Run& run : patch.runs) {
        for (int64_t at = run.start - (run.start % word_size); at < run.end(); at += word_size) {
            add_cell(Home::memory, zero, store_.constant(at));
        }
    }
}

bool Havoc::holds_on_entry(Term condition) {
    State back = std::exchange(domain_.state, entry_);
    const bool holds = domain_.implies(condition);
    domain_.state = std::move(back);
    return holds;
}

/// The region is at first from the first such write to the end of what is allocated on entry.
void Havoc::cover_range(Term start, Term size) {
    const auto always = [&](Term condition) {
        return domain_.implies(store_.implies(size, condition));
    };
    const Term far = store_.constant(end_of_memory);
    Region region;
    if (region_) {
        region = *region_;
    } else {
        Reasoner anywhere(store_);
        region = {substitute(store_, start, on_entry()),
                  entry_.machine.frame.memory.word_at(anywhere, term::small(free_memory_pointer))};
        if (!holds_on_entry(store_.le(region.end, far))) region.end = far;
        if (nature_of(region.start) != Nature::rigid) region.start = term::small(start_of_heap);
    }
    if (!always(store_.le(store_.add(start, size), region.end))) region.end = far;
    const auto can_start = [&](Term first) {
        return always(store_.le(first, start)) && holds_on_entry(store_.le(first, region.end));
    };
    if (region.start != zero && !can_start(region.start)) {
        region.start = can_start(term::small(start_of_heap)) ? term::small(start_of_heap) : zero;
    }
    if (!region_ || region.start != region_->start || region.end != region_->end) {
        region_ = region;
        has_widened_ = true;
    }
}

term::Substitution Havoc::on_entry() const {
    term::Substitution values{{turns_, zero}};
    for (const Cell& cell : cells_) {
        if (!cell.stride) values.emplace(cell.now, cell.first);
    }
    return values;
}

term::Substitution Havoc::after(const State& back) {
    domain_.state = back;
    term::Substitution values{{turns_, store_.add(turns_, term::one)}};
    for (const Cell& cell : cells_) {
        if (!cell.stride) values.emplace(cell.now, read(cell));
    }
    return values;
}

Havoc::Nature Havoc::nature_of(Term term) const {
    const auto is_cell = [&](Term part) { return std::ranges::contains(cells_, part, &Cell::now); };
    return symbolic::nature_of(domain_.theory, term, turns_, newest_function_, is_cell);
}

Havoc::Nature nature_of(const Theory& theory, Term term, Term turns, term::Function newest,
                        const std::function<bool(Term)>& is_cell) {
    using Nature = Havoc::Nature;
    const term::Store& store = theory.store;
    Nature nature = Nature::rigid;
    for (const Term part : subterms(store, {&term, 1})) {
        if (part == turns) {
            nature = std::max(nature, Nature::counted);
        } else if (store.op(part) == Op::Variable && part > turns) {
            if (!is_cell(part)) return Nature::passing;
            nature = Nature::variable;
        } else if (store.op(part) == Op::Apply) {
            const term::Function function = store.function(part);
            const bool is_new = function > newest && !theory.symbols.is_real(function);
            if (is_new || theory.is_gas_reading(part)) return Nature::passing;
        }
    }
    return nature;
}

}  // namespace assay::symbolic
