#include "check/dispatch.hpp"

#include <random>

#include "evm/types.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"
#include "term/walk.hpp"

namespace assay::check {
namespace {

namespace op = generated::op;
using symbolic::Term;

constexpr unsigned most_paths = 8192;
/// No dispatcher runs as long, so a path that does is in the fallback.
constexpr unsigned most_steps = 16;
/// A table's rows are all taken as found once this many draws for each have found no other.
constexpr size_t draws_for_each_row = 32;
constexpr size_t most_rows = 1024;
constexpr Word contract = 0xc0dec0de;
constexpr Word caller = 0xca11ca11;

/// A term of the selector, with the value that it has for one row of a table.
using Row = std::pair<Term, Word>;

/// How far below the top of the stack is the place that an instruction reads or jumps to.
std::optional<size_t> depth_of_place(uint8_t opcode) {
    if (opcode == op::CODECOPY) return 1;
    if (opcode == op::MLOAD || opcode == op::JUMP || opcode == op::JUMPI) return 0;
    return std::nullopt;
}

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

/// The solver is slow on the remainders that index a table. So the rows are found by drawing
/// selectors, and each is followed apart, with its place as a constant.
class Search final : public symbolic::Interceptor {
public:
    Search(ByteView code, const solve::Limits& limits)
        : domain_(theory_,
                  {.rules = evm::rules_of(evm::Fork::osaka),
                   .limits = limits,
                   .shows_instructions = true},
                  this) {
        // A table may be searched in a loop.
        domain_.most_forks = 256;
        starts_.emplace_back(start_of(domain_, code, selector_), std::vector<Row>{});
    }

    Dispatch run() && {
        for (unsigned paths = 0; !domain_.pending.empty() || !starts_.empty(); ++paths) {
            if (paths == most_paths || domain_.settings.limits.reached()) {
                found_.is_complete = false;
                break;
            }
            if (domain_.pending.empty()) {
                std::tie(domain_.state, rows_) = std::move(starts_.back());
                starts_.pop_back();
            } else {
                domain_.state = std::move(domain_.pending.back());
                domain_.pending.pop_back();
            }
            follow_path();
        }
        return std::move(found_);
    }

private:
    struct PathIsOver {};

    void follow_path() {
        // A path that was queued runs the instruction at which it forked again.
        conditions_ = SIZE_MAX;
        try {
            for (unsigned step = 0;
                 step < most_steps && domain_.state.machine.phase == symbolic::Phase::running;
                 ++step) {
                domain_.step();
            }
        } catch (const PathIsOver&) {
            return;
        } catch (const symbolic::Stop& stop) {
            found_.is_complete &= stop.kind == symbolic::Stop::Kind::infeasible;
        } catch (const symbolic::Pause&) {
            found_.is_complete = false;
        } catch (const symbolic::OutOfTime&) {
            found_.is_complete = false;
        }
    }

    std::optional<symbolic::Exit> enter_frame(symbolic::Domain& /*domain*/) override {
        throw PathIsOver{};
    }
    symbolic::Exit exit_frame(symbolic::Domain& /*domain*/, symbolic::Exit exit) override {
        return exit;
    }

    void before_instruction(symbolic::Domain& /*domain*/) override {
        const symbolic::Frame& frame = domain_.state.machine.frame;
        const size_t conditions = domain_.state.path.conditions.size();
        const size_t branch = std::exchange(last_pc_, frame.pc);
        const bool has_forked = conditions_ != SIZE_MAX && conditions_ != conditions;
        conditions_ = conditions_ == SIZE_MAX ? conditions + 1 : conditions;
        if (has_forked && conditions > 0) end_at_function(branch);
        const std::optional<size_t> depth = depth_of_place(frame.code->opcode_at(frame.pc));
        if (depth && *depth < frame.height) split_at_table(domain_.peek(*depth));
    }

    /// Ends the path if it leaves the selector one value.
    void end_at_function(size_t branch) {
        const std::optional<Word> selector = domain_.only_value(selector_);
        if (!selector) return;
        const symbolic::Frame& frame = domain_.state.machine.frame;
        FunctionEntry entry{branch, frame.pc, {}};
        for (const Term item : std::span(frame.stack).first(frame.height)) {
            entry.stack.push_back(item.is_constant() ? std::optional(theory_.store.value(item))
                                                     : std::nullopt);
        }
        if (is_in_rows(*selector)) found_.entries.emplace(selector->low(), std::move(entry));
        throw PathIsOver{};
    }

    /// Leaves `draw_` with this selector.
    bool is_in_rows(const Word& selector) {
        draw_.set(selector_, selector);
        return std::ranges::all_of(
            rows_, [&](const Row& row) { return draw_.evaluate(row.first) == row.second; });
    }

    [[nodiscard]] bool depends_only_on_selector(Term place) const {
        return !place.is_constant() &&
               std::ranges::all_of(subterms(theory_.store, {&place, 1}), [&](Term part) {
                   const term::Op kind = theory_.store.op(part);
                   return part == selector_ ||
                          (kind != term::Op::Variable && kind != term::Op::Apply);
               });
    }

    /// Empty if the path takes too few selectors for drawing to find them.
    std::set<Word> draw_values(Term place) {
        const auto holds = [&](Term condition) {
            return !depends_only_on_selector(condition) || draw_.holds(condition);
        };
        std::set<Word> values;
        size_t misses = 0;
        for (size_t idle = 0; idle < draws_for_each_row * (values.size() + 1);) {
            if (!is_in_rows(random_()) ||
                !std::ranges::all_of(domain_.state.path.conditions, holds)) {
                if (++misses == draws_for_each_row * most_rows) return {};
                continue;
            }
            misses = 0;
            idle = values.insert(draw_.evaluate(place)).second ? 0 : idle + 1;
            if (values.size() <= most_rows) continue;
            found_.is_complete = false;
            throw PathIsOver{};
        }
        return values;
    }

    void split_at_table(Term place) {
        if (!depends_only_on_selector(place)) return;
        const std::set<Word> values = draw_values(place);
        for (const Word& value : values) {
            auto& [state, rows] = starts_.emplace_back(domain_.state, rows_);
            std::ranges::replace(state.machine.frame.stack, place, theory_.store.constant(value));
            rows.emplace_back(place, value);
        }
        if (!values.empty()) throw PathIsOver{};
    }

    const symbolic::Literals no_literals_;
    symbolic::Theory theory_{[this]() -> const auto& { return no_literals_; }};
    const Term selector_ = theory_.store.variable("selector", 32);
    symbolic::Domain domain_;
    term::Model draw_{theory_.store};
    std::mt19937 random_{1};  // NOLINT(*-random-generator-seed, cert-*): runs must repeat.
    /// Each is followed to its last path before the next begins.
    std::vector<std::pair<symbolic::State, std::vector<Row>>> starts_;
    /// Those that the paths under way have come through. Their conditions do not say so.
    std::vector<Row> rows_;
    Dispatch found_;
    size_t conditions_ = 0;
    size_t last_pc_ = 0;
};

}  // namespace

Dispatch find_dispatch(ByteView code, std::chrono::steady_clock::duration budget,
                       std::stop_token stop) {
    return Search(code, symbolic::within({.stop = std::move(stop)}, budget)).run();
}

}  // namespace assay::check
