// Contradictory axioms would prove anything. So real Keccak values must satisfy every lemma that a
// wrong model provokes, and every shortcut in comparing hashes must give the real answer.
#include <gtest/gtest.h>

#include "crypto/keccak.hpp"
#include "random_terms.hpp"
#include "symbolic/theory.hpp"
#include "term/walk.hpp"

namespace assay::symbolic {
namespace {

using term::small;

class Axioms : public testing::Test {
protected:
    static constexpr unsigned rounds = 200;

    Axioms() {
        for (Term& input : inputs_) input = store_.variable("input");
        for (unsigned count = 0; count < 24; ++count) hashes_.push_back(random_hash());
    }

    Term random_word() {
        switch (dice_.below(hashes_.empty() ? 3 : 4)) {
            case 0: return small(dice_.below(3));
            case 1:
            case 2: return inputs_[dice_.below(inputs_.size())];
            default: return random_slot();
        }
    }

    Term random_slot() {
        const Term index = store_.slice(inputs_[0], 0, 64);
        return store_.add(hashes_[dice_.below(hashes_.size())],
                          dice_.below(3) == 0 ? index : small(dice_.below(2)));
    }

    /// Among the sizes are those of a mapping's key and of both kinds of address.
    Term random_hash() {
        const auto size = static_cast<size_t>(dice_.pick(std::array{23, 32, 64, 64, 85}));
        std::vector<Term> words;
        for (size_t at = 0; at < size; at += word_size) {
            words.push_back(store_.slice(random_word(), 0, 8 * std::min<size_t>(32, size - at)));
        }
        return theory_.hashes.keccak(words, size);
    }

    /// Inputs are often equal, or else no two hashes would be.
    term::Model real_model() {
        term::Model model(store_);
        for (const Term input : inputs_) {
            model.set(input, dice_.below(4) == 0 ? dice_.word() : Word{dice_.below(3)});
        }
        return model;
    }

    std::vector<Term> lemmas_against(term::Model wrong, std::span<const Term> applications) {
        for (const Term application : applications) {
            if (dice_.below(2) == 0) continue;
            const Word other = wrong.evaluate(applications[dice_.below(applications.size())]);
            wrong.set_application(application, other + dice_.below(2));
        }
        std::vector<Term> lemmas;
        theory_.symbols.refine(wrong, applications, lemmas);
        theory_.hashes.refine(wrong, applications, lemmas);
        return lemmas;
    }

    std::vector<Term> applications_in(std::span<const Term> roots) {
        std::vector<Term> terms = subterms(store_, roots);
        std::erase_if(terms, [&](Term term) { return store_.op(term) != term::Op::Apply; });
        return terms;
    }

    term::Dice dice_{1};
    Literals literals_;
    Theory theory_{[this]() -> const Literals& { return literals_; }};
    term::Store& store_ = theory_.store;
    Reasoner anywhere_{store_};
    std::array<Term, 3> inputs_;
    std::vector<Term> hashes_;
};

TEST_F(Axioms, RealHashesSatisfyEveryLemma) {
    const std::vector<Term> applications = applications_in(hashes_);
    size_t stated = 0;
    for (unsigned round = 0; round < rounds; ++round) {
        const std::vector<Term> lemmas = lemmas_against(real_model(), applications);
        const term::Model real = real_model();
        for (const Term lemma : lemmas) ASSERT_TRUE(real.holds(lemma)) << to_string(store_, lemma);
        stated += lemmas.size();
    }
    EXPECT_GT(stated, rounds);
}

TEST_F(Axioms, ComparisonsGiveTheRealAnswer) {
    unsigned alike = 0;
    for (unsigned round = 0; round < 20 * rounds; ++round) {
        const term::Model real = real_model();
        const Term a = random_slot();
        const Term b = dice_.below(4) == 0 ? random_word() : random_slot();
        const bool is_equal = real.evaluate(a) == real.evaluate(b);
        ASSERT_EQ(real.holds(theory_.hashes.equal(anywhere_, a, b)), is_equal);
        ASSERT_EQ(real.holds(theory_.hashes.same_slot(anywhere_, a, b)), is_equal);
        const Term first = store_.slice(a, 0, address_bits);
        const Term second = store_.slice(b, 0, address_bits);
        ASSERT_EQ(real.holds(theory_.hashes.same_account(anywhere_, first, second)),
                  real.evaluate(first) == real.evaluate(second));
        alike += is_equal && a != b ? 1 : 0;
    }
    EXPECT_GT(alike, 0U);
}

TEST_F(Axioms, RealHashesOfAnyLengthSatisfyEveryLemma) {
    const std::array sizes{store_.variable_between("size", 0, 96),
                           store_.variable_between("size", 0, 96)};
    std::vector<std::pair<Term, Data>> streams;
    std::vector<Term> roots = hashes_;
    for (unsigned count = 0; count < 6; ++count) {
        const std::array words{inputs_[dice_.below(3)], inputs_[dice_.below(3)], inputs_[0]};
        const Data data{words_data(store_, words).layers, term::zero, sizes[count % 2]};
        const Term word = word_at(anywhere_, data, theory_.hashes.stream_index());
        roots.push_back(theory_.hashes.keccak_of_stream({data.size, store_.shr(word, small(248))}));
        streams.emplace_back(roots.back(), data);
    }
    const std::vector<Term> applications = applications_in(roots);
    for (unsigned round = 0; round < rounds / 4; ++round) {
        term::Model real = real_model();
        for (const Term size : sizes) real.set(size, dice_.pick(std::array{0, 23, 32, 64, 85}));
        for (const auto& [hash, data] : streams) {
            real.set(store_.operand(hash, 0), hash.id);
            real.set_application(hash, to_word(crypto::keccak256(evaluate(store_, real, data))));
        }
        for (const Term lemma : lemmas_against(real, applications)) {
            // A lemma's own variable names a byte that differs, and may be given any value.
            bool holds = real.holds(lemma);
            for (const Term part : subterms(store_, {&lemma, 1})) {
                const bool is_own = store_.op(part) == term::Op::Variable &&
                                    store_.name(part).starts_with("difference");
                for (unsigned index = 0; is_own && !holds && index < 96; ++index) {
                    real.set(part, index);
                    holds = real.holds(lemma);
                }
            }
            ASSERT_TRUE(holds) << to_string(store_, lemma);
        }
    }
}

}  // namespace
}  // namespace assay::symbolic
