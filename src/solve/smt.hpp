// A Z3 context: builds formulas, and checks them under a deadline.
#pragma once

#include <z3.h>

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "solve/plan.hpp"
#include "solve/solver.hpp"

namespace assay::solve {

/// Z3 gave up in the middle of a call, as when it runs out of memory.
struct SmtError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Formula {
    std::vector<Z3_ast> assertions;
    /// The expression of each gate that is a variable or an application; null for other gates.
    std::vector<Z3_ast> symbols;
};

struct SmtResult {
    Status status = Status::Unknown;
    std::vector<Word> values;  ///< With Sat: the value of each of the formula's symbols.
};

class Smt {
public:
    Smt();
    Smt(const Smt&) = delete;
    Smt& operator=(const Smt&) = delete;
    Smt(Smt&&) = delete;
    Smt& operator=(Smt&&) = delete;
    ~Smt();

    [[nodiscard]] Z3_context context() const { return context_; }

    Z3_ast integer(const Word& value);
    Z3_ast symbol(const std::string& name, Z3_sort sort);
    /// Applies the function of this name, whose arguments and result all have one sort.
    Z3_ast call(const std::string& name, std::span<const Z3_ast> arguments, Z3_sort sort);

    SmtResult check(const Formula& formula, Engine engine, unsigned seed, const Limits& limits);

private:
    class Watchdog;

    Z3_solver make_solver(Engine engine);
    std::vector<Word> read_values(Z3_solver solver, std::span<const Z3_ast> symbols);

    Z3_context context_;
    Z3_solver linear_ = nullptr;
    std::unordered_map<Word, Z3_ast> integers_;
    std::unique_ptr<Watchdog> watchdog_;
};

}  // namespace assay::solve
