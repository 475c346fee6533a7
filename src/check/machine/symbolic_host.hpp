#pragma once

#include <map>
#include <memory>
#include <span>
#include <variant>

#include "check/machine/referee.hpp"
#include "check/search/arbitrary.hpp"
#include "symbolic/domain.hpp"

namespace assay::check {

struct GrantedWish {
    Wish wish;
    Arbitrary value;
};

struct GrantedStorage {
    /// Nothing if it was arbitrary already.
    std::optional<term::Function> values;
    /// The slots that had been written.
    std::vector<Term> written;
};

using Input = std::variant<GrantedWish, GrantedStorage>;

/// What a path has left open, in order.
std::vector<std::shared_ptr<const Input>> inputs_of(const symbolic::State& state);

/// The message that starts a call. The referee fills in the rest.
symbolic::Message message_for(term::Store& store, const Invocation& call);

const CheatState& cheats_of(const symbolic::State& state);
void set_cheats_of(symbolic::State& state, CheatState cheats);

/// Makes the inputs to come differ from those that an earlier copy of the state is given.
void rename_next_inputs(symbolic::State& state);

/// Puts a referee in charge of the symbolic machine.
class SymbolicInterceptor final : public symbolic::Interceptor {
public:
    explicit SymbolicInterceptor(Referee& referee) : referee_(referee) {}
    SymbolicInterceptor(const SymbolicInterceptor&) = delete;
    SymbolicInterceptor& operator=(const SymbolicInterceptor&) = delete;
    ~SymbolicInterceptor() override;

    std::optional<Exit> enter_frame(symbolic::Domain& domain) override;
    Exit exit_frame(symbolic::Domain& domain, Exit exit) override;
    void log(symbolic::Domain& domain, Term account, std::span<const Term> topics,
             const Data& data) override;
    void access_slot(symbolic::Domain& domain, Term key, bool writes) override;
    void before_instruction(symbolic::Domain& domain) override;

    // These two take effect if the domain shows its instructions.
    Coverage* coverage = nullptr;
    std::optional<unsigned> most_instructions;

private:
    Referee& referee_;
    /// By offset in the code.
    std::map<std::shared_ptr<const symbolic::Code>, std::vector<uint64_t>> counts_;
};

}  // namespace assay::check
