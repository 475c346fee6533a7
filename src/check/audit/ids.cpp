#include "check/audit/ids.hpp"

#include "check/audit/property.hpp"

namespace assay::check {

std::vector<std::string> property_ids() {
    std::vector<std::string> ids;
    for (const auto& property : properties::all_properties()) ids.emplace_back(property.id);
    return ids;
}

}  // namespace assay::check
