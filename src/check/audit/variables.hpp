// The contract's named state: each scalar in its storage, its immutables, and its getters.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "check/audit/survey.hpp"

namespace assay::check::properties {

struct Variable {
    enum class Home : uint8_t { storage, immutable, constant, getter };
    struct Key {
        /// From `Survey::key`.
        Term placeholder;
        std::string type;
    };

    Home home = Home::storage;
    /// "owner", "grants.total" for a field of a mapping's entries, or "balanceOf()".
    std::string name;
    /// As in Solidity, but "address" for a contract too.
    std::string type;
    /// The outermost first.
    std::vector<Key> keys{};
    /// A formula in the keys.
    Term value{};
    /// Where the value is one field of one slot, whatever its home.
    std::optional<contract::Family> place{};
    /// Where it is, or is part of, one item of a short array of fixed size: "votes[1]".
    std::optional<unsigned> item{};

    [[nodiscard]] bool is_number() const { return type.starts_with("uint"); }
    /// Only a mapping's entries can be summed.
    [[nodiscard]] bool is_in_array() const {
        return std::ranges::contains(keys, "index", &Key::type);
    }
    [[nodiscard]] bool has_keys(Words types) const;
    /// Its name without that of the struct that holds it.
    [[nodiscard]] std::string last_name() const { return name.substr(name.rfind('.') + 1); }
    [[nodiscard]] NamedValue as(std::string role) const { return {std::move(role), type, name}; }
};

/// A number that is written out in the code.
Variable literal(const term::Store& store, Term value);

/// That of an array is "index".
unsigned bits_of_key(std::string_view type);

/// Those in the storage layout, short of strings and packed arrays, then the immutables and
/// constants.
const std::vector<Variable>& variables_of(Survey& survey);
/// The first slot of each stored `bytes`, which has the length, and the contents if they are short.
const std::vector<Variable>& byte_strings_of(Survey& survey);

/// The members of its type as constants, if that is an enum.
std::vector<Variable> members_of(Survey& survey, const Variable& variable);

/// A view function of scalars. Nothing if it calls unknown code or cannot be explored in full.
std::optional<Variable> getter(Survey& survey, const project::Function& function);
/// By its signature: "balanceOf(address)".
std::optional<Variable> getter(Survey& survey, std::string_view signature);
/// The first one without arguments, of this type, that `is_called` one of the names.
std::optional<Variable> getter(Survey& survey, std::string_view type, Words names);

/// What assay.toml binds a role to. Throws InputError unless that is a variable or a getter with so
/// many keys.
std::optional<Variable> bound_variable(Survey& survey, const std::string& role, size_t key_count);

/// The formula for one of its entries.
Term entry_of(Survey& survey, const Variable& variable, const std::vector<Term>& keys);
/// The entry of a stored variable with one key, where that key is a term of the scene's run.
Term stored_entry(Survey& survey, Scene& scene, const Snapshot& moment, const Variable& variable,
                  Term key);
/// Nothing unless the slot, of a symbolic run or a formula, is seen to be that of an entry.
/// An item of a fixed array at an index that is not constant may be any of them.
std::optional<std::vector<Term>> keys_in(Survey& survey, const Variable& variable, Term slot);
/// The variables whose values a formula uses, constants aside.
std::vector<const Variable*> variables_in(Survey& survey, Term formula);

/// A write that may change a variable, in one of the survey's actions. Its terms are that run's.
struct Change {
    const Run* run = nullptr;
    const Event* write = nullptr;
    std::vector<Term> keys;
    Term before;
    Term after;
};

std::vector<Change> changes_of(Survey& survey, const Variable& variable);
/// The same for some events of any run, concrete ones too.
std::vector<Change> changes_in(Survey& survey, const Variable& variable, const Run& run,
                               size_t from = 0, size_t to = SIZE_MAX);
/// The keys of the entries that a run writes, or reads.
std::vector<std::vector<Term>> keys_used(Survey& survey, const Variable& variable, const Run& run,
                                         Event::Kind how);

}  // namespace assay::check::properties
