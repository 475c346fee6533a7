#include "evm/threaded/window.hpp"

namespace assay::evm {

[[clang::preserve_most]] Exit pay_for_memory_of(Frame& frame, Natural offset, Natural size) {
    Machine& machine = *frame.machine;
    // With the bounds known, the compiler drops the saturation from the printed arithmetic.
    constexpr Natural bound{uint64_t{1} << 30U};
    if (offset < bound && size < bound && machine.get_memory_size() < bound) {
        [[clang::always_inline]] return generated::pay_for_memory(machine, offset.value,
                                                                  size.value);
    }
    [[clang::noinline]] return generated::pay_for_memory(machine, offset.value, size.value);
}

}  // namespace assay::evm
