#include "symbolic/merge.hpp"

#include <algorithm>

namespace assay::symbolic {
namespace {

bool is_same(const BlockEnvironment& a, const BlockEnvironment& b) {
    const auto words = [](const BlockEnvironment& block) {
        return std::array{block.chain_id,   block.coinbase,    block.number,   block.timestamp,
                          block.difficulty, block.prev_randao, block.base_fee, block.blob_base_fee};
    };
    return words(a) == words(b) && a.gas_limit.is_same_as(b.gas_limit);
}

bool have_same_keys(const Entries& a, const Entries& b) {
    return std::ranges::equal(a, b, {}, &Entry::key, &Entry::key);
}

bool are_alike(const Account& a, const Account& b) {
    const bool same_original =
        a.original == b.original || (a.original && b.original && *a.original == *b.original);
    return have_same_identity(a, b) && same_original && a.warm_slots == b.warm_slots &&
           have_same_keys(a.storage, b.storage) && have_same_keys(a.transient, b.transient);
}

bool are_alike(const World& a, const World& b) {
    const auto alike = [](const auto& x, const auto& y) { return x == y || are_alike(*x, *y); };
    return have_same_unknowns(a, b) && a.nonces == b.nonces && a.warm_accounts == b.warm_accounts &&
           have_same_keys(a.balances, b.balances) &&
           std::ranges::equal(a.accounts, b.accounts, alike);
}

bool are_alike(const Buffer& a, const Buffer& b) {
    const auto alike = [](const Run& x, const Run& y) {
        return x.start == y.start && x.first == y.first && x.size == y.size &&
               (x.word == y.word || x.start != free_memory_pointer);
    };
    return a.below == b.below && a.top.base == b.top.base &&
           std::ranges::equal(a.top.runs, b.top.runs, alike);
}

bool are_alike(const Frame& a, const Frame& b) {
    return a.gas.is_same_as(b.gas) && a.extent == b.extent &&
           symbolic::is_same(a.return_data, b.return_data) && are_alike(a.memory, b.memory);
}

bool are_alike(const term::Store& store, const Machine& a, const Machine& b) {
    return is_same_place(store, a.frame, b.frame) && have_same_surroundings(a, b) &&
           are_alike(a.frame, b.frame) && are_alike(*a.world, *b.world);
}

/// Turns the first of two machines into one that is the first where `guard` holds.
struct Merger {
    term::Store& store;
    Term guard;

    void merge(Term& a, Term b) const { a = store.ite(guard, a, b); }

    void merge(Entries& a, const Entries& b) const {
        for (size_t i = 0; i < a.size(); ++i) merge(a[i].value, b[i].value);
    }

    void merge(World& a, const World& b) const {
        merge(a.balances, b.balances);
        for (size_t i = 0; i < a.accounts.size(); ++i) {
            if (a.accounts[i] == b.accounts[i]) continue;
            Account account = *a.accounts[i];
            merge(account.storage, b.accounts[i]->storage);
            merge(account.transient, b.accounts[i]->transient);
            a.accounts[i] = std::make_shared<const Account>(std::move(account));
        }
    }

    void merge(Frame& a, const Frame& b) const {
        for (size_t i = 0; i < a.height; ++i) merge(a.stack[i], b.stack[i]);
        Runs& runs = a.memory.top.runs;
        for (size_t i = 0; i < runs.size(); ++i) merge(runs[i].word, b.memory.top.runs[i].word);
        a.gas_readings = std::max(a.gas_readings, b.gas_readings);
        // The lesser count, so that neither path is cut off sooner than it would have been.
        for (Site& site : a.sites) {
            const auto theirs = std::ranges::find(b.sites, site.id, &Site::id);
            site.forks = theirs == b.sites.end() ? 0 : std::min(site.forks, theirs->forks);
        }
    }
};

/// The conditions of `path` that `other` lacks, as one.
Term particular_to(term::Store& store, const Path& path, const Path& other) {
    Term all = term::one;
    for (const Term condition : path.conditions) {
        if (!std::ranges::contains(other.conditions, condition)) all = store.both(all, condition);
    }
    return all;
}

}  // namespace

bool is_same(const Data& a, const Data& b) {
    return a.size == b.size && a.offset == b.offset &&
           (a.size == term::zero || a.layers == b.layers);
}

bool is_same_place(const term::Store& store, const Frame& a, const Frame& b) {
    if (a.serial != b.serial || a.next_pc != b.next_pc || a.height != b.height) return false;
    const auto is_return = [&](Term item) { return a.code->may_be_return_address(store, item); };
    for (size_t i = 0; i < a.height; ++i) {
        if (a.stack[i] != b.stack[i] && is_return(a.stack[i]) && is_return(b.stack[i])) {
            return false;
        }
    }
    return true;
}

bool have_same_landings(const term::Store& store, const Code& code, std::span<const Term> a,
                        std::span<const Term> b) {
    const auto is_landing = [&](Term word) {
        const auto pc = small_constant(store, word);
        return pc && code.is_landing(*pc);
    };
    return std::ranges::equal(
        a, b, [&](Term x, Term y) { return x == y || !is_landing(x) || !is_landing(y); });
}

bool have_same_surroundings(const Machine& a, const Machine& b) {
    return a.waiting == b.waiting && a.attachment == b.attachment &&
           a.transaction.origin == b.transaction.origin &&
           a.transaction.gas_price == b.transaction.gas_price && is_same(a.block, b.block);
}

bool have_same_unknowns(const World& a, const World& b) {
    return a.arbitrary_balances == b.arbitrary_balances &&
           a.arbitrary_nonces == b.arbitrary_nonces && a.unknown_code == b.unknown_code &&
           a.has_lost_prices == b.has_lost_prices;
}

bool have_same_identity(const Account& a, const Account& b) {
    return a.address == b.address && a.code == b.code && a.arbitrary == b.arbitrary &&
           a.arbitrary_transient == b.arbitrary_transient && a.is_created == b.is_created &&
           a.is_doomed == b.is_doomed;
}

std::optional<State> merge(term::Store& store, const State& a, const State& b) {
    if (!are_alike(store, a.machine, b.machine)) return std::nullopt;
    const Merger merger{store, particular_to(store, a.path, b.path)};
    State merged = a;
    merger.merge(merged.machine.frame, b.machine.frame);
    if (a.machine.world != b.machine.world) {
        World world = *a.machine.world;
        merger.merge(world, *b.machine.world);
        merged.machine.world = std::make_shared<const World>(std::move(world));
    }
    Path& path = merged.path;
    std::erase_if(path.conditions,
                  [&](Term term) { return !std::ranges::contains(b.path.conditions, term); });
    std::erase_if(path.consequences,
                  [&](Term term) { return !std::ranges::contains(b.path.consequences, term); });
    std::erase_if(path.assumptions, [&](const Path::Assumption& assumption) {
        return !std::ranges::contains(b.path.assumptions, assumption);
    });
    path.add(store, store.either(merger.guard, particular_to(store, b.path, a.path)));
    return merged;
}

}  // namespace assay::symbolic
