#ifdef __x86_64__
#define ASSAY_HANDLER_TARGET gnu::target("bmi,bmi2,lzcnt,movbe")
#else
#define ASSAY_HANDLER_TARGET
#endif

#include "evm/threaded/fused_sequences.hpp"
#include "evm/threaded/light_handler.hpp"

namespace assay::evm {
namespace {

constexpr auto all_sequences = [] {
    std::array<Sequence, basic_sequences.size() + std::size(fused::sequences)> all;
    std::ranges::copy(fused::sequences, std::ranges::copy(basic_sequences, all.begin()).out);
    return all;
}();

}  // namespace

std::span<const Operation> fused_operations() { return light_operations<all_sequences>; }

}  // namespace assay::evm
