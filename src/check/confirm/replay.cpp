#include "check/confirm/replay.hpp"

#include "base/error.hpp"
#include "base/hex.hpp"
#include "check/confirm/call_tracer.hpp"
#include "check/confirm/line_tracer.hpp"
#include "check/machine/concrete_run.hpp"
#include "evm/machine.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

NamedValue describe(const Wish& wish, ByteView bytes) {
    if (wish.kind == Wish::Kind::values) {
        const std::vector<NamedValue> values = name_values(wish.types, bytes);
        if (values.size() == 1) return {wish.name, values[0].type, values[0].value};
    }
    for (const project::Function* function : wish.functions) {
        if (const auto arguments = project::decode_call(*function, bytes)) {
            return {wish.name, "bytes", project::format_call(*function, *arguments)};
        }
    }
    return {wish.name, "bytes", to_hex(bytes)};
}

class Replay final : public ConcreteRun {
public:
    Replay(const Obligation& obligation, std::span<const Given> inputs, const solve::Limits& limits)
        : ConcreteRun(obligation),
          inputs_(inputs),
          lines_(*obligation.start->project, referee_.locator, limits),
          calls_(*obligation.start->project) {}

    std::expected<Counterexample, std::string> run(size_t last_step) {
        first_shown_ = std::min(last_step, obligation_.start->calls.size());
        try {
            for (size_t step = 0; step <= last_step; ++step) {
                if (step == first_shown_) tracer_ = &lines_;
                if (step == last_step) lines_.pass_over_other_tests(obligation_.call(step));
                const evm::Outcome outcome = send(step);
                if (outcome.exit != Exit::success) {
                    return std::unexpected("it ends in " + std::string(name_of(outcome.exit)));
                }
            }
        } catch (const Stop& stop) {
            if (stop.kind == Stop::Kind::failed) return counterexample(stop.reason);
            return std::unexpected(stop.reason);
        } catch (const InputError& error) {
            return std::unexpected(error.what());
        }
        return std::unexpected("the test passes");
    }

private:
    const Given& next() {
        if (inputs_.empty()) throw Stop{Stop::Kind::discarded, "it asks for another input"};
        const Given& given = inputs_.front();
        inputs_ = inputs_.subspan(1);
        return given;
    }

    ByteView supply(const Wish& wish) override {
        const Bytes& bytes = next().bytes;
        if (!wish.name.empty()) found_.values.push_back(describe(wish, bytes));
        // The calls of the start are not shown, but what they are given matters.
        if (wish.name.empty() && referee_.step < first_shown_) {
            found_.values.append_range(name_values(wish.types, bytes));
        }
        return bytes;
    }

    Slots supply_storage(const Address& account) override {
        const Slots& slots = next().slots;
        for (const auto& [key, value] : slots) {
            found_.values.push_back(
                {"slot " + to_hex(key) + " of " + to_hex(account), "bytes32", to_hex(value)});
        }
        found_.script.storages.push_back(slots);
        return slots;
    }

    std::optional<Exit> enter_frame(evm::Machine& machine) override {
        const evm::BlockEnvironment before = machine.get_block();
        calls_.enter(machine, host_.get(), current_line());
        const std::optional<Exit> answer = ConcreteRun::enter_frame(machine);
        calls_.start(machine);
        if (machine.get_message().depth == Natural{0} && referee_.step >= first_shown_) {
            found_.calls.push_back(describe_call(machine, before));
        }
        return answer;
    }

    Exit exit_frame(evm::Machine& machine, Exit exit) override {
        source_ = lines_.origin_of(machine.get_output());
        calls_.leave(machine, exit);
        const bool is_outermost = machine.get_message().depth == Natural{0};
        if (is_outermost && exit == Exit::revert) revert_data_ = to_bytes(machine.get_output());
        const Exit reported = ConcreteRun::exit_frame(machine, exit);
        source_.reset();
        const bool is_move = obligation_.call(referee_.step).role == Invocation::Role::move;
        if (is_outermost && is_move && reported != exit) {
            revert_data_.reset();
            calls_.remark("reverts, but its pranks, mocks and changes to the block remain");
        }
        return reported;
    }

    void log(evm::Machine& machine, const evm::Log& log) override {
        calls_.log(log, current_line());
        ConcreteRun::log(machine, log);
    }

    [[nodiscard]] std::optional<SourceLine> current_line() const {
        const LineTracer::Range range = lines_.last_own();
        return range ? std::optional(referee_.locator.line_of(*range)) : std::nullopt;
    }

    /// Says how Forge is to tell that the last call fails.
    void finish_script() {
        const Invocation& last = obligation_.call(referee_.step);
        Script& script = found_.script;
        const bool is_claim = last.role == Invocation::Role::claim;
        if (!is_claim && !last.conduct.reverts_fail) script.only_failure = revert_data_;
        script.must_return_true = is_claim && !last.function->outputs.empty() &&
                                  last.function->outputs[0].kind == project::AbiType::Kind::boolean;
        script.has_failure_flag = last.failure_flag != nullptr || last.reads_flag;
    }

    /// The transaction that is about to run.
    Call describe_call(const evm::Machine& machine, const evm::BlockEnvironment& before) const {
        const Invocation& invocation = obligation_.call(referee_.step);
        const evm::Message& message = machine.get_message();
        if (invocation.creates()) {
            return {.sender = invocation.sender,
                    .to = invocation.target,
                    .calldata = invocation.creation_code,
                    .contract = invocation.contract->name,
                    .function = "constructor"};
        }
        Call call{.sender = message.caller,
                  .to = message.target,
                  .value = message.value,
                  .calldata = to_bytes(message.data)};
        const evm::BlockEnvironment& block = machine.get_block();
        if (block.timestamp != before.timestamp) call.timestamp = block.timestamp;
        if (block.number != before.number) call.block_number = block.number;
        call.is_move = invocation.role == Invocation::Role::move;
        call.is_wait = invocation.role == Invocation::Role::wait;
        if (call.is_wait) return call;
        const Address& origin = machine.get_transaction().origin;
        if (origin != call.sender) call.origin = origin;
        call.contract = invocation.contract->name;
        if (invocation.function != nullptr) {
            call.function = invocation.function->name;
            call.arguments = name_values(invocation.function->inputs,
                                         message.data.subspan(sizeof(project::Selector)));
        }
        return call;
    }

    Counterexample counterexample(const std::string& failure) {
        found_.failure = failure;
        if (!source_) source_ = lines_.last_own();
        if (source_) found_.source = referee_.locator.line_of(*source_);
        calls_.finish(found_);
        finish_script();
        return std::move(found_);
    }

    std::span<const Given> inputs_;
    LineTracer lines_;
    CallTracer calls_;
    /// Of the transaction that failed, if it did so by reverting.
    std::optional<Bytes> revert_data_;
    /// The calls of the start are left out, unless one of them fails.
    size_t first_shown_ = 0;
    Counterexample found_;
    std::optional<project::SourceRange> source_;
};

}  // namespace

std::expected<Counterexample, std::string> replay(const Obligation& obligation, size_t last_step,
                                                  std::span<const Given> inputs,
                                                  const solve::Limits& limits) {
    return Replay(obligation, inputs, limits).run(last_step);
}

}  // namespace assay::check
