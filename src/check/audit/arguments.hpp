// The scalars among a function's arguments, those within structs and arrays included.
#pragma once

#include <string>
#include <vector>

#include "check/contract/scene.hpp"

namespace assay::check::properties {

struct Argument {
    /// From the start of one encoding to that of a part of it.
    struct Step {
        size_t offset = 0;
        /// The word at `offset` says where the part is.
        bool is_indirect = false;
        /// Not zero for the item of an array whose length comes first.
        size_t stride = 0;
    };

    /// "deadline", and "orders[i].deadline".
    std::string name;
    std::string path;
    const project::AbiType* type = nullptr;
    std::vector<Step> steps;

    [[nodiscard]] bool is_address() const { return type->kind == project::AbiType::Kind::address; }
    [[nodiscard]] bool is_number() const;
    [[nodiscard]] bool is_in_array() const;

    struct Value {
        term::Term word;
        /// Whether the arrays that hold it have such an item.
        term::Term exists;
    };
    /// In the scene's run, taking the item `index` of the outermost array and the first of others.
    Value in(contract::Scene& scene, term::Term index = term::zero) const;
};

/// Null, for a door that is no function, has none.
std::vector<Argument> arguments_of(const project::Function* function);

}  // namespace assay::check::properties
