#include "check/equiv/pair.hpp"

namespace assay::check::equiv {

const Record& record_of(const Machine& machine) {
    return static_cast<const Record&>(*machine.attachment);
}

Record& edit_record(Machine& machine) {
    const auto copy = std::make_shared<Record>(record_of(machine));
    machine.attachment = copy;
    return *copy;
}

std::vector<Pair> pairs_at(Inputs& inputs, const Door& door, const std::string& name) {
    term::Store& store = inputs.store;
    std::vector<Pair> pairs;
    const auto add = [&](const Data& calldata, Path path) {
        Pair& pair = pairs.emplace_back(Pair{.path = std::move(path), .calldata = calldata});
        for (const size_t side : both_sides) {
            pair.sides[side].machine = inputs.start(side, calldata);
            pair.sides[side].machine.attachment = std::make_shared<const Record>();
        }
    };
    Path path = inputs.facts;
    if (door.kind == Door::Kind::constructor) {
        add({}, path);
    } else if (door.kind == Door::Kind::function) {
        const Data calldata = inputs.calldata(name, store.constant(door.selector), path);
        add(calldata, path);
    } else {
        const Term selector = store.variable("selector", 8 * selector_size);
        const Data calldata = inputs.calldata(name, selector, path);
        for (const project::Selector listed : inputs.match.selectors) {
            path.add(store, store.ne(selector, store.constant(listed)));
        }
        add(calldata, path);
        for (unsigned size = selector_size; size-- > 0;) {
            add(symbolic::word_data(selector, size), inputs.facts);
        }
    }
    return pairs;
}

Term read_slot(symbolic::Domain& domain, Term self, bool is_transient, Term key) {
    if (!is_transient) return domain.get_storage({self, key});
    const Term target = std::exchange(domain.edit_message().target, self);
    const Term value = domain.get_transient(key);
    domain.edit_message().target = target;
    return value;
}

}  // namespace assay::check::equiv
