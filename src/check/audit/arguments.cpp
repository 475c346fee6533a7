#include "check/audit/arguments.hpp"

#include <algorithm>

namespace assay::check::properties {
namespace {

using project::AbiType;
using term::Term;
using Kind = AbiType::Kind;

constexpr size_t selector_size = 4;
/// A fixed array that is longer holds data, and no roles.
constexpr size_t most_fixed_items = 16;

void add_parts(const AbiType& type, Argument place, std::vector<Argument>& found);

void add_fields(std::span<const AbiType> fields, const Argument& holder,
                std::vector<Argument>& found) {
    size_t offset = 0;
    for (const AbiType& field : fields) {
        Argument part = holder;
        part.name = field.name;
        part.path += (holder.path.empty() ? "" : ".") + field.name;
        part.steps.push_back({offset, field.is_dynamic()});
        add_parts(field, std::move(part), found);
        offset += field.head_size();
    }
}

void add_parts(const AbiType& type, Argument place, std::vector<Argument>& found) {
    if (type.kind == Kind::tuple) return add_fields(type.components, place, found);
    if (type.kind == Kind::dynamic_array) {
        const AbiType& item = type.components.front();
        place.path += "[i]";
        place.steps.push_back({0, item.is_dynamic(), item.head_size()});
        return add_parts(item, std::move(place), found);
    }
    if (type.kind == Kind::fixed_array) {
        const AbiType& item = type.components.front();
        for (size_t i = 0; i < std::min(type.size, most_fixed_items); ++i) {
            Argument part = place;
            part.path += "[" + std::to_string(i) + "]";
            part.steps.push_back({i * item.head_size(), item.is_dynamic()});
            add_parts(item, std::move(part), found);
        }
        return;
    }
    if (type.is_dynamic()) return;
    place.type = &type;
    found.push_back(std::move(place));
}

}  // namespace

bool Argument::is_number() const {
    return type->kind == Kind::unsigned_integer && !type->internal_type.starts_with("enum ");
}

bool Argument::is_in_array() const {
    return std::ranges::any_of(steps, [](const Step& step) { return step.stride != 0; });
}

Argument::Value Argument::in(contract::Scene& scene, Term index) const {
    term::Store& store = scene.store;
    const auto word_at = [&](Term offset) { return scene.word(scene.run.calldata, offset); };
    Term start = store.constant(selector_size);
    Term exists = term::one;
    for (const Step& step : steps) {
        Term offset = store.constant(step.offset);
        if (step.stride != 0) {
            exists = store.both(exists, store.lt(index, word_at(start)));
            start = store.add(start, store.constant(symbolic::word_size));
            offset = store.mul(std::exchange(index, term::zero), store.constant(step.stride));
        }
        start = store.add(start, step.is_indirect ? word_at(store.add(start, offset)) : offset);
    }
    return {word_at(start), exists};
}

std::vector<Argument> arguments_of(const project::Function* function) {
    std::vector<Argument> found;
    if (function != nullptr) add_fields(function->inputs, {}, found);
    return found;
}

}  // namespace assay::check::properties
