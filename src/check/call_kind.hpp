#pragma once

#include "generated/domain.hpp"

namespace assay::check {

constexpr bool is_creation(generated::CallKind kind) {
    return kind == generated::CallKind::create || kind == generated::CallKind::create2;
}

}  // namespace assay::check
