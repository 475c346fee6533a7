// The net against false proofs: every concrete run of a random program lies on exactly one explored
// path, which gives the same exit, output and gas.
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/hex.hpp"
#include "evm/evm.hpp"
#include "random_program.hpp"
#include "symbolic/explorer.hpp"

namespace assay::symbolic {
namespace {

using test::inner_address;
using test::input_words;
using test::outer_address;

constexpr uint64_t caller = 0x2000;
constexpr uint64_t funds = 9;
constexpr unsigned runs_per_program = 24;
constexpr unsigned longest_input = 32 * input_words;

const Rules& rules = generated::rules_of(generated::Fork::osaka);

const Literals& no_literals() {
    static const Literals none;
    return none;
}

class Trial {
public:
    Trial(uint64_t seed, bool is_metered)
        : dice_(seed),
          outer_(test::RandomProgram(dice_, true, is_metered).code),
          inner_(test::RandomProgram(dice_, false, true).code),
          gas_(is_metered ? dice_.pick(std::array{200, 3000, 30'000, 400'000}) : ample_gas) {
        for (Term& word : words_) word = store_.variable("word");
        size_ = dice_.below(3) == 0 ? store_.variable_between("size", 0, longest_input)
                                    : term::small(longest_input);
    }

    /// Says whether the exploration came to its end.
    bool explore() {
        // Z3 only prunes paths, which no concrete run takes. The other rungs do most of that.
        Explorer explorer(theory_, {.rules = rules, .limits = {.cheap_only = true}});
        const Term target = store_.constant(outer_address);
        explorer.start(first_state(),
                       {.caller = store_.constant(caller),
                        .target = target,
                        .code_address = target,
                        .gas = gas_ == ample_gas ? Nat::ample() : Nat{Natural{gas_}},
                        .data = {words_data(store_, words_).layers, term::zero, size_}});
        size_t weight = 0;
        while (true) {
            while (auto ending = explorer.next()) {
                // Once gas is symbolic, a path has an ending for each instruction that may lack it.
                weight += ending->state.machine.exit == Exit::out_of_gas ? 1 : path_weight;
                endings_.push_back(*std::move(ending));
                if (weight > most_paths * path_weight) return false;
            }
            if (explorer.paused().empty()) return !explorer.failure();
            if (explorer.most_forks() > most_rounds) return false;
            explorer.start_next_round();
        }
    }

    /// Says whether the run was compared, which it is not on a path that stopped as unknown.
    bool compare_one_run() {
        term::Model model(store_);
        Bytes input;
        for (const Term word : words_) {
            const Word value = dice_.below(2) == 0 ? dice_.word() : Word{dice_.below(256)};
            model.set(word, value);
            append(input, to_hash(value));
        }
        if (!size_.is_constant()) model.set(size_, dice_.below(longest_input + 1));
        input.resize(model.evaluate(size_).low());
        SCOPED_TRACE(to_hex(outer_) + " calling " + to_hex(inner_) + " on " + to_hex(input));

        const auto is_taken = [&](const Ending& ending) {
            return std::ranges::all_of(ending.state.path.conditions,
                                       [&](Term condition) { return model.holds(condition); });
        };
        EXPECT_EQ(std::ranges::count_if(endings_, is_taken), 1);
        const auto taken = std::ranges::find_if(endings_, is_taken);
        if (taken == endings_.end() || taken->stop) return false;

        evm::State state;
        state.set_account(to_address(Word{outer_address}),
                          {.balance = funds, .code = evm::make_code(outer_)});
        state.set_account(to_address(Word{inner_address}), {.code = evm::make_code(inner_)});
        evm_.set_state(state);
        const evm::Outcome outcome =
            evm_.run_message({.caller = to_address(Word{caller}),
                              .target = to_address(Word{outer_address}),
                              .code_address = to_address(Word{outer_address}),
                              .gas = Natural{gas_},
                              .data = input},
                             {});
        const Machine& machine = taken->state.machine;
        EXPECT_EQ(machine.exit == Exit::success, outcome.exit == Exit::success);
        EXPECT_EQ(machine.exit == Exit::revert, outcome.exit == Exit::revert);
        EXPECT_EQ(to_hex(evaluate(store_, model, machine.frame.output)), to_hex(outcome.output));
        if (gas_ != ample_gas) {
            EXPECT_EQ(model.evaluate(machine.frame.gas.term(store_)), outcome.gas_left);
        }
        return true;
    }

private:
    static constexpr size_t most_paths = 150;
    static constexpr size_t path_weight = 4;
    static constexpr uint32_t most_rounds = 12;

    State first_state() {
        Domain domain(theory_, {.rules = rules}, nullptr);
        domain.set_code(store_.constant(outer_address), constant_data(store_, outer_));
        domain.set_code(store_.constant(inner_address), constant_data(store_, inner_));
        domain.set_balance(store_.constant(outer_address), term::small(funds));
        return domain.state;
    }

    term::Dice dice_;
    Bytes outer_;
    Bytes inner_;
    uint64_t gas_;
    Theory theory_{no_literals};
    term::Store& store_ = theory_.store;
    std::array<Term, input_words> words_;
    Term size_;
    std::vector<Ending> endings_;
    evm::Evm evm_;
};

void run_trials(bool is_metered) {
    const char* wanted = std::getenv("ASSAY_TRIALS");
    const uint64_t trials = wanted == nullptr ? 60 : std::stoull(wanted);
    uint64_t compared = 0;
    for (uint64_t seed = 0; seed < trials && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Trial trial(seed, is_metered);
        if (!trial.explore()) continue;
        for (unsigned run = 0; run < runs_per_program && !testing::Test::HasFailure(); ++run) {
            compared += trial.compare_one_run() ? 1 : 0;
        }
    }
    testing::Test::RecordProperty("compared", static_cast<int>(compared));
    // The rest have too many paths, or need Z3 to bound a price or list the values of a size.
    EXPECT_GT(compared, trials * runs_per_program * 3 / 4);
}

TEST(Differential, AmpleGas) { run_trials(false); }
TEST(Differential, FixedGas) { run_trials(true); }

}  // namespace
}  // namespace assay::symbolic
