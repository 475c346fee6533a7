#include "tools/inspect/dispatch.hpp"

#include "generated/opcodes.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"

namespace assay::inspect {
namespace {

namespace op = generated::op;
using namespace std::chrono_literals;
using symbolic::Term;

constexpr auto longest_search = 2s;
constexpr unsigned most_paths = 8192;
/// No dispatcher runs as long, so a path that does is in the fallback.
constexpr unsigned most_steps = 16;
/// Zeros after the selector, since Vyper checks the size of the arguments as it dispatches.
constexpr size_t argument_bytes = 2048;
constexpr Word contract = 0xc0dec0de;
constexpr Word caller = 0xca11ca11;

/// Ends a path at the first instruction after a fork that leaves the selector one value.
class Lookout final : public symbolic::Interceptor {
public:
    struct Arrived {};

    Lookout(Term selector, Dispatch& found) : selector_(selector), found_(found) {}

    std::optional<symbolic::Exit> enter_frame(symbolic::Domain& /*domain*/) override {
        throw Arrived{};
    }
    symbolic::Exit exit_frame(symbolic::Domain& /*domain*/, symbolic::Exit exit) override {
        return exit;
    }

    /// A path that was queued runs the instruction at which it forked again.
    void begin_path() { conditions_ = SIZE_MAX; }

    void before_instruction(symbolic::Domain& domain) override {
        const symbolic::Frame& frame = domain.state.machine.frame;
        const size_t conditions = domain.state.path.conditions.size();
        const size_t branch = std::exchange(last_pc_, frame.pc);
        const bool has_forked = conditions_ != SIZE_MAX && conditions_ != conditions;
        conditions_ = conditions_ == SIZE_MAX ? conditions + 1 : conditions;
        if (!has_forked || conditions == 0) return;
        const std::optional<Word> selector = domain.only_value(selector_);
        if (!selector) return;
        Entry entry{branch, frame.pc, {}};
        for (const Term item : std::span(frame.stack).first(frame.height)) {
            entry.stack.push_back(item.is_constant() ? std::optional(domain.store.value(item))
                                                     : std::nullopt);
        }
        found_.entries.emplace(selector->low(), std::move(entry));
        throw Arrived{};
    }

private:
    Term selector_;
    Dispatch& found_;
    size_t conditions_ = 0;
    size_t last_pc_ = 0;
};

symbolic::State start_of(symbolic::Domain& domain, ByteView bytes, Term selector) {
    term::Store& store = domain.store;
    const Term self = store.constant(contract);
    const auto code = std::make_shared<const symbolic::Code>(
        domain, symbolic::constant_data(store, bytes), std::ssize(bytes));
    const symbolic::Data arguments = symbolic::constant_data(store, Bytes(argument_bytes));
    symbolic::Machine machine{.phase = symbolic::Phase::running};
    machine.frame = {
        .message = {.kind = symbolic::CallKind::call,
                    .caller = store.constant(caller),
                    .target = self,
                    .code_address = self,
                    .gas = symbolic::Nat::ample(),
                    .data = concat(domain, symbolic::word_data(selector, 4), arguments)},
        .checkpoint = machine.world,
        .code = code,
        .gas = symbolic::Nat::ample()};
    return {.machine = std::move(machine)};
}

}  // namespace

Dispatch find_dispatch(ByteView code) {
    const symbolic::Literals none;
    symbolic::Theory theory([&]() -> const auto& { return none; });
    const Term selector = theory.store.variable("selector", 32);
    Dispatch found;
    Lookout lookout(selector, found);
    symbolic::Domain domain(theory,
                            {.rules = evm::rules_of(evm::Fork::osaka),
                             .limits = symbolic::within({}, longest_search),
                             .shows_instructions = true},
                            &lookout);
    // A table may be searched in a loop.
    domain.most_forks = 256;
    domain.pending.push_back(start_of(domain, code, selector));
    for (unsigned paths = 0; !domain.pending.empty(); ++paths) {
        if (paths == most_paths || domain.settings.limits.reached()) {
            found.is_complete = false;
            break;
        }
        domain.state = std::move(domain.pending.back());
        domain.pending.pop_back();
        lookout.begin_path();
        try {
            for (unsigned step = 0;
                 step < most_steps && domain.state.machine.phase == symbolic::Phase::running;
                 ++step) {
                domain.step();
            }
        } catch (const Lookout::Arrived&) {
            continue;
        } catch (const symbolic::Stop& stop) {
            found.is_complete &= stop.kind == symbolic::Stop::Kind::infeasible;
        } catch (const symbolic::Pause&) {
            found.is_complete = false;
        } catch (const symbolic::OutOfTime&) {
            found.is_complete = false;
        }
    }
    return found;
}

struct Payability::Run final : evm::Tracer {
    void before_instruction(evm::Machine& /*machine*/, const evm::Step& step) override {
        route.push_back(step.pc);
        has_read |=
            step.opcode == op::SLOAD || (step.opcode == op::CALLDATALOAD && !step.stack.empty() &&
                                         !step.stack.back().is_zero());
    }

    std::vector<uint64_t> route;
    /// Storage or an argument.
    bool has_read = false;
    bool fails_silently = false;
};

Payability::Payability(ByteView code) {
    start_.set_account(to_address(contract), {.nonce = 1, .code = evm::make_code(code)});
    start_.set_account(to_address(caller), {.balance = 1});
    evm_.set_block({});
    evm_.set_block_hashes([](uint64_t /*number*/) { return Hash{}; });
}

Payability::Run Payability::run(ByteView calldata, const Word& value) {
    // Enough for the longest dispatcher.
    constexpr Natural gas = 12'000_n;
    Run seen;
    evm::State state = start_;
    evm_.set_state(state);
    evm_.set_tracer(&seen);
    const evm::Outcome outcome = evm_.run_message({.kind = evm::CallKind::call,
                                                   .caller = to_address(caller),
                                                   .target = to_address(contract),
                                                   .code_address = to_address(contract),
                                                   .value = value,
                                                   .gas = gas,
                                                   .data = calldata},
                                                  {});
    evm_.set_tracer(nullptr);
    seen.fails_silently = outcome.exit != evm::Exit::success &&
                          outcome.exit != evm::Exit::out_of_gas && outcome.output.empty();
    return seen;
}

bool Payability::of_calldata(ByteView calldata) {
    const Run paid = run(calldata, 1);
    return !paid.fails_silently || paid.has_read || run(calldata, 0).route == paid.route;
}

bool Payability::of_function(project::Selector selector) {
    Bytes calldata = project::encode_call({.selector = selector}, {});
    calldata.resize(calldata.size() + argument_bytes);
    return of_calldata(calldata);
}

bool Payability::of_fallback() {
    return std::ranges::any_of(std::array{Bytes{}, Bytes(4, 0xfe)}, [&](const Bytes& calldata) {
        const Run paid = run(calldata, 1);
        return !paid.fails_silently || paid.has_read;
    });
}

}  // namespace assay::inspect
