// The Lean lane, with the real kernel.
#include <gtest/gtest.h>

#include "base/file.hpp"
#include "check/lean/lane.hpp"
#include "check/prove.hpp"
#include "random_terms.hpp"
#include "solidity.hpp"

namespace assay::check {
namespace {

namespace fs = std::filesystem;
using term::Op;
using term::Term;
using test::has;

class Lean : public testing::Test {
protected:
    void SetUp() override {
        if (!project::find_program("lean")) GTEST_SKIP() << "lean is not on the PATH";
    }
};

TEST(Statement, DoesNotDependOnTheOrderInWhichTermsWereMade) {
    const auto stated = [](bool is_reversed) {
        term::Store store;
        const Term first = store.variable(is_reversed ? "from#7" : "a#1");
        const Term second = store.variable(is_reversed ? "a#9" : "from#2");
        const auto [a, from] = is_reversed ? std::pair(second, first) : std::pair(first, second);
        const Term limit = store.variable("2 limit", 8);
        const Term product = store.mul(a, from);
        std::vector conditions{store.lt(limit, product), store.eq(store.mod(a, product), from)};
        if (is_reversed) std::ranges::reverse(conditions);
        return lean::state(store, conditions).value_or(lean::Statement{}).proposition();
    };
    EXPECT_EQ(stated(false), stated(true));
    EXPECT_EQ(stated(false),
              "    ∀ (x2_limit a from_ : Word),\n"
              "    let t1 : Word := a * from_\n"
              "    x2_limit ≤ 255 →\n"
              "    x2_limit < t1 →\n"
              "    from_ ≠ Word.umod a t1");
}

TEST_F(Lean, ReadsEveryOperationAsTheStoreDoes) {
    term::Store store;
    term::Dice dice(7);
    Term all = store.make_verbatim(Op::Eq, term::one, term::one);
    for (auto code = std::to_underlying(Op::Add); code < term::op_count; ++code) {
        const Op op{code};
        for (const Word& a : {dice.word() | term::sign_bit, Word{0x8123}, Word{}}) {
            const Word b = 1 + dice.below(30);
            const Word c = 1 + dice.below(200);
            const Term value =
                store.make_verbatim(op, store.constant(a), store.constant(arity(op) > 1 ? b : 0),
                                    store.constant(arity(op) > 2 ? c : 0));
            const Term expected = store.constant(compute(op, a, b, c));
            all = store.make_verbatim(Op::And, all, store.make_verbatim(Op::Eq, value, expected));
        }
    }
    const Term denial = store.make_verbatim(Op::Eq, all, term::zero);
    const std::string claim =
        lean::state(store, {&denial, 1}).value_or(lean::Statement{}).proposition();
    const std::string proof =
        "import Assay\nopen Evm\nset_option maxRecDepth 8192\n"
        "set_option synthInstance.maxSize 8192\ntheorem obligation :\n" +
        claim + " := by decide +kernel";
    EXPECT_EQ(lean::Kernel({}).fault_of(proof, claim), std::nullopt);
}

TEST_F(Lean, RefusesWhatIsNoProof) {
    const std::string claim = "    ∀ (a : Word), Word.udiv a 2 ≤ 7";
    const std::string theorem = "theorem obligation (a : Word) : Word.udiv a 2 ≤ 7 := ";
    const std::string start = "import Assay\nopen Evm\n";
    const std::string other = "not the statement";
    const std::vector<std::pair<std::string, std::string>> cases{
        {start + theorem + "sorry", "`sorry`"},
        {start + "axiom trust : False\n" + theorem + "trust.elim", "the axiom `trust`"},
        {start + "theorem obligation : 2 ≤ 7 := by native_decide", "native_decide"},
        {start + "theorem obligation (a : Word) (h : a = 0) : Word.udiv a 2 ≤ 7 := by\n"
                 "  subst h; decide",
         other},
        {start + "macro_rules | `($_ ≤ $_) => `(True)\n" + theorem + "trivial", other},
        {"abbrev Evm.Word := BitVec 256\ndef Evm.Word.udiv (_ _ : Evm.Word) : Evm.Word := 7\n"
         "open Evm\n" +
             theorem + "BitVec.le_refl 7",
         "the kernel rejects it"},
        {"import Lean\n" + start +
             "set_option debug.skipKernelTC true\n"
             "run_meta Lean.addDecl (.thmDecl ⟨⟨`lie, [], .const ``False []⟩,\n"
             "  .const ``trivial [], [`lie]⟩)\n" +
             theorem + "lie.elim",
         "the kernel rejects it"}};
    lean::Kernel kernel({});
    for (const auto& [source, fault] : cases) {
        EXPECT_TRUE(has(kernel.fault_of(source, claim).value_or("accepted"), fault)) << source;
    }
}

TEST_F(Lean, ClosesWhatTheSolverCannot) {
    const project::Project project = project::load("examples/field");
    const test::Folder folder;
    ProveOptions options{.effort = {.timeout_seconds = 0.5, .fuzz_calls = 0}};
    const auto decide = [&] { return prove(project, options, [](Result&) {}).at(0); };
    const auto theorem_in = [](const fs::path& place) {
        for (const fs::path& file : fs::directory_iterator(place)) {
            if (file.filename().string().starts_with("FieldTest.")) return file;
        }
        return fs::path();
    };
    options.lean_folder = folder.path();
    EXPECT_EQ(decide().verdict, Verdict::unknown);
    const fs::path written = theorem_in(folder.path());
    const fs::path kept = theorem_in("examples/field/proofs");
    ASSERT_EQ(written.filename(), kept.filename());

    const std::string begun = read_file(written) + "-- begun\n";
    project::write_file(written, begun);
    const Result refused = decide();
    EXPECT_EQ(refused.verdict, Verdict::unknown);
    EXPECT_TRUE(refused.vouchers.empty());
    EXPECT_TRUE(has(refused.remarks.at(0), "was refused: it uses `sorry`"));
    EXPECT_EQ(read_file(written), begun);

    project::write_file(written, read_file(kept));
    folder.write("FieldTest.check_scaledSum.0123456789ab.lean", "-- of an older contract");
    options.effort.timeout_seconds = 30;
    const Result closed = decide();
    EXPECT_EQ(closed.verdict, Verdict::proved);
    EXPECT_TRUE(std::ranges::contains(closed.vouchers, "lean"));
    EXPECT_TRUE(has(closed.remarks.at(0), "0123456789ab.lean is stale"));
}

}  // namespace
}  // namespace assay::check
