#include "check/contract/play.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "check/contract/describe.hpp"
#include "check/contract/home.hpp"
#include "check/contract/immutables.hpp"
#include "check/contract/strangers.hpp"
#include "check/contract/witness.hpp"
#include "check/foundry/foundry.hpp"
#include "check/machine/referee.hpp"
#include "evm/evm.hpp"
#include "evm/machine.hpp"
#include "symbolic/domain.hpp"

namespace assay::check::contract {
namespace {

using symbolic::Stop;

/// Says where each segment's ghosts come from.
void link_run(std::vector<Run>& runs, Run& run, const Run*& last_run, const Snapshot*& last) {
    run.entry.earlier_run = last_run;
    run.entry.earlier = last;
    for (Event& event : run.events) {
        const Run* inner_run = &run;
        const Snapshot* inner = &event.before;
        for (const size_t entered : event.entered) link_run(runs, runs[entered], inner_run, inner);
        event.after.earlier_run = inner_run;
        event.after.earlier = inner;
    }
    if (!run.succeeds()) return;
    last_run = &run;
    last = &run.end;
}

class Player {
public:
    Player(Subject& subject, const Scenario& scenario)
        : subject_(subject),
          scenario_(scenario),
          cast_(cast_of(subject.contract, subject.address, scenario, home_ == nullptr)),
          calls_(subject.project),
          witness_(subject, state_, calls_) {
        if (home_ != nullptr) {
            state_ = evm::State(home_->state);
            witness_.unread = stored_on_chain(subject, scenario.rigid);
        }
        evm_.set_state(state_);
        evm_.set_rules(subject.rules);
        evm_.set_block_hashes([](uint64_t number) { return symbolic::made_up_block_hash(number); });
        evm_.set_interceptor(&witness_);
        evm_.set_tracer(&witness_.tracer());
    }

    Replay run() && {
        populate();
        for (const Move& move : scenario_.moves) make(move);
        Replay replay{.runs = std::move(witness_.runs), .story = tell()};
        const Run* last_run = nullptr;
        const Snapshot* last = nullptr;
        for (Run& run : replay.runs) {
            if (!run.is_nested) link_run(replay.runs, run, last_run, last);
        }
        return replay;
    }

private:
    void edit(const Address& address, const auto& change) {
        const evm::AccountEntry* found = state_.account(address);
        evm::Account account = found != nullptr ? evm::Account(*found) : evm::Account{};
        if (home_ != nullptr && state_.known_account(address) == nullptr)
            account = home_->account(address);
        change(account);
        state_.set_account(address, std::move(account));
    }

    void give(const Address& address, const Word& amount) {
        edit(address, [&](evm::Account& account) { account.balance += amount; });
    }

    /// On a chain, all other accounts keep their code and do nothing of their own accord.
    [[nodiscard]] bool is_playable(const Address& account) const {
        return home_ == nullptr || std::ranges::contains(outsiders(), account);
    }

    void populate() {
        for (const Endowment& library : subject_.libraries) {
            state_.set_account(library.address, {library.nonce, 0, evm::make_code(library.code)});
        }
        edit(subject_.deployer, [](evm::Account& account) { account.nonce = 1; });
        give(subject_.address, scenario_.first_balance);
        std::erase_if(cast_.strangers, [&](const Stranger& one) {
            return witness_.known.contains(one.address) || !is_playable(one.address);
        });
        for (const Stranger& stranger : cast_.strangers) {
            state_.set_account(stranger.address, {1, 0, evm::make_code(stranger.code)});
        }
    }

    /// No one but its own code can make a call as one of the contract's children.
    void fund(const Move& move, const Address& payer) {
        if (move.door.kind != Door::Kind::wait && witness_.known.contains(move.sender)) {
            throw Stop{.reason = "it needs a call from an account whose code is known"};
        }
        if (move.door.kind != Door::Kind::wait &&
            (!is_playable(move.sender) || !is_playable(move.origin))) {
            throw Stop{.reason = "it needs a call from an account that is no stranger"};
        }
        if (move.door.kind != Door::Kind::wait || is_playable(payer))
            give(move.door.kind == Door::Kind::wait ? payer : move.sender, move.value);
        for (const Answer& answer : move.answers) {
            for (const Move& inner : answer.moves) fund(inner, answer.callee);
        }
    }

    void replace_state(const Scenario::State& assumed) {
        std::vector<Word> slots;
        state_.for_each_slot(*state_.account(subject_.address),
                             [&](const evm::SlotEntry& slot) { slots.push_back(slot.key); });
        for (const Word& slot : slots) state_.set_storage(subject_.address, slot, 0);
        for (const auto& [slot, value] : assumed.storage)
            state_.set_storage(subject_.address, slot, value);
        edit(subject_.address, [&](evm::Account& account) { account.balance = assumed.balance; });
    }

    void make(const Move& move) {
        evm_.set_block({.chain_id = home_ != nullptr ? home_->chain_id : Word{1},
                        .coinbase = move.coinbase,
                        .number = move.number,
                        .timestamp = move.timestamp,
                        .gas_limit = Natural{block_gas_limit},
                        .difficulty = move.prev_randao,
                        .prev_randao = move.prev_randao,
                        .base_fee = move.base_fee});
        if (move.door.kind == Door::Kind::wait) {
            Run run = witness_.blank_run(evm_.machine());
            give(subject_.address, move.value);
            run.end = witness_.snapshot(evm_.machine());
            return witness_.runs.push_back(std::move(run));
        }
        const bool deploys = move.door.kind == Door::Kind::deployment;
        if (deploys && home_ != nullptr) {
            Run& run = witness_.runs.emplace_back(witness_.blank_run(evm_.machine()));
            run.door = move.door;
            run.sender = subject_.store.constant(to_word(move.sender));
            return;
        }
        fund(move, {});
        evm::Message message{.kind = symbolic::CallKind::call,
                             .caller = move.sender,
                             .target = subject_.address,
                             .code_address = subject_.address,
                             .value = move.value,
                             .gas = Natural{symbolic::ample_gas},
                             .data = move.calldata};
        const Bytes creation = creation_of(move);
        if (deploys) {
            message.kind = symbolic::CallKind::create;
            message.data = {};
            message.init_code = creation;
        }
        const Word price = cast_.reads_gas_price
                               ? Word{static_cast<uint64_t>(&move - scenario_.moves.data())}
                               : Word{};
        const evm::Outcome outcome =
            evm_.run_message(message, {.origin = move.origin, .gas_price = price});
        if (!deploys || outcome.exit != evm::Exit::success) return;
        if (subject_.options.effort.starts_empty) {
            empty_deployment(witness_.runs.front());
            replace_state({.balance = state_.account(subject_.address)->balance});
        }
        if (scenario_.assumed) replace_state(*scenario_.assumed);
    }

    Bytes creation_of(const Move& move) const {
        if (move.door.kind != Door::Kind::deployment) return {};
        Bytes code = subject_.contract.creation.link(library_address);
        append(code, move.calldata);
        return code;
    }

    Call describe(const Move& move, const Move* previous) const {
        Call call{.sender = move.sender,
                  .to = subject_.address,
                  .value = move.value,
                  .calldata = move.calldata,
                  .contract = subject_.contract.name,
                  .is_move = true,
                  .is_wait = move.door.kind == Door::Kind::wait};
        if (move.door.kind == Door::Kind::deployment) {
            call.function = "constructor";
            call.arguments = name_values(subject_.contract.constructor_inputs, move.calldata);
        } else if (const project::Function* function = move.door.function) {
            call.arguments = name_values(
                function->inputs, ByteView{move.calldata}.subspan(sizeof(project::Selector)));
            if (call.arguments.size() == function->inputs.size()) call.function = function->name;
        }
        if (!call.is_wait && move.origin != move.sender) call.origin = move.origin;
        if (move.timestamp != (previous ? previous->timestamp : 1)) call.timestamp = move.timestamp;
        if (move.number != (previous ? previous->number : 1)) call.block_number = move.number;
        return call;
    }

    Counterexample tell() {
        Counterexample story{.strangers = std::move(cast_.strangers)};
        const auto moves = std::span(scenario_.moves).subspan(home_ != nullptr ? 1 : 0);
        const auto describe_all = [&](bool are_waits) {
            for (size_t i = 0; i < moves.size(); ++i) {
                if ((moves[i].door.kind == Door::Kind::wait) != are_waits) continue;
                const auto place = are_waits ? story.calls.begin() + i : story.calls.end();
                story.calls.insert(place, describe(moves[i], i > 0 ? &moves[i - 1] : nullptr));
            }
        };
        describe_all(false);
        calls_.finish(story);
        describe_all(true);
        story.script.obstacle = "it needs strangers and a deployment of its own";
        if (!scenario_.first_balance.is_zero()) {
            story.values.push_back({"ether at the contract's address before deployment", "uint256",
                                    to_decimal(scenario_.first_balance)});
        }
        if (subject_.options.effort.starts_empty) {
            story.values.push_back({"storage after deployment", "", "empty, as behind a proxy"});
        }
        if (scenario_.assumed) {
            story.start = Counterexample::Start::assumed_state;
            story.state = describe_state(subject_, *scenario_.assumed);
        } else if (home_ != nullptr) {
            story.state = describe_chain_reads();
        }
        return story;
    }

    /// What the calls read of the chain's storage, and the contract's ether.
    [[nodiscard]] std::vector<NamedValue> describe_chain_reads() const {
        std::vector<NamedValue> values{{"address(this).balance", "uint256",
                                        to_decimal(home_->account(home_->address).balance)}};
        for (const evm::SlotEntry& slot : state_.slots()) {
            if (slot.origin != evm::Origin::fetched) continue;
            const Address& holder = state_.accounts()[slot.account].address;
            const std::string whose = holder == home_->address ? "" : " of " + to_hex(holder);
            values.push_back({"slot " + to_hex(slot.key) + whose, "bytes32",
                              to_hex(home_->state.storage(holder, slot.key))});
        }
        return values;
    }

    Subject& subject_;
    const Home* home_ = subject_.home;
    const Scenario& scenario_;
    Cast cast_;
    evm::State state_;
    evm::Evm evm_;
    CallTracer calls_;
    Witness witness_;
};

}  // namespace

Replay play(Subject& subject, const Scenario& scenario) {
    try {
        return Player(subject, scenario).run();
    } catch (const Stop& stop) {
        return {.obstacle = stop.reason};
    } catch (const InputError& error) {
        return {.obstacle = error.what()};
    }
}

}  // namespace assay::check::contract
