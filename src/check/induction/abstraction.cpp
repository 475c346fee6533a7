#include "check/induction/abstraction.hpp"

#include <algorithm>

#include "check/ether.hpp"
#include "check/machine/symbolic_host.hpp"
#include "check/search/layout.hpp"

namespace assay::check {
namespace {

using symbolic::Account;
using symbolic::Reasoner;
using symbolic::State;
using term::Op;
using term::zero;

constexpr auto arbitrary = symbolic::Symbols::Nature::arbitrary;
/// More than any few balances add up to.
constexpr Word beyond_all_ether = Word{1} << 136;

std::string setting_name(size_t index) { return "setting#" + std::to_string(index); }

/// Handlers often leave such a prank, by reverting before their `stopPrank`.
bool is_plain(const Prank& prank) {
    return prank.lasts && prank.depth == 1 && prank.account.is_constant() && !prank.origin &&
           !prank.delegates;
}

}  // namespace

Abstraction::Abstraction(Runner& runner, State start)
    : runner_(runner), theory_(runner.theory), store_(theory_.store), start_(std::move(start)) {
    const project::Project& project = *runner.start->project;
    for (const auto& account : start_.machine.world->accounts) {
        const project::Contract* contract =
            account->code ? project.find_by_runtime_code(account->code->bytes()) : nullptr;
        const std::string name = "state#" + std::to_string(storages_.size());
        storages_.push_back({.at_start = account,
                             .layout = contract != nullptr ? &contract->storage : nullptr,
                             .values = theory_.symbols.function({.name = name}, arbitrary)});
    }
    const auto settings = settings_in(start_.machine);
    for (size_t i = 0; i < setting_count; ++i) {
        settings_[i] = *settings[i];
        if (i >= clock_count) continue;
        const bool is_small = store_.facts(settings_[i]).max.fits_uint64();
        settings_[i] =
            theory_.symbols.variable(setting_name(i), is_small ? Word{UINT64_MAX} : Word::max());
    }
    declare_balances(all_ether - 1);
    widen_balances(Moment(*this, start_).path(), *start_.machine.world);
}

void Abstraction::declare_balances(const Word& greatest) {
    balances_ = theory_.symbols.function({.name = "balance", .max = greatest}, arbitrary);
}

State Abstraction::state() {
    State state = start_;
    rename_next_inputs(state);
    symbolic::World world{.nonces = start_.machine.world->nonces};
    world.arbitrary_balances = std::make_shared<symbolic::ArbitraryStorage>(
        symbolic::ArbitraryStorage{.values = balances_});
    for (const Storage& storage : storages_) {
        const auto slots = std::make_shared<symbolic::ArbitraryStorage>();
        slots->values = storage.values;
        slots->read = [this, &storage](Reasoner& path, Term slot) {
            return read(storage, path, slot);
        };
        world.accounts.push_back(
            std::make_shared<Account>(Account{.address = storage.at_start->address,
                                              .code = storage.at_start->code,
                                              .arbitrary = slots}));
    }
    state.machine.world = std::make_shared<const symbolic::World>(std::move(world));
    const auto settings = settings_in(state.machine);
    for (size_t i = 0; i < setting_count; ++i) *settings[i] = settings_[i];
    CheatState cheats = cheats_of(state);
    for (const Term account : prankers_) {
        // If it is the account itself, that is as good as no prank.
        const std::string name = "prank#" + std::to_string(theory_.next_frame_serial());
        const Term sender = theory_.symbols.variable(name, (Word{1} << symbolic::address_bits) - 1);
        cheats.pranks.push_back({.depth = 1,
                                 .account = account,
                                 .sender = sender,
                                 .lasts = true,
                                 .is_left_over = true,
                                 .is_waiting = may_leave_unused_prank_,
                                 .is_only_possible = true});
    }
    set_cheats_of(state, std::move(cheats));
    return state;
}

Term Abstraction::read_at_start(const Storage& storage, Reasoner& path, Term slot) {
    const Account& account = *storage.at_start;
    Term value = account.arbitrary ? store_.apply(account.arbitrary->values, {&slot, 1}) : zero;
    for (const symbolic::Entry& entry : account.storage) {
        const Term is_it = path.recall(theory_.hashes.same_slot(path, slot, entry.key));
        value = store_.ite(is_it, entry.value, value);
    }
    return value;
}

/// Both kinds of answer are the slot's true value, so it does no harm that one slot may get each
/// under two different terms.
Term Abstraction::read(const Storage& storage, Reasoner& path, Term slot) {
    Word open;
    for (const auto& [pattern, bits] : storage.written) {
        if ((bits & ~open).is_zero()) continue;
        if (theory_.hashes.same_slot(path, slot, pattern) != zero) open |= bits;
    }
    if (open.is_zero()) return read_at_start(storage, path, slot);
    Term value = store_.apply(storage.values, {&slot, 1});
    if (open != Word::max()) {
        const Term kept =
            store_.bit_and(read_at_start(storage, path, slot), store_.constant(~open));
        value = store_.bit_or(store_.bit_and(value, store_.constant(open)), kept);
    }
    if (storage.layout == nullptr || !storage.has_short_arrays) return value;
    const Term is_length = is_array_length(theory_, *storage.layout, slot);
    return store_.ite(is_length, store_.slice(value, 0, 64), value);
}

std::optional<std::string> Abstraction::escape_in(const State& after) const {
    const symbolic::World& world = *after.machine.world;
    if (world.nonces != start_.machine.world->nonces) return "creates or destroys an account";
    if (!world.arbitrary_balances) return "goes back to a snapshot of the start";
    for (size_t i = 0; i < world.accounts.size(); ++i) {
        const Account& account = *world.accounts[i];
        const bool is_new = i >= storages_.size();
        if (!is_new && !account.arbitrary) return "wipes an account's storage";
        if (account.code != (is_new ? nullptr : storages_[i].at_start->code)) return "changes code";
        if (is_new && !account.storage.empty()) return "writes to an account that has no code";
    }
    CheatState cheats = cheats_of(after);
    if (cheats_of(start_).pranks.empty()) std::erase_if(cheats.pranks, is_plain);
    if (cheats != cheats_of(start_)) return "leaves a cheatcode in force";
    const auto inputs = inputs_of(after);
    for (const auto& input : std::span(inputs).subspan(inputs_of(start_).size())) {
        if (std::holds_alternative<GrantedStorage>(*input)) return "makes storage arbitrary";
    }
    return std::nullopt;
}

bool Abstraction::widen(const State& after) {
    Moment moment(*this, after);
    bool grew = widen_balances(moment.path(), *after.machine.world);
    grew |= widen_settings(moment.path(), after.machine);
    grew |= widen_pranks(after);
    for (Storage& storage : storages_) {
        for (const symbolic::Entry& write : moment.writes(storage)) {
            grew |= widen_storage(storage, moment.path(), write);
        }
    }
    return grew;
}

void Abstraction::assume_short_arrays(State& after) {
    for (size_t i = 0; i < storages_.size(); ++i) {
        const Storage& storage = storages_[i];
        if (storage.layout == nullptr || !storage.has_short_arrays) continue;
        for (const auto& [slot, value] : after.machine.world->accounts[i]->storage) {
            const Term is_short = store_.le(value, store_.constant(UINT64_MAX));
            const Term is_length = is_array_length(theory_, *storage.layout, slot);
            after.path.add(store_, store_.implies(is_length, is_short));
        }
    }
    // It may no longer be feasible, which is for the solver to find.
    if (after.path.standing == symbolic::Path::Standing::unchecked) {
        after.path.standing = symbolic::Path::Standing::undecided;
    }
}

bool Abstraction::widen_storage(Storage& storage, Reasoner& path, const symbolic::Entry& write) {
    const Term old = read(storage, path, write.key);
    if (old == write.value) return false;
    if (storage.layout != nullptr && storage.has_short_arrays) {
        // One push past the longest length is among the things that every proof assumes away.
        const Term is_short = store_.le(write.value, store_.constant(Word{1} << 64));
        const Term is_length = is_array_length(theory_, *storage.layout, write.key);
        storage.has_short_arrays = path.implies(store_.implies(is_length, is_short));
        if (!storage.has_short_arrays) return true;
    }
    Word changed = Word::max();
    Word padding = Word::max();
    for (const Field& field : fields_of(theory_, storage.layout, write.key)) {
        if (field.in(store_, old) == field.in(store_, write.value)) changed &= ~field.mask();
        padding &= ~field.mask();
    }
    const Term outside = store_.constant(padding);
    if (store_.bit_and(old, outside) == store_.bit_and(write.value, outside)) changed &= ~padding;

    Word& open = storage.written[pattern_of(theory_, path, storage.layout, write.key)];
    const bool grows = !(changed & ~open).is_zero();
    open |= changed;
    return grows;
}

/// Only a cheatcode can make an account richer than the whole world, but tests often do.
bool Abstraction::widen_balances(Reasoner& path, const symbolic::World& world) {
    if (store_.info(balances_).max == Word::max()) return false;
    const auto is_rich = [&](const symbolic::Entry& entry) {
        return store_.facts(entry.value).min >= all_ether ||
               !path.implies(store_.lt(entry.value, store_.constant(beyond_all_ether)));
    };
    if (std::ranges::none_of(world.balances, is_rich)) return false;
    declare_balances(Word::max());
    return true;
}

bool Abstraction::widen_pranks(const State& after) {
    if (!cheats_of(start_).pranks.empty()) return false;
    bool grew = false;
    for (const Prank& prank : cheats_of(after).pranks) {
        if (prank.is_waiting) grew |= !std::exchange(may_leave_unused_prank_, true);
        if (std::ranges::contains(prankers_, prank.account)) continue;
        prankers_.push_back(prank.account);
        grew = true;
    }
    return grew;
}

bool Abstraction::widen_settings(Reasoner& path, symbolic::Machine after) {
    bool grew = false;
    const auto settings = settings_in(after);
    for (size_t i = 0; i < setting_count; ++i) {
        const Term any = theory_.symbols.variable(setting_name(i), Word::max());
        if (settings_[i] == any || settings_[i] == *settings[i]) continue;
        const Term is_small = store_.le(*settings[i], store_.constant(UINT64_MAX));
        if (i < clock_count && path.implies(is_small)) continue;
        settings_[i] = any;
        grew = true;
    }
    return grew;
}

const Abstraction::Storage* Abstraction::storage_read_by(Term term) const {
    if (store_.op(term) != Op::Apply) return nullptr;
    const auto found = std::ranges::find(storages_, store_.function(term), &Storage::values);
    return found == storages_.end() ? nullptr : &*found;
}

bool Abstraction::is_balance(Term term) const {
    return store_.op(term) == Op::Apply && store_.function(term) == balances_;
}

bool Abstraction::is_setting(Term term) const {
    return std::ranges::contains(settings_, term) &&
           term::Store::index(term) >= runner_.first_own_term;
}

bool Abstraction::is_about_state(Term leaf) const {
    if (store_.op(leaf) == Op::Variable) {
        return is_setting(leaf) || term::Store::index(leaf) < runner_.first_own_term;
    }
    return storage_read_by(leaf) != nullptr || is_balance(leaf) ||
           theory_.symbols.is_real(store_.function(leaf));
}

Moment::Moment(Abstraction& abstraction, const State& state)
    : abstraction_(abstraction),
      accounts_(abstraction.theory_, abstraction.runner_.settings()),
      translation_(abstraction.theory_, accounts_, std::bind_front(&Moment::translate, this)) {
    accounts_.state = state;
    const auto settings = settings_in(accounts_.state.machine);
    for (size_t i = 0; i < settings.size(); ++i) {
        const Term setting = abstraction.settings_[i];
        if (!setting.is_constant() && abstraction.is_setting(setting))
            define(setting, *settings[i]);
    }
}

Term Moment::read(const Abstraction::Storage& storage, Term slot) {
    return accounts_.get_storage({storage.at_start->address, slot});
}

const symbolic::Entries& Moment::writes(const Abstraction::Storage& storage) const {
    // A snapshot that was restored may be older than the account.
    static const symbolic::Entries none;
    const auto* account = accounts_.find(storage.at_start->address);
    return account != nullptr ? account->storage : none;
}

std::optional<Term> Moment::translate(Term term, std::span<const Term> operands) {
    if (const auto* storage = abstraction_.storage_read_by(term))
        return read(*storage, operands[0]);
    if (abstraction_.is_balance(term)) return accounts_.get_balance(operands[0]);
    return std::nullopt;
}

}  // namespace assay::check
