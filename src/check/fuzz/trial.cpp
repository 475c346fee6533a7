#include "check/fuzz/trial.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "check/sequence/circumstances.hpp"
#include "evm/machine.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using Role = Invocation::Role;

/// Enough for real code, and little enough that an endless loop soon ends. A failure that is only
/// for lack of gas does not survive the replay, which has ample.
constexpr uint64_t gas_of_call = uint64_t{1} << 23U;
constexpr uint64_t gas_of_start = block_gas_limit;

}  // namespace

Repertoire::Repertoire(const System& chosen) : system(chosen), calls{chosen.start, {chosen.claim}} {
    calls.calls.append_range(chosen.moves);
}

std::optional<size_t> Repertoire::find_move(const Invocation& move) const {
    for (size_t i = claim() + 1; i < calls.call_count(); ++i) {
        const Invocation& known = calls.call(i);
        if (known.target == move.target && known.function == move.function &&
            known.role == move.role) {
            return i;
        }
    }
    return std::nullopt;
}

const std::vector<size_t>& Repertoire::moves_of(const Address& address, const evm::Code& code) {
    const auto [entry, is_new] = recruits_.try_emplace({address, code.hash()});
    if (is_new) {
        for (Invocation& move : system.moves_of_new_contract(address, code.bytes())) {
            entry->second.push_back(calls.call_count());
            calls.calls.push_back(std::move(move));
        }
    }
    return entry->second;
}

TrialRun::TrialRun(Repertoire& repertoire, Mutator& mutator, const solve::Limits& limits)
    : ConcreteRun(repertoire.calls), repertoire_(repertoire), mutator_(mutator), limits_(limits) {
    evm_.machine().remember_hashes();
}

bool TrialRun::set_up() {
    Trial scratch;
    trial_ = &scratch;
    shared_ = save();
    for (; shared_calls_ < repertoire_.claim(); ++shared_calls_) {
        Trial::Step step{.call = shared_calls_};
        const Ending ending = take(step);
        const auto has_bytes = [](const Given& given) { return !given.bytes.empty(); };
        const bool has_storage = step.inputs.size() > 1;
        if (has_storage || std::ranges::any_of(step.inputs, has_bytes)) break;
        if (ending != Ending::passes) return false;
        shared_inputs_.append_range(step.inputs);
        shared_ = save();
    }
    learn_from_state();
    return true;
}

void TrialRun::learn_from_state() {
    for (const evm::AccountEntry& account : state_.accounts()) {
        if (!account.exists) continue;
        mutator_.learn_address(account.address);
        mutator_.learn_constants(account.code_bytes());
    }
    // Whoever deploys a contract often owns it.
    mutator_.learn_actor(repertoire_.system.claim.target);
    for (const Invocation& move : repertoire_.system.moves) {
        if (!move.senders) continue;
        for (const Address& sender : move.senders->only) mutator_.learn_actor(sender);
    }
    for (const evm::SlotEntry& slot : state_.slots()) mutator_.learn(slot.value);
}

Given& TrialRun::next_input(bool& is_new) {
    std::vector<Given>& inputs = step_->inputs;
    is_new = position_ == inputs.size() && spare_.empty();
    if (position_ == inputs.size()) {
        inputs.push_back(is_new ? Given{} : spare_.front());
        if (!is_new) spare_ = spare_.subspan(1);
    }
    return inputs[position_++];
}

ByteView TrialRun::supply(const Wish& wish) {
    const size_t position = position_;
    bool is_new = false;
    Bytes& bytes = next_input(is_new).bytes;
    const bool is_circumstances = position == 0 && *step_->call > repertoire_.claim();
    if (!is_new && step_->victim == position) {
        step_->victim.reset();
        is_new = is_circumstances && mutator_.one_in(2);
        // An argument may matter only once the claim compares what it has led to.
        const auto& seen = mutator_.one_in(4) ? trial_->claim.comparisons : step_->comparisons;
        mutator_.mutate(wish, bytes, seen ? *seen : std::span<const Comparison>{});
    }
    if (is_new || !conform(wish, bytes)) {
        bytes = is_circumstances ? make_circumstances(wish) : mutator_.make(wish);
    }
    return bytes;
}

ConcreteRun::Slots TrialRun::supply_storage(const Address& /*account*/) {
    bool is_new = false;
    return next_input(is_new).slots;
}

Bytes TrialRun::make_circumstances(const Wish& wish) {
    const Invocation& call = obligation_.call(*step_->call);
    Bytes bytes(wish.types.size() * symbolic::word_size);
    const auto set = [&](Circumstance which, const Word& value) {
        value.store(&bytes[std::to_underlying(which) * symbolic::word_size]);
    };
    const bool is_wait = call.role == Role::wait;
    if (mutator_.one_in(is_wait ? 2 : 6)) {
        const evm::BlockEnvironment& block = evm_.machine().get_block();
        set(Circumstance::timestamp, block.timestamp + mutator_.any_of_bits(30));
        set(Circumstance::block_number, block.number + mutator_.any_of_bits(24));
    }
    const bool is_listed = !is_wait && !call.senders->only.empty();
    set(Circumstance::account,
        is_listed ? to_word(mutator_.pick(call.senders->only)) : mutator_.account());
    if (is_wait || call.takes_value) {
        const project::AbiType amount{.kind = project::AbiType::Kind::unsigned_integer, .size = 96};
        set(Circumstance::value, mutator_.word(amount));
    }
    if (!is_wait && mutator_.one_in(64)) {
        set(Circumstance::is_relayed, 1);
        set(Circumstance::origin, mutator_.account());
    }
    conform(wish, bytes);
    return bytes;
}

Exit TrialRun::exit_frame(evm::Machine& machine, Exit exit) {
    exit = ConcreteRun::exit_frame(machine, exit);
    const evm::Message& message = machine.get_message();
    if (message.kind == CallKind::create || message.kind == CallKind::create2) {
        created_.push_back(message.target);
    }
    if (referee_.step != repertoire_.claim()) return exit;
    // What a claim writes must not last.
    if (message.depth == Natural{0} && exit == Exit::success) machine.roll_back();
    // An invariant is mostly about the accounts that it asks about.
    constexpr size_t one_argument = sizeof(project::Selector) + symbolic::word_size;
    if (feedback_ != nullptr && message.depth != Natural{0} &&
        message.data.size() == one_argument) {
        const Word argument = to_word(message.data.last(symbolic::word_size));
        if (bit_length(argument) <= symbolic::address_bits)
            mutator_.learn_actor(to_address(argument));
    }
    return exit;
}

TrialRun::Ending TrialRun::take(Trial::Step& step) {
    step_ = &step;
    position_ = 0;
    created_.clear();
    evm::Machine& machine = evm_.machine();
    const evm::BlockEnvironment block = machine.get_block();
    const evm::TransactionEnvironment transaction = machine.get_transaction();
    CheatState cheats = host_->cheats();

    Ending ending = Ending::is_discarded;
    try {
        const uint64_t gas = *step.call < repertoire_.claim() ? gas_of_start : gas_of_call;
        if (send(*step.call, gas).exit == Exit::success) ending = Ending::passes;
    } catch (const symbolic::Stop& stop) {
        if (stop.kind == symbolic::Stop::Kind::failed) ending = Ending::fails;
    } catch (const InputError&) {
        ending = Ending::is_discarded;
    }
    // The claim runs again later in the trial, when it may ask for more.
    if (*step.call != repertoire_.claim()) step.inputs.resize(position_);
    const News latest = feedback_ != nullptr ? feedback_->take_news() : News::none;
    step_has_news_ = latest != News::none;
    news = std::max(news, latest);
    if (feedback_ != nullptr) {
        step.comparisons = std::make_shared<std::vector<Comparison>>(feedback_->take_comparisons());
        if (step_has_news_ && !step.comparisons->empty()) {
            const auto& [a, b] = mutator_.pick(*step.comparisons);
            mutator_.learn(a);
            mutator_.learn(b);
        }
    }
    if (ending != Ending::passes || *step.call == repertoire_.claim()) {
        machine.edit_block() = block;
        machine.set_transaction(transaction);
        host_->set_cheats(std::move(cheats));
    }
    return ending;
}

void TrialRun::recruit() {
    if (!repertoire_.system.moves_of_new_contract) return;
    for (const Address& address : created_) {
        const evm::AccountEntry* account = state_.account(address);
        if (account == nullptr || !account->code) continue;
        available_.append_range(repertoire_.moves_of(address, *account->code));
    }
}

TrialRun::Ending TrialRun::make_move(Trial& trial, Trial::Step step) {
    ++calls;
    Ending ending = take(step);
    // Knowing what it compared its arguments with, the same call may get further at once.
    std::optional<Trial::Step> again;
    if (feedback_ != nullptr && step.inputs.size() > 1 && mutator_.one_in(3)) {
        again = step;
        if (!mutator_.steer(again->inputs[1].bytes, *step.comparisons)) again.reset();
    }
    // A move that reverts in a new way may be on the way to one that does not.
    if (ending != Ending::is_discarded || step_has_news_) trial.moves.push_back(std::move(step));
    if (step_has_news_) useful_moves_ = trial.moves.size();
    if (ending == Ending::passes) {
        recruit();
        ending = take(trial.claim);
        if (step_has_news_) useful_moves_ = trial.moves.size();
    }
    return ending == Ending::fails || !again ? ending : make_move(trial, *std::move(again));
}

TrialRun::Ending TrialRun::run_moves(Trial& trial) {
    available_.clear();
    for (size_t i = 1; i <= repertoire_.system.moves.size(); ++i) {
        available_.push_back(repertoire_.claim() + i);
    }
    std::vector<Trial::Step> planned = std::exchange(trial.moves, {});
    trial.moves.reserve(planned.size());
    useful_moves_ = 0;
    for (Trial::Step& step : planned) {
        if (!step.call) step.call = mutator_.pick(available_);
        if (!std::ranges::contains(available_, *step.call)) continue;
        if (make_move(trial, std::move(step)) == Ending::fails) return Ending::fails;
    }
    if (news != News::none) trial.moves.resize(useful_moves_);
    return Ending::passes;
}

TrialRun::Ending TrialRun::run(Trial& trial, Feedback* feedback, std::span<const Given> spare) {
    restore(shared_);
    trial_ = &trial;
    feedback_ = feedback;
    spare_ = spare.subspan(std::min(spare.size(), shared_inputs_.size()));
    news = News::none;
    tracer_ = nullptr;
    trial.start.resize(repertoire_.claim() - shared_calls_);
    trial.claim.call = repertoire_.claim();
    for (size_t i = 0; i < trial.start.size(); ++i) {
        trial.start[i].call = shared_calls_ + i;
        if (const Ending ending = take(trial.start[i]); ending != Ending::passes) {
            ++calls;
            return ending;
        }
    }
    tracer_ = feedback;
    if (!trial.moves.empty()) return run_moves(trial);
    ++calls;
    return take(trial.claim);
}

std::vector<Given> TrialRun::inputs_of(const Trial& trial) const {
    std::vector<Given> inputs = shared_inputs_;
    for (const Trial::Step& step : trial.start) inputs.append_range(step.inputs);
    for (const Trial::Step& step : trial.moves) inputs.append_range(step.inputs);
    inputs.append_range(trial.claim.inputs);
    return inputs;
}

std::optional<Counterexample> TrialRun::confirm(const Trial& trial) const {
    Obligation obligation{.start = obligation_.start};
    for (const Trial::Step& step : trial.moves) {
        obligation.calls.push_back(obligation_.call(*step.call));
    }
    if (referee_.step == repertoire_.claim()) obligation.calls.push_back(repertoire_.system.claim);
    const size_t last =
        referee_.step < repertoire_.claim() ? referee_.step : obligation.call_count() - 1;
    auto found = replay(obligation, last, inputs_of(trial), limits_);
    return found ? std::optional(*std::move(found)) : std::nullopt;
}

}  // namespace assay::check
