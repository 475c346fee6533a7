#include "check/equiv/equiv.hpp"

namespace assay::check::equiv {

std::vector<Result> compare(const Side& /*a*/, const Side& b, const Options& /*options*/) {
    return {{.kind = ClaimKind::equivalence,
             .contract = b.name,
             .reason = "this build cannot compare contracts"}};
}

}  // namespace assay::check::equiv
