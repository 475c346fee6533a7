// Holds the hand-written operations to their meaning in spec/Term, for which the rules are proved.
#include <gtest/gtest.h>

#include "generated/term_samples.hpp"
#include "term/rewrite.hpp"

namespace assay::term {
namespace {

/// One step of `digest` in spec/Emit/Rewrites.lean.
void absorb(Word& sum, const Word& value) { sum = ((sum ^ (sum >> 129)) * 1000003) + value; }

TEST(Meaning, OperationsAgreeWithLean) {
    ASSERT_EQ(std::size(generated::operation_digests), op_count - static_cast<size_t>(Op::Add));
    const std::span<const Word> samples = generated::term_samples;
    const std::array<Word, 1> unused{};
    for (const auto& [op, expected] : generated::operation_digests) {
        Word sum;
        for (const Word& a : samples) {
            for (const Word& b : arity(op) > 1 ? samples : unused) {
                for (const Word& c : arity(op) > 2 ? samples : unused) {
                    absorb(sum, compute(op, a, b, c));
                }
            }
        }
        EXPECT_EQ(sum, expected) << "operation " << static_cast<int>(op);
    }
}

TEST(Meaning, QueriesAgreeWithLean) {
    Store store;
    for (const auto& [query, expected] : generated::query_digests) {
        const Pattern pattern = ask(query, hole(0, Sort::Constant));
        Word sum;
        for (const Word& a : generated::term_samples) {
            absorb(sum, store.value(instantiate(store, pattern, {store.constant(a)})));
        }
        EXPECT_EQ(sum, expected) << "query " << static_cast<int>(query);
    }
}

}  // namespace
}  // namespace assay::term
