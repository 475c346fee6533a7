#include "tools/simulate/slippage.hpp"

namespace assay::simulate {
namespace {

/// Each may fetch state.
constexpr unsigned most_trials = 200;
/// Calldata with fewer zeros costs more.
constexpr uint64_t extra_gas = 100'000;
/// Each call that is nested in another, as in a multicall, moves its words by a selector.
constexpr size_t most_selectors = 3;

class Experiment {
public:
    Experiment(Simulator& simulator, const Step& step, const Holdings& outcome)
        : simulator_(simulator), step_(step), outcome_(outcome) {}

    /// The word that allows `amount` and `looser`, and refuses `tighter`.
    std::optional<Word> limit(const Word& amount, const Word& looser, const Word& tighter) {
        const Bytes& calldata = step_.transaction.data;
        for (size_t selectors = 1; selectors <= most_selectors; ++selectors) {
            for (size_t at = 4 * selectors; at + sizeof(Word) <= calldata.size();
                 at += sizeof(Word)) {
                const Word word = Word::load(&calldata[at]);
                if (looser < amount ? word > amount : word < amount) continue;
                if (++trials_ > most_trials) return std::nullopt;
                if (!run(at, tighter)->succeeded() && is_same(at, amount) && is_same(at, looser)) {
                    return word;
                }
            }
        }
        return std::nullopt;
    }

private:
    std::unique_ptr<Step> run(size_t at, const Word& word) {
        chain::Transaction changed = step_.transaction;
        std::ranges::copy(to_hash(word), &changed.data[at]);
        return step_.is_free ? simulator_.run_unsigned(changed)
                             : simulator_.run(changed, nullptr, extra_gas);
    }

    bool is_same(size_t at, const Word& word) {
        const Address& sender = step_.transaction.sender;
        return asset_changes(simulator_, *run(at, word), {sender})[sender] == outcome_;
    }

    Simulator& simulator_;
    const Step& step_;
    const Holdings& outcome_;
    unsigned trials_ = 0;
};

}  // namespace

std::optional<Slippage> find_slippage(Simulator& simulator, const Step& step,
                                      const Holdings& senders) {
    if (senders.size() != 2) return std::nullopt;
    const auto [sold, bought] =
        std::ranges::minmax_element(senders, {}, &Holdings::value_type::second);
    if (sold->second > 0 || bought->second < 0 || sold->first.id || bought->first.id) {
        return std::nullopt;
    }
    Experiment experiment(simulator, step, senders);
    const Word output = lang::wrap_to_word(bought->second);
    if (const auto least = experiment.limit(output, output - 1, output + 1)) {
        return Slippage{bought->first, false, bought->second, lang::to_integer(*least)};
    }
    const Word input = lang::wrap_to_word(-sold->second);
    if (const auto most = experiment.limit(input, input + 1, input - 1)) {
        return Slippage{sold->first, true, -sold->second, lang::to_integer(*most)};
    }
    // Ether that comes back in part was itself the limit.
    if (!sold->first.token && step.transaction.value > input) {
        return Slippage{{}, true, -sold->second, lang::to_integer(step.transaction.value)};
    }
    return Slippage{bought->first, false, bought->second};
}

}  // namespace assay::simulate
