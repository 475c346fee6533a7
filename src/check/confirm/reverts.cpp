#include "check/confirm/reverts.hpp"

#include <algorithm>

namespace assay::check {
namespace {

constexpr uint64_t longest_reason = 1024;

}  // namespace

std::string describe_revert(term::Store& store, const project::Project& project,
                            const symbolic::State& state) {
    if (state.machine.exit != symbolic::Exit::revert) {
        std::string name{name_of(state.machine.exit)};
        std::ranges::replace(name, '_', ' ');
        return name;
    }
    // Where the data is symbolic, the witness picks one of its values.
    const term::Model blank(store);
    const term::Model& model = state.path.witness ? *state.path.witness : blank;
    symbolic::Data output = state.machine.frame.output;
    if (model.evaluate(output.size) > longest_reason) output.size = store.constant(longest_reason);
    const Bytes bytes = evaluate(store, model, output);
    const auto selector = project::leading_selector(bytes);
    const bool has_reason =
        !selector || selector == project::error_selector || selector == project::panic_selector;
    return has_reason ? project.describe_revert(bytes) : project.describe_revert(*selector);
}

}  // namespace assay::check
