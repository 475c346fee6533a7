#include "check/contract/strangers.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "base/hex.hpp"
#include "crypto/keccak.hpp"
#include "evm/assembler.hpp"

namespace assay::check::contract {
namespace {

namespace op = generated::op;

/// An answer, and how its callee knows that the time for it has come.
struct Cue {
    const Answer* answer = nullptr;
    size_t transaction = 0;
    /// How many calls that can write storage the callee has had in that transaction.
    size_t count = 0;
};

bool can_count(const Answer& answer) {
    return answer.reach == Reach::open || answer.reach == Reach::none;
}

bool is_plain(const Answer& answer) {
    return answer.succeeds && answer.output.empty() && answer.moves.empty() &&
           answer.writes.empty();
}

bool are_alike(const Answer& a, const Answer& b) {
    return a.succeeds == b.succeeds && a.output == b.output && a.moves.empty() && b.moves.empty() &&
           a.writes == b.writes;
}

std::string describe_data(ByteView data) {
    constexpr size_t most_shown = 68;
    if (data.empty()) return "no data";
    return to_hex(data.first(std::min(data.size(), most_shown))) +
           (data.size() > most_shown ? "..." : "");
}

class Director {
public:
    Director(const project::Contract& contract, const Address& self, bool shows_deployment)
        : contract_(contract), self_(self), first_number_(shows_deployment ? 1 : 0) {}

    Cast run(const Scenario& scenario) && {
        for (const Address& account : scenario.contracts) cues_[account];
        for (; transaction_ < scenario.moves.size(); ++transaction_) {
            counts_.clear();
            for (const Answer& answer : scenario.moves[transaction_].answers) add(answer);
        }
        for (auto& [account, cues] : cues_) {
            const bool is_needed =
                std::ranges::contains(scenario.contracts, account) ||
                !std::ranges::all_of(cues, is_plain,
                                     [](const Cue& cue) -> const Answer& { return *cue.answer; });
            if (is_needed) cast_.strangers.push_back(write(account, std::move(cues)));
        }
        return std::move(cast_);
    }

private:
    void add(const Answer& answer) {
        const auto counts_before = counts_;
        cues_[answer.callee].push_back({&answer, transaction_, counts_[answer.callee]});
        if (can_count(answer)) ++counts_[answer.callee];
        for (const Move& move : answer.moves) {
            if (move.door.kind != Door::Kind::wait && move.sender != answer.callee) {
                // The move is made by an accomplice, at a signal.
                const Answer& signal = signals_.emplace_back(
                    move.sender, Reach::reads, to_bytes(to_hash(Word{signals_.size()})),
                    std::vector{move});
                signal_of_[&move] = &signal;
                add(signal);
            } else {
                for (const Answer& inner : move.answers) add(inner);
            }
        }
        if (!answer.succeeds) counts_ = counts_before;
    }

    void load(ByteView data) {
        for (size_t at = 0; at < data.size(); at += symbolic::word_size) {
            Hash word{};
            std::ranges::copy(data.subspan(at, std::min(word.size(), data.size() - at)),
                              word.begin());
            code_.push(to_word(word));
            code_.push(at);
            code_.emit(op::MSTORE);
        }
    }

    void call(const Address& callee, const Word& value, ByteView data) {
        load(data);
        for (const Word& operand :
             {Word{}, Word{}, Word{data.size()}, Word{}, value, to_word(callee)}) {
            code_.push(operand);
        }
        code_.emit(op::GAS, op::CALL, op::POP);
    }

    std::string make(const Move& move) {
        if (const auto signal = signal_of_.find(&move); signal != signal_of_.end()) {
            call(move.sender, {}, signal->second->calldata);
            return "signals to " + to_hex(move.sender);
        }
        if (move.door.kind == Door::Kind::wait) {
            Bytes child{op::PUSH20};
            append(child, self_);
            child.push_back(op::SELFDESTRUCT);
            load(child);
            for (const Word& operand : {Word{child.size()}, Word{}, move.value})
                code_.push(operand);
            code_.emit(op::CREATE, op::POP);
            return "forces " + to_decimal(move.value) + " wei on " + contract_.name;
        }
        call(self_, move.value, move.calldata);
        const project::Function* function = move.door.function;
        const auto arguments =
            function ? project::decode_call(*function, move.calldata) : std::nullopt;
        return "calls " +
               (arguments ? project::format_call(*function, *arguments)
                          : contract_.name + " with " + describe_data(move.calldata)) +
               (move.value.is_zero() ? "" : " with " + to_decimal(move.value) + " wei");
    }

    std::string act(const Answer& answer, bool counts) {
        std::string words;
        if (counts && can_count(answer)) {
            code_.emit(op::GASPRICE, op::SLOAD);
            code_.push(1);
            code_.emit(op::ADD, op::GASPRICE, op::SSTORE);
        }
        for (const Move& move : answer.moves) words += make(move) + ", then ";
        for (const auto& [slot, value] : answer.writes) {
            code_.push(value);
            code_.push(slot);
            code_.emit(op::SSTORE);
            words += "sets slot " + to_decimal(slot) + " to " + to_hex(value) + ", then ";
        }
        load(answer.output);
        code_.push(answer.output.size());
        code_.push(0);
        code_.emit(answer.succeeds ? op::RETURN : op::REVERT);
        return words + (answer.succeeds ? "returns " : "reverts with ") +
               describe_data(answer.output);
    }

    /// Jumps away, to a place that is filled in later, unless the top of the stack is this.
    size_t unless_it_is(const Word& expected) {
        code_.push(expected);
        code_.emit(op::XOR);
        const size_t blank = code_.push_blank();
        code_.emit(op::JUMPI);
        return blank;
    }

    Stranger write(const Address& account, std::vector<Cue> cues) {
        // With only a stipend, there is no gas to look far or to read storage.
        std::ranges::stable_partition(
            cues, [](const Cue& cue) { return cue.answer->reach == Reach::stipend; });
        const auto is_confused = [&](const Cue& cue, bool is_within_transaction) {
            return std::ranges::any_of(cues, [&](const Cue& other) {
                return &other != &cue && other.answer->calldata == cue.answer->calldata &&
                       !are_alike(*other.answer, *cue.answer) &&
                       (other.transaction == cue.transaction) == is_within_transaction;
            });
        };
        const bool counts =
            std::ranges::any_of(cues, [&](const Cue& cue) { return is_confused(cue, true); });
        Stranger stranger{.address = account, .role = "stranger"};
        code_ = {};
        for (const Cue& cue : cues) {
            const Answer& answer = *cue.answer;
            if (is_plain(answer) && !counts) continue;
            code_.emit(op::CALLDATASIZE);
            code_.push(0);
            code_.emit(op::DUP1, op::CALLDATACOPY, op::CALLDATASIZE);
            code_.push(0);
            code_.emit(op::KECCAK256);
            std::vector<size_t> blanks{unless_it_is(to_word(crypto::keccak256(answer.calldata)))};
            std::string when = "given " + describe_data(answer.calldata);
            if (counts || is_confused(cue, false)) {
                cast_.reads_gas_price = true;
                code_.emit(op::GASPRICE);
                blanks.push_back(unless_it_is(cue.transaction));
                when += " in transaction " + std::to_string(cue.transaction + first_number_);
            }
            if (is_confused(cue, true) && answer.reach != Reach::stipend &&
                answer.reach != Reach::total) {
                code_.emit(op::GASPRICE, op::SLOAD);
                blanks.push_back(unless_it_is(cue.count));
                when += cue.count == 0 ? ", at first"
                                       : ", after " + std::to_string(cue.count) + " more";
            }
            const std::string line = when + ": " + act(answer, counts);
            if (!is_plain(answer) && !std::ranges::contains(stranger.conduct, line)) {
                stranger.conduct.push_back(line);
            }
            if (!answer.moves.empty() || !answer.writes.empty()) stranger.role = "attacker";
            for (const size_t blank : blanks) code_.fill(blank);
            code_.emit(op::JUMPDEST);
        }
        code_.emit(op::STOP);
        stranger.code = code_.finish();
        return stranger;
    }

    const project::Contract& contract_;
    Address self_;
    size_t first_number_;
    size_t transaction_ = 0;
    std::map<Address, std::vector<Cue>> cues_;
    std::map<Address, size_t> counts_;
    std::deque<Answer> signals_;
    std::map<const Move*, const Answer*> signal_of_;
    evm::Assembler code_;
    Cast cast_;
};

}  // namespace

Cast cast_of(const project::Contract& contract, const Address& self, const Scenario& scenario,
             bool shows_deployment) {
    return Director(contract, self, shows_deployment).run(scenario);
}

}  // namespace assay::check::contract
