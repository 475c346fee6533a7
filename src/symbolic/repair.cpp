// Applications of real functions are fixed one at a time, innermost first: each is pinned to real
// arguments and its real result, and the solver fits the other inputs around it.
#include "symbolic/repair.hpp"

#include <algorithm>

#include "crypto/secp256k1.hpp"
#include "symbolic/path.hpp"
#include "term/walk.hpp"

namespace assay::symbolic {
namespace {

using solve::Status;

/// Each fresh start knows more real values than the one before.
constexpr unsigned most_starts = 8;
constexpr uint64_t values_to_mine = 1U << 12U;
constexpr std::chrono::milliseconds mining_budget{500};
constexpr uint64_t first_spare_key = 0xa55a1;
/// No point of the curve has this x, so a signature with it as r has no signer.
constexpr uint64_t r_off_the_curve = 5;
/// Its y is even.
constexpr Word generator_x = 0x79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798_w;

class Repair {
public:
    Repair(Theory& theory, std::span<const Term> conditions, const solve::Limits& limits)
        : theory_(theory), store_(theory.store), conditions_(conditions), limits_(limits) {
        for (const Term term : term::subterms(store_, conditions)) {
            if (store_.op(term) == term::Op::Apply &&
                theory.symbols.is_real(store_.function(term))) {
                applications_.push_back(term);
            }
        }
    }

    solve::Answer run(solve::Witness model) {
        for (unsigned start = 0; start < most_starts; ++start) {
            model_ = std::move(model);
            pinned_.assign(conditions_.begin(), conditions_.end());
            if (fix_all()) return {.status = Status::Sat, .model = model_};
            if (start == 0 && mine()) return {.status = Status::Sat, .model = model_};
            solve::Answer again = theory_.solver.check(conditions_, nullptr, limits_);
            if (again.status != Status::Sat) return again;
            model = std::move(again.model);
        }
        return {Status::Unknown, nullptr,
                "the solver's counterexample needs a hash or signature that could not be found"};
    }

private:
    bool is_right(Term application) const {
        const auto arguments = theory_.symbols.arguments_in(*model_, application);
        return model_->evaluate(application) ==
               store_.info(store_.function(application)).usual(arguments);
    }

    bool all_right() const {
        return std::ranges::all_of(applications_, [&](Term term) { return is_right(term); });
    }

    bool fix_all() {
        if (all_right()) return true;
        choose_signers();
        for (const Term application : applications_) {
            if (!fix(application)) return false;
        }
        return true;
    }

    /// A condition on a few bits of a hash is met by trying small values for what is hashed.
    bool mine() {
        term::Model model(store_);
        for (const Term term : term::subterms(store_, conditions_)) {
            if (store_.op(term) == term::Op::Variable) model.set(term, model_->evaluate(term));
        }
        for (const auto& [point, value] : model_->points()) {
            if (!theory_.symbols.is_real(point.first)) model.set(point.first, point.second, value);
        }
        const solve::Limits brief = within(limits_, mining_budget);
        const auto holds = [&](Term condition) { return model.holds(condition); };
        for (const Term term : term::subterms(store_, applications_)) {
            if (store_.op(term) != term::Op::Variable) continue;
            const Word last = std::min(store_.facts(term).max, Word{values_to_mine});
            for (Word value = 0; value <= last && !brief.reached(); value += 1) {
                model.set(term, value);
                if (!std::ranges::all_of(conditions_, holds)) continue;
                model_ = std::make_shared<const term::Model>(std::move(model));
                return true;
            }
            model.set(term, model_->evaluate(term));
        }
        return false;
    }

    bool pin(Term condition) {
        pinned_.push_back(condition);
        solve::Answer answer = theory_.solver.check(pinned_, model_, limits_);
        if (answer.status == Status::Sat) {
            model_ = std::move(answer.model);
        } else {
            pinned_.pop_back();
        }
        return answer.status == Status::Sat;
    }

    bool pin(Term application, const std::vector<Word>& arguments) {
        const Word value = theory_.symbols.compute(store_.function(application), arguments);
        return pin(store_.both(theory_.symbols.has_arguments(application, arguments),
                               store_.eq(application, store_.constant(value))));
    }

    std::optional<Word> key_of(const Word& address) const {
        std::vector<Word> keys = spare_keys_;
        for (const Term key : theory_.signatures.keys) keys.push_back(model_->evaluate(key));
        for (const Word& key : keys) {
            const auto owner = crypto::address_of_key(key);
            if (owner && to_word(*owner) == address) return key;
        }
        return std::nullopt;
    }

    /// What is signed often names its signer, so signers are settled before any hash.
    void choose_signers() {
        for (const Term key : theory_.signatures.keys) {
            const Term address = theory_.signatures.address_of(key);
            if (std::ranges::contains(applications_, address)) fix(address);
        }
        for (const Term application : applications_) {
            if (!theory_.signatures.is_recovery(application)) continue;
            const Word signer = model_->evaluate(application);
            if (signer.is_zero() || key_of(signer)) continue;
            spare_keys_.emplace_back(first_spare_key + spare_keys_.size());
            const Word address = to_word(*crypto::address_of_key(spare_keys_.back()));
            pin(store_.eq(application, store_.constant(address)));
        }
    }

    bool fix(Term application) {
        const auto arguments = theory_.symbols.arguments_in(*model_, application);
        const Word wanted = model_->evaluate(application);
        if (!is_right(application) && theory_.signatures.is_recovery(application)) {
            if (forge(application, arguments, wanted)) return true;
        }
        if (pin(application, arguments)) return true;
        // What this learns holds the solver to the right input on the next start.
        if (theory_.hashes.is_hash(application)) theory_.hashes.find_preimage(application, wanted);
        return false;
    }

    /// The arguments are the hash, the parity, r and s.
    bool forge(Term recovery, const std::vector<Word>& arguments, const Word& signer) {
        const Word& hash = arguments[0];
        if (signer.is_zero()) return pin(recovery, {hash, arguments[1], r_off_the_curve, 1});
        const auto key = key_of(signer);
        if (!key) return false;
        const crypto::SignedHash made = *crypto::sign(to_hash(hash), *key);
        const Word parity = made.parity ? 1 : 0;
        if (pin_either_form(recovery, hash, parity, made.r, made.s)) return true;
        // A signer can make many signatures of one hash. This is the one with a nonce of 1.
        const Word& order = crypto::secp256k1_order;
        return pin_either_form(recovery, hash, 0, generator_x,
                               addmod(hash, mulmod(generator_x, *key, order), order));
    }

    bool pin_either_form(Term recovery, const Word& hash, const Word& parity, const Word& r,
                         const Word& s) {
        return pin(recovery, {hash, parity, r, s}) ||
               pin(recovery, {hash, 1 - parity, r, crypto::secp256k1_order - s});
    }

    Theory& theory_;
    term::Store& store_;
    std::span<const Term> conditions_;
    const solve::Limits& limits_;
    std::vector<Term> applications_;
    std::vector<Term> pinned_;
    std::vector<Word> spare_keys_;
    solve::Witness model_;
};

}  // namespace

solve::Answer repair(Theory& theory, std::span<const Term> conditions, solve::Witness model,
                     const solve::Limits& limits) {
    return Repair(theory, conditions, limits).run(std::move(model));
}

}  // namespace assay::symbolic
