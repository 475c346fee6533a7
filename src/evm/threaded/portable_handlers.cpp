#define ASSAY_HANDLER_TARGET
#include "evm/threaded/light_handler.hpp"

namespace assay::evm {

std::span<const Operation> portable_operations() { return light_operations<basic_sequences>; }

}  // namespace assay::evm
