// Some slots are kept if, from any state in which they hold their present values, every function
// leaves them so, at each call that it makes and when it succeeds. Then so does any nest of calls.
// A slot that fails this is dropped, and the rest are tried again. One side is enough to try, since
// a callee that re-enters finds the two alike.
#include "check/equiv/framing.hpp"

#include "check/equiv/differences.hpp"
#include "check/equiv/induction.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::equiv {
namespace {

using symbolic::Domain;
using symbolic::Entries;

constexpr unsigned first_slots = 8;

/// The values of storage, and of transient storage.
using Values = std::array<Entries, 2>;

Term read(Stepper& stepper, Pair& pair, size_t which, Term key) {
    return stepper.on(pair, 0, [&](Domain& domain) {
        return read_slot(domain, stepper.inputs.self, which == 1, key);
    });
}

class Framer {
public:
    Framer(Inputs& inputs, Pair& pair, const solve::Limits& limits)
        : inputs_(inputs),
          limits_(limits),
          stepper_(inputs, Callees::any, limits),
          path_(pair.path) {
        // A slot that one side has read, the other may read only after the call.
        std::array<std::set<Term>, 2> keys;
        for (unsigned slot = 0; slot < first_slots; ++slot) keys[0].insert(term::small(slot));
        for (const Runner& runner : pair.sides) {
            const symbolic::Account& account = account_of(runner.machine);
            keys[0].insert_range(account.warm_slots);
            for (const symbolic::Entry& entry : account.transient) keys[1].insert(entry.key);
        }
        for (const size_t which : both_sides) {
            for (const Term key : keys[which])
                values_[which].push_back({key, read(stepper_, pair, which, key)});
        }
    }

    Kept run() && {
        while (!values_[0].empty() || !values_[1].empty()) {
            has_dropped_ = false;
            const bool is_shown = try_every_door();
            if (!has_dropped_) return is_shown ? kept() : Kept{};
        }
        return {};
    }

private:
    [[nodiscard]] Kept kept() const {
        Kept keys;
        for (const symbolic::Entry& entry : values_[0]) keys.storage.push_back(entry.key);
        for (const symbolic::Entry& entry : values_[1]) keys.transient.push_back(entry.key);
        return keys;
    }

    void drop_changed(Pair& pair) {
        for (const size_t which : both_sides) {
            has_dropped_ |= 0 != std::erase_if(values_[which], [&](const symbolic::Entry& entry) {
                                const Term differs = inputs_.store.ne(
                                    read(stepper_, pair, which, entry.key), entry.value);
                                return !is_ruled_out(inputs_, pair.path, differs, limits_);
                            });
        }
    }

    std::vector<Pair> starts() {
        symbolic::Theory& theory = inputs_.theory;
        const std::string name = inputs_.fresh_name();
        symbolic::World world = *inputs_.machine.world;
        symbolic::Account account{.address = inputs_.self};
        inputs_.forget_storage(account, name);
        forget_transient(theory, account, name);
        account.storage = values_[0];
        account.transient = values_[1];
        world.accounts = {std::make_shared<const symbolic::Account>(std::move(account))};
        forget_balances(theory, world, name);
        forget_nonces(theory, world, name);
        forget_code(theory, world, name);

        std::vector<Pair> pairs = pairs_at(inputs_, {.kind = Door::Kind::fallback}, name);
        for (const project::Selector selector : inputs_.match.selectors) {
            pairs.append_range(pairs_at(inputs_, {.selector = selector}, name));
        }
        const Term sender = inputs_.store.variable("sender", symbolic::address_bits);
        const Term value = inputs_.store.variable("value", 128);
        for (Pair& pair : pairs) {
            for (const Term condition : path_.conditions) pair.path.add(inputs_.store, condition);
            for (Runner& runner : pair.sides) {
                Machine& machine = runner.machine;
                machine.world = machine.frame.checkpoint =
                    std::make_shared<const symbolic::World>(world);
                machine.frame.message.caller = sender;
                machine.frame.message.value = value;
                machine.frame.serial = theory.next_frame_serial();
            }
        }
        return pairs;
    }

    bool try_every_door() {
        const auto accept = [&](Stepper& /*stepper*/, Pair& pair) {
            if (pair.stop) return is_ruled_out(inputs_, pair.path, term::one, limits_);
            if (!pair.sides[0].has_failed()) drop_changed(pair);
            return true;
        };
        const auto at_call = [&](Pair& pair) {
            drop_changed(pair);
            return kept();
        };
        return prove_by_induction(inputs_, limits_, starts(), {}, accept, at_call);
    }

    Inputs& inputs_;
    const solve::Limits& limits_;
    Stepper stepper_;
    Path path_;
    Values values_;
    bool has_dropped_ = false;
};

}  // namespace

Kept find_kept(Inputs& inputs, Pair& pair, const solve::Limits& limits) {
    return Framer(inputs, pair, limits).run();
}

}  // namespace assay::check::equiv
