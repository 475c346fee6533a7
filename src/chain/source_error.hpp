#pragma once

#include "base/error.hpp"

namespace assay::chain {

/// A node or a store cannot be used. That says nothing about the block that needed it.
class SourceError : public InputError {
public:
    using InputError::InputError;
};

}  // namespace assay::chain
