#include "check/contract/held.hpp"

#include "check/engine.hpp"

namespace assay::check::contract {

Turn::Turn(Subject& subject, Held& held) : subject_(subject), held_(held), before_(subject.limits) {
    subject.limits = limits_from_now(held.testimony.effort());
    subject.limits.deadline = std::min(subject.limits.deadline - held.spent, before_.deadline);
}

Turn::~Turn() {
    held_.spent += solve::Clock::now() - began_;
    subject_.limits = before_;
}

}  // namespace assay::check::contract
