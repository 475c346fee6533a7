// Puts calls and logs into words, by a project's ABIs and those in common use.
#pragma once

#include "check/result.hpp"
#include "project/project.hpp"
#include "tools/simulate/simulator.hpp"

namespace assay::simulate {

class Decoder {
public:
    explicit Decoder(project::Project project = {});

    /// Its calls and logs, in the order in which they were made.
    [[nodiscard]] std::vector<check::TraceLine> trace_of(Step& step) const;
    /// "returns 5", "reverts: too late"
    [[nodiscard]] std::string outcome_of(const hooks::Call& call) const;
    /// "total", or nothing unless the project has the code and the slot is a variable's own.
    [[nodiscard]] std::string name_of_slot(Step& step, const Address& contract,
                                           const Word& slot) const;
    /// Null if no ABI has it. That of the given contract, which may be null, comes first.
    [[nodiscard]] const project::Function* function_of(project::Selector selector,
                                                       const project::Contract* contract) const;

private:
    [[nodiscard]] const project::Contract* contract_at(Step& step, const Address& address) const;
    [[nodiscard]] check::TraceLine line_of(Step& step, const hooks::Call& call) const;

    project::Project project_;
};

}  // namespace assay::simulate
