#include "check/audit/variables.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "lang/scope.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {
namespace {

using project::StorageType;
using Encoding = StorageType::Encoding;

/// A struct may hold a mapping to its own type.
constexpr size_t most_keys = 3;
/// A fixed array that is longer holds data, and no roles.
constexpr unsigned most_items = 8;

std::string plain_type(std::string_view label) {
    const bool is_address = label.starts_with("contract ") || label.starts_with("address");
    return std::string(is_address ? "address" : label);
}

Variable::Key next_key(Survey& survey, const Variable& variable, const std::string& type) {
    const unsigned bits = bits_of_key(type);
    return {survey.key(static_cast<unsigned>(variable.keys.size()), bits), type};
}

struct Catalogue {
    std::vector<Variable> variables;
    std::vector<Variable> byte_strings;

    void add_stored(Survey& survey, Variable outer, const std::string& type_name, Term slot,
                    unsigned offset) {
        const auto& types = survey.contract.storage.types;
        const StorageType& type = types.at(type_name);
        Scene& scene = survey.session.scene();
        if (type.encoding == Encoding::mapping) {
            const StorageType& key = types.at(type.key);
            if (key.encoding == Encoding::bytes || outer.keys.size() == most_keys) return;
            outer.keys.push_back(next_key(survey, outer, plain_type(key.label)));
            const Term entry = scene.entry(slot, outer.keys.back().placeholder);
            return add_stored(survey, std::move(outer), type.value, entry, 0);
        }
        if (type.encoding == Encoding::dynamic_array && outer.keys.size() < most_keys) {
            // Items that share slots are left out.
            const Word size = types.at(type.value).size_in_bytes;
            if (size < Word{symbolic::word_size}) return;
            outer.keys.push_back(next_key(survey, outer, "index"));
            const Term stride = survey.store.constant(size / symbolic::word_size);
            const Term offset_of_item = survey.store.mul(outer.keys.back().placeholder, stride);
            return add_stored(survey, std::move(outer), type.value,
                              survey.store.add(scene.items(slot), offset_of_item), 0);
        }
        for (const project::StorageVariable& member : type.members) {
            Variable field = outer;
            field.name += "." + member.name;
            const Term place = survey.store.add(slot, survey.store.constant(member.slot));
            add_stored(survey, std::move(field), member.type, place, member.offset);
        }
        const bool is_bytes = type.label == "bytes";
        if ((type.encoding != Encoding::inplace && !is_bytes) || !type.members.empty()) return;
        if (!type.value.empty()) return add_items(survey, outer, type, slot);
        const Field field{8 * offset, static_cast<unsigned>(8 * type.size_in_bytes.low())};
        outer.type = plain_type(type.label);
        outer.value = field.in(survey.store, scene.storage(survey.session.start(), slot));
        outer.place = {slot, field};
        (is_bytes ? byte_strings : variables).push_back(std::move(outer));
    }

    void add_items(Survey& survey, const Variable& array, const StorageType& type, Term slot) {
        const Word count{std::strtoull(&type.label.at(type.label.rfind('[') + 1), nullptr, 10)};
        if (array.item || count > Word{most_items}) return;
        const uint64_t size = survey.contract.storage.types.at(type.value).size_in_bytes.low();
        const uint64_t per_slot = std::max<uint64_t>(1, symbolic::word_size / size);
        const uint64_t slots = std::max<uint64_t>(1, size / symbolic::word_size);
        for (unsigned i = 0; i < count.low(); ++i) {
            Variable item = array;
            item.name += "[" + std::to_string(i) + "]";
            item.item = i;
            const Term place = survey.store.add(slot, survey.store.constant(i / per_slot * slots));
            add_stored(survey, std::move(item), type.value, place, i % per_slot * size);
        }
    }

    void add_immutable(Survey& survey, const project::Placeholder& immutable) {
        const Term value = survey.session.scene().immutable(immutable);
        const auto is_it = [&](const Variable& known) {
            return known.name == immutable.name && known.value == value;
        };
        if (std::ranges::any_of(variables, is_it)) return;
        const project::Node* declaration =
            immutable.declaration
                ? survey.project.syntax->at(*immutable.declaration, "VariableDeclaration")
                : nullptr;
        if (declaration == nullptr) return;
        variables.push_back({.home = Variable::Home::immutable,
                             .name = immutable.name,
                             .type = plain_type(declaration->type()),
                             .value = value});
    }

    void add_constant(Survey& survey, const project::Node& declaration) {
        if (!declaration.is("VariableDeclaration") || !declaration.flag("constant")) return;
        if (!declaration.type().contains("int")) return;
        try {
            const lang::Expr meaning =
                lang::SolidityScope(survey.project, survey.contract).meaning_of(declaration);
            if (meaning.kind != lang::Expr::Kind::constant) return;
            variables.push_back(
                {.home = Variable::Home::constant,
                 .name = std::string(declaration.name()),
                 .type = std::string(declaration.type()),
                 .value = survey.store.constant(lang::wrap_to_word(meaning.value))});
        } catch (const InputError&) {
            // One that cannot be computed can play no role.
            return;
        }
    }
};

Catalogue catalogue_of(Survey& survey) {
    Catalogue catalogue;
    if (!survey.project.syntax) return catalogue;
    for (const project::StorageVariable& stored : survey.contract.storage.variables) {
        const Term slot = survey.store.constant(stored.slot);
        catalogue.add_stored(survey, {.name = stored.name, .type = ""}, stored.type, slot,
                             stored.offset);
    }
    for (const project::Placeholder& immutable : survey.contract.runtime.immutables) {
        catalogue.add_immutable(survey, immutable);
    }
    for (const project::Node* base :
         project::linearised_bases(survey.project.syntax->of(survey.contract))) {
        for (const project::Node* member : base->children("nodes"))
            catalogue.add_constant(survey, *member);
    }
    return catalogue;
}

std::optional<contract::Family> place_of(Survey& survey, Term value) {
    term::Store& store = survey.store;
    const std::vector<Term> reads = survey.reads_in(value);
    if (reads.size() != 1) return std::nullopt;
    const Term slot = store.operand(reads.front(), 0);
    const Term word = survey.session.scene().storage(survey.session.start(), slot);
    unsigned width = 256;
    while (width > 8 && (store.facts(value).may >> (width - 8)).is_zero()) width -= 8;
    for (unsigned from = 0; from + width <= 256; from += 8) {
        const Field field{from, width};
        const Term stored = field.in(store, word);
        if (stored == value || store.truth(stored) == value) return contract::Family{slot, field};
    }
    return std::nullopt;
}

/// Binds the index of an array to what gives an item this offset.
bool match_index(Survey& survey, Term pattern, Term offset, term::Substitution& keys) {
    term::Store& store = survey.store;
    const Term key = term::subterms(store, {&pattern, 1}).front();
    const auto offset_at = [&](Term index) {
        return term::substitute(store, pattern, {{key, index}});
    };
    const Term first = offset_at(term::zero);
    std::vector<Term> indices = term::subterms(store, {&offset, 1});
    if (offset.is_constant()) indices = {store.div(offset, store.sub(offset_at(term::one), first))};
    const auto found = std::ranges::find(indices, offset, offset_at);
    if (found != indices.end()) keys[key] = *found;
    return found != indices.end();
}

/// Binds the keys of a pattern to the parts of a term.
bool match(Survey& survey, Term pattern, Term term, term::Substitution& keys) {
    term::Store& store = survey.store;
    if (pattern.is_constant()) return pattern == term;
    if (const auto general = survey.theory.hashes.derive(pattern)) {
        const auto special = survey.theory.hashes.derive(term);
        if (!special || special->input.size != general->input.size) return false;
        if (general->offset.is_constant()
                ? special->offset != general->offset
                : !match_index(survey, general->offset, special->offset, keys))
            return false;
        for (size_t i = 0; i < general->input.words.size(); ++i) {
            if (!match(survey, general->input.words[i], special->input.words[i], keys))
                return false;
        }
        return true;
    }
    // A key, which hand-written layouts put beside constant bits.
    const term::Facts facts = store.facts(pattern);
    const Word open = facts.may & ~facts.must;
    const Term fixed = store.bit_and(term, store.constant(~open));
    const Term key = term::subterms(store, {&pattern, 1}).front();
    if (key != pattern && fixed != store.constant(facts.must)) return false;
    unsigned shift = 0;
    while (((open >> shift) & Word{1}).is_zero()) ++shift;
    keys[key] = key == pattern ? term : store.slice(term, shift, 256 - shift);
    return true;
}

/// The same, if some part of the slot's offset is taken for the index of the variable's item.
bool match_item(Survey& survey, const Variable& variable, Term slot, term::Substitution& keys) {
    const auto derived = survey.theory.hashes.derive(slot);
    const Term offset = derived ? derived->offset : slot;
    return std::ranges::any_of(term::subterms(survey.store, {&offset, 1}), [&](Term part) {
        const term::Op op = survey.store.op(part);
        if (op != term::Op::Variable && op != term::Op::Apply && op != term::Op::Slice)
            return false;
        const Term at_item = survey.with(slot, {{part, term::small(*variable.item)}});
        return match(survey, variable.place->pattern, at_item, keys);
    });
}

}  // namespace

Variable literal(const term::Store& store, Term value) {
    return {.home = Variable::Home::constant,
            .name = to_decimal(store.value(value)),
            .type = "uint256",
            .value = value};
}

unsigned bits_of_key(std::string_view type) {
    constexpr unsigned index_bits = 64;
    if (type == "index") return index_bits;
    return type == "address" ? symbolic::address_bits : 256;
}

bool Variable::has_keys(Words types) const {
    return std::ranges::equal(keys, types, {}, &Key::type);
}

const std::vector<Variable>& variables_of(Survey& survey) {
    return survey.once(catalogue_of).variables;
}

const std::vector<Variable>& byte_strings_of(Survey& survey) {
    return survey.once(catalogue_of).byte_strings;
}

std::vector<Variable> members_of(Survey& survey, const Variable& variable) {
    if (!variable.type.starts_with("enum ")) return {};
    for (const project::Node* base :
         project::linearised_bases(survey.project.syntax->of(survey.contract))) {
        for (const project::Node* type : base->descendants("UserDefinedTypeName")) {
            if (type->type() != variable.type || type->declaration() == nullptr) continue;
            std::vector<Variable> members;
            for (const project::Node* member : type->declaration()->children("members")) {
                members.push_back(literal(survey.store, survey.store.constant(members.size())));
                members.back().name = member->name();
            }
            return members;
        }
    }
    return {};
}

std::optional<Variable> getter(Survey& survey, const project::Function& function) {
    const auto is_scalar = [](const project::AbiType& type) {
        return !type.is_dynamic() && type.components.empty();
    };
    if (function.mutability > project::Mutability::view || function.outputs.size() != 1 ||
        !is_scalar(function.outputs.front()) || !std::ranges::all_of(function.inputs, is_scalar)) {
        return std::nullopt;
    }
    Variable variable{.home = Variable::Home::getter,
                      .name = function.name + "()",
                      .type = function.outputs.front().canonical()};
    std::vector<Term> arguments;
    for (const project::AbiType& input : function.inputs) {
        variable.keys.push_back(next_key(survey, variable, input.canonical()));
        arguments.push_back(variable.keys.back().placeholder);
    }
    const auto view = survey.session.view(function, arguments);
    if (!view) return std::nullopt;
    variable.value = view->value;
    variable.place = place_of(survey, view->value);
    return variable;
}

std::optional<Variable> getter(Survey& survey, std::string_view signature) {
    const project::Function* function = survey.contract.find_function(signature);
    return function != nullptr ? getter(survey, *function) : std::nullopt;
}

std::optional<Variable> getter(Survey& survey, std::string_view type, Words names) {
    for (const project::Function& function : survey.contract.functions) {
        if (!function.inputs.empty() || !is_called(function.name, names)) continue;
        auto found = getter(survey, function);
        if (found && found->type.starts_with(type)) return found;
    }
    return std::nullopt;
}

std::optional<Variable> bound_variable(Survey& survey, const std::string& role, size_t key_count) {
    const project::Binding* binding = survey.binding(role);
    if (binding == nullptr) return std::nullopt;
    std::vector<std::string> names;
    for (const Variable& variable : variables_of(survey)) {
        if (variable.keys.size() != key_count) continue;
        if (variable.name == binding->name) return variable;
        names.push_back(variable.name);
    }
    for (const project::Function& function : survey.contract.functions) {
        if (function.inputs.size() != key_count) continue;
        names.push_back(function.name);
        if (function.name != binding->name) continue;
        if (auto found = getter(survey, function)) return found;
        names.pop_back();
    }
    throw InputError(binding->place + ": `" + role + "` needs a variable or a getter with " +
                     std::to_string(key_count) + (key_count == 1 ? " key" : " keys") + ", and " +
                     survey.contract.name + " has none named `" + binding->name + "`" +
                     suggestion(binding->name, names));
}

Term entry_of(Survey& survey, const Variable& variable, const std::vector<Term>& keys) {
    term::Substitution chosen;
    for (size_t i = 0; i < keys.size(); ++i) chosen[variable.keys.at(i).placeholder] = keys[i];
    return survey.with(variable.value, chosen);
}

Term stored_entry(Survey& survey, Scene& scene, const Snapshot& moment, const Variable& variable,
                  Term key) {
    const Term slot =
        survey.with(variable.place->pattern, {{variable.keys.front().placeholder, key}});
    return variable.place->field.in(scene.store, scene.storage(moment, slot));
}

std::optional<std::vector<Term>> keys_in(Survey& survey, const Variable& variable, Term slot) {
    term::Substitution found;
    if (!variable.place || (!match(survey, variable.place->pattern, slot, found) &&
                            !(variable.item && match_item(survey, variable, slot, found))))
        return std::nullopt;
    std::vector<Term> keys;
    keys.reserve(variable.keys.size());
    for (const Variable::Key& key : variable.keys) keys.push_back(found[key.placeholder]);
    return keys;
}

std::vector<const Variable*> variables_in(Survey& survey, Term formula) {
    term::Store& store = survey.store;
    const std::vector<Term> reads = survey.reads_in(formula);
    const auto is_used = [&](const Variable& variable) {
        if (variable.home == Variable::Home::constant) return false;
        if (!variable.place) return survey.contains(formula, variable.value);
        return std::ranges::any_of(reads, [&](Term read) {
            if (!keys_in(survey, variable, store.operand(read, 0))) return false;
            // Others may share the slot, so see whether this field's bits matter.
            const Word mask = variable.place->field.mask();
            const Term rest = store.bit_and(read, store.constant(~mask));
            return term::substitute(store, formula, {{read, rest}}) != formula;
        });
    };
    std::vector<const Variable*> found;
    for (const Variable& variable : variables_of(survey)) {
        if (is_used(variable)) found.push_back(&variable);
    }
    return found;
}

std::vector<Change> changes_of(Survey& survey, const Variable& variable) {
    std::vector<Change> changes;
    for (const Run* run : survey.actions())
        changes.append_range(changes_in(survey, variable, *run));
    return changes;
}

std::vector<Change> changes_in(Survey& survey, const Variable& variable, const Run& run,
                               size_t from, size_t to) {
    std::vector<Change> changes;
    for (size_t i = from; variable.place && i < std::min(to, run.events.size()); ++i) {
        const Event& event = run.events[i];
        if (event.kind != Event::Kind::write || event.is_transient || event.is_undone) continue;
        auto keys = keys_in(survey, variable, event.slot);
        if (!keys) continue;
        const Term before = variable.place->field.in(survey.store, event.old);
        const Term after = variable.place->field.in(survey.store, event.value);
        if (before != after) changes.push_back({&run, &event, *std::move(keys), before, after});
    }
    return changes;
}

std::vector<std::vector<Term>> keys_used(Survey& survey, const Variable& variable, const Run& run,
                                         Event::Kind how) {
    std::vector<std::vector<Term>> used;
    for (const Event& event : run.events) {
        if (event.kind != how || event.is_transient) continue;
        const auto keys = keys_in(survey, variable, event.slot);
        if (keys && !std::ranges::contains(used, *keys)) used.push_back(*keys);
    }
    return used;
}

}  // namespace assay::check::properties
