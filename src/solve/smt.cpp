#include "solve/smt.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace assay::solve {
namespace {

using namespace std::chrono_literals;

/// Holds a reference to one of Z3's counted objects.
template <typename Handle, auto Retain, auto Release>
class Counted {
public:
    Counted(Z3_context context, Handle handle) : context_(context), handle_(handle) {
        Retain(context, handle);
    }
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    Counted(Counted&&) = delete;
    Counted& operator=(Counted&&) = delete;
    ~Counted() { Release(context_, handle_); }

    Handle operator*() const { return handle_; }

private:
    Z3_context context_;
    Handle handle_;
};

using CountedModel = Counted<Z3_model, Z3_model_inc_ref, Z3_model_dec_ref>;
using CountedParams = Counted<Z3_params, Z3_params_inc_ref, Z3_params_dec_ref>;
using CountedSolver = Counted<Z3_solver, Z3_solver_inc_ref, Z3_solver_dec_ref>;
using CountedTactic = Counted<Z3_tactic, Z3_tactic_inc_ref, Z3_tactic_dec_ref>;

bool is_over_memory(const Limits& limits) {
    return Z3_get_estimated_alloc_size() > limits.z3_bytes;
}

/// All threads share the memory, so bit-blasting, which takes the most, is the first to give way.
Limits limits_for(Engine engine, Limits limits) {
    if (engine == Engine::BitBlast) limits.z3_bytes -= limits.z3_bytes / 4;
    return limits;
}

Z3_context make_context() {
    Z3_config config = Z3_mk_config();
    Z3_context context = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(context, [](Z3_context failed, Z3_error_code code) {
        throw SmtError(std::string("Z3 failed: ") + Z3_get_error_msg(failed, code));
    });
    return context;
}

Z3_solver solver_from_tactic(Z3_context context, const char* name) {
    const CountedTactic tactic(context, Z3_mk_tactic(context, name));
    return Z3_mk_solver_from_tactic(context, *tactic);
}

}  // namespace

/// Interrupts a check that has reached its limits. Z3's own time-out costs more to set than an easy
/// query takes, and cannot be cancelled.
class Smt::Watchdog {
public:
    explicit Watchdog(Z3_context context)
        : context_(context), thread_([this](const std::stop_token& stop) { run(stop); }) {}

    Z3_lbool check(Z3_solver solver, const Limits& limits) {
        const Z3_lbool outcome = check_watched(solver, limits);
        // An interruption of the context lasts until its next check, and fails all calls till then.
        if (interruptions_ > 1) {
            const CountedSolver idle(context_, solver_from_tactic(context_, "skip"));
            Z3_solver_check(context_, *idle);
        }
        return outcome;
    }

    /// During the last check, which has freed much of that memory by the time it returns.
    [[nodiscard]] bool saw_memory_run_out() const { return ran_out_; }

private:
    Z3_lbool check_watched(Z3_solver solver, const Limits& limits) {
        const auto release = [](Watchdog* self) { self->watch(nullptr, {}); };
        const std::unique_ptr<Watchdog, decltype(release)> watching(this);
        watch(solver, limits);
        return Z3_solver_check(context_, solver);
    }

    void watch(Z3_solver solver, const Limits& limits) {
        const std::scoped_lock lock(mutex_);
        solver_ = solver;
        limits_ = limits;
        if (solver == nullptr) return;
        ran_out_ = false;
        interruptions_ = 0;
        wake_.notify_one();
    }

    /// One that comes just as a check starts is lost, and the solver then ignores all others. So
    /// the later ones go to the context.
    void interrupt() {
        if (interruptions_++ == 0) return Z3_solver_interrupt(context_, solver_);
        Z3_interrupt(context_);
    }

    void run(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (wake_.wait(lock, stop, [&] { return solver_ != nullptr; }) &&
               !stop.stop_requested()) {
            if (is_over_memory(limits_)) ran_out_ = true;
            if (ran_out_ || limits_.reached()) interrupt();
            wake_.wait_for(lock, stop, 5ms, [] { return false; });
        }
    }

    Z3_context context_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    Z3_solver solver_ = nullptr;
    Limits limits_;
    bool ran_out_ = false;
    size_t interruptions_ = 0;
    std::jthread thread_;
};

Smt::Smt() : context_(make_context()), watchdog_(std::make_unique<Watchdog>(context_)) {}

Smt::~Smt() {
    watchdog_.reset();
    if (linear_ != nullptr) Z3_solver_dec_ref(context_, linear_);
    Z3_del_context(context_);
}

Z3_ast Smt::integer(const Word& value) {
    Z3_ast& known = integers_[value];
    if (known == nullptr) {
        known = Z3_mk_numeral(context_, to_decimal(value).c_str(), Z3_mk_int_sort(context_));
    }
    return known;
}

Z3_ast Smt::symbol(const std::string& name, Z3_sort sort) {
    return Z3_mk_const(context_, Z3_mk_string_symbol(context_, name.c_str()), sort);
}

Z3_ast Smt::call(const std::string& name, std::span<const Z3_ast> arguments, Z3_sort sort) {
    const std::vector<Z3_sort> domain(arguments.size(), sort);
    Z3_func_decl function = Z3_mk_func_decl(context_, Z3_mk_string_symbol(context_, name.c_str()),
                                            domain.size(), domain.data(), sort);
    return Z3_mk_app(context_, function, arguments.size(), arguments.data());
}

Z3_solver Smt::make_solver(Engine engine) {
    switch (engine) {
        case Engine::Linear:
            if (linear_ == nullptr) {
                linear_ = Z3_mk_simple_solver(context_);
                Z3_solver_inc_ref(context_, linear_);
            }
            return linear_;
        case Engine::Nonlinear: return Z3_mk_simple_solver(context_);
        case Engine::Algebraic: return solver_from_tactic(context_, "qfnra-nlsat");
        case Engine::BitBlast: return solver_from_tactic(context_, "qfufbv");
    }
    std::unreachable();
}

std::vector<Word> Smt::read_values(Z3_solver solver, std::span<const Z3_ast> symbols) {
    const CountedModel model(context_, Z3_solver_get_model(context_, solver));
    std::vector<Word> values(symbols.size());
    for (size_t i = 0; i < symbols.size(); ++i) {
        if (symbols[i] == nullptr) continue;
        Z3_ast value = nullptr;
        if (!Z3_model_eval(context_, *model, symbols[i], true, &value)) continue;
        // Anything but a word leaves zero, and the model's check against the terms decides.
        const std::string_view digits =
            Z3_is_numeral_ast(context_, value) ? Z3_get_numeral_string(context_, value) : "";
        for (const char digit : digits) values[i] = (values[i] * 10) + (digit - '0');
    }
    return values;
}

SmtResult Smt::check(const Formula& formula, Engine engine, unsigned seed, const Limits& limits) {
    const CountedSolver solver(context_, make_solver(engine));
    if (seed != 0 && engine != Engine::Linear) {
        const CountedParams params(context_, Z3_mk_params(context_));
        Z3_params_set_uint(context_, *params, Z3_mk_string_symbol(context_, "random_seed"), seed);
        Z3_solver_set_params(context_, *solver, *params);
    }
    if (engine == Engine::Linear) Z3_solver_push(context_, *solver);
    for (Z3_ast assertion : formula.assertions) Z3_solver_assert(context_, *solver, assertion);

    SmtResult result;
    const Z3_lbool outcome = watchdog_->check(*solver, limits_for(engine, limits));
    if (outcome == Z3_L_UNDEF && watchdog_->saw_memory_run_out()) {
        throw SmtError("the solver ran out of memory");
    }
    if (outcome == Z3_L_FALSE) result.status = Status::Unsat;
    if (outcome == Z3_L_TRUE) result = {Status::Sat, read_values(*solver, formula.symbols)};
    if (engine == Engine::Linear) Z3_solver_pop(context_, *solver, 1);
    return result;
}

}  // namespace assay::solve
