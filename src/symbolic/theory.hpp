#pragma once

#include "solve/solver.hpp"
#include "symbolic/hashes.hpp"
#include "symbolic/signatures.hpp"
#include "symbolic/symbols.hpp"

namespace assay::symbolic {

class Chain;
class Code;

/// The terms of one exploration, what is true of them on every path, and a solver that knows it.
/// It belongs to one thread. A copy has the same terms, so states carry over to it.
class Theory {
public:
    explicit Theory(FindLiterals literals);
    Theory(const Theory& other);
    Theory& operator=(const Theory&) = delete;

    /// What GAS gives the nth time that it runs in an unmetered frame: anything, but less each
    /// time.
    Term gas_reading(uint32_t frame, uint32_t index);
    [[nodiscard]] bool is_gas_reading(Term term) const;
    uint32_t next_frame_serial() { return ++frames_; }

    term::Store store;
    Symbols symbols;
    Hashes hashes;
    Signatures signatures;
    solve::Solver solver;
    /// What lies under every world, if anything does, and the code read from it, by address.
    Chain* chain = nullptr;
    std::map<Word, std::shared_ptr<const Code>> chain_codes;

private:
    void start();
    void order_gas_readings(const term::Model& model, std::span<const Term> applications,
                            std::vector<Term>& lemmas);

    term::Function gas_;
    uint32_t frames_ = 0;
};

}  // namespace assay::symbolic
