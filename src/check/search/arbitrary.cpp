#include "check/search/arbitrary.hpp"

#include <algorithm>

#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using project::AbiType;
using Kind = AbiType::Kind;
using symbolic::Buffer;
using symbolic::word_size;
using term::small;
using term::zero;

constexpr uint64_t largest_size = UINT32_MAX;
/// An array of arrays or strings needs a path for each of its lengths.
constexpr unsigned most_dynamic_items = 3;

/// How a type of one word lies in it.
struct Shape {
    Kind kind;
    unsigned bits;

    explicit Shape(const AbiType& type)
        : kind(type.kind),
          bits(kind == Kind::fixed_bytes || kind == Kind::function ? 8 * type.size : type.size) {}

    Term place(term::Store& store, Term value) const {
        if (kind == Kind::fixed_bytes || kind == Kind::function) {
            return store.shl(value, small(256 - bits));
        }
        if (kind != Kind::signed_integer) return value;
        if (bits % 8 == 0) return store.sign_extend(value, small((bits / 8) - 1));
        return store.sar(store.shl(value, small(256 - bits)), small(256 - bits));
    }
};

void flatten(const AbiType& type, std::vector<Shape>& shapes) {
    if (type.kind == Kind::fixed_array) {
        for (size_t i = 0; i < type.size; ++i) flatten(type.components[0], shapes);
    } else if (type.kind == Kind::tuple) {
        for (const AbiType& field : type.components) flatten(field, shapes);
    } else {
        shapes.emplace_back(type);
    }
}

/// Empty if any length will do.
const std::vector<uint64_t>& lengths_for(const Lengths& stated, const std::string& name,
                                         bool is_array) {
    const auto named = stated.named.find(name);
    if (named != stated.named.end()) return named->second;
    return is_array ? stated.arrays : stated.bytes;
}

bool keeps_to(const Lengths& stated, const AbiType& type, const project::AbiValue& value,
              const std::string& name) {
    const bool is_array = type.kind == Kind::dynamic_array;
    if (is_array || type.kind == Kind::bytes || type.kind == Kind::string) {
        const std::vector<uint64_t>& list = lengths_for(stated, name, is_array);
        const size_t length = is_array ? value.items.size() : value.bytes.size();
        if (!list.empty() && !std::ranges::contains(list, length)) return false;
    }
    for (size_t i = 0; i < value.items.size(); ++i) {
        const bool is_field = type.kind == Kind::tuple;
        const AbiType& item = type.components[is_field ? i : 0];
        const std::string part = is_field ? "." + item.name : "[" + std::to_string(i) + "]";
        if (item.is_dynamic() && !keeps_to(stated, item, value.items[i], name + part)) return false;
    }
    return true;
}

class Builder {
public:
    Builder(symbolic::Cursor& cursor, size_t index, const Lengths* stated)
        : cursor_(cursor), store_(cursor.store), prefix_(std::to_string(index)), stated_(stated) {}

    /// `owner` starts the name of each field: "order." or "rows".
    Data tuple(std::span<const AbiType> types, const std::string& owner = "") {
        size_t heads_size = 0;
        for (const AbiType& type : types) heads_size += type.head_size();
        Buffer buffer;
        std::vector<Term> heads;
        Term tail = store_.constant(heads_size);
        for (const AbiType& type : types) {
            if (type.is_dynamic()) {
                const Data part = dynamic(type, owner + type.name);
                buffer.copy(cursor_, tail, part);
                heads.push_back(tail);
                tail = store_.add(tail, part.size);
                continue;
            }
            std::vector<Shape> shapes;
            flatten(type, shapes);
            for (const Shape& shape : shapes) {
                heads.push_back(
                    shape.place(store_, variable(type.name, term::low_mask(shape.bits))));
            }
        }
        buffer.copy(cursor_, zero, symbolic::words_data(store_, heads));
        return buffer.read(cursor_, zero, tail);
    }

    Data fixed_bytes(int64_t size) {
        std::vector<Term> words;
        for (int64_t at = 0; at < size; at += word_size)
            words.push_back(variable("bytes", Word::max()));
        return {symbolic::words_data(store_, words).layers, zero, store_.constant(size)};
    }

    Data call(const Wish& wish) {
        const size_t count = wish.functions.size();
        const uint64_t choice = choose_up_to(count + 1, "function");
        if (choice < count) {
            const project::Function& function = *wish.functions[choice];
            prefix_ += "." + function.name;
            return with_selector(store_.constant(function.selector), tuple(function.inputs));
        }
        if (choice == count) return any_bytes(variable("size", sizeof(project::Selector) - 1));
        const Term selector = variable("selector", UINT32_MAX);
        for (const project::Function& function : wish.contract->functions) {
            cursor_.state.path.add(store_, store_.ne(selector, store_.constant(function.selector)));
        }
        return with_selector(selector, any_bytes(length(largest_size)));
    }

    std::vector<Term> lengths;

private:
    std::string fresh(const std::string& name) {
        return name + "#" + prefix_ + "." + std::to_string(count_++);
    }

    Term variable(const std::string& name, const Word& greatest) {
        return cursor_.theory.symbols.variable(fresh(name), greatest);
    }

    term::Function function(const Word& greatest) {
        return cursor_.theory.symbols.function({.name = fresh("items"), .max = greatest},
                                               symbolic::Symbols::Nature::arbitrary);
    }

    Term length(uint64_t greatest) { return lengths.emplace_back(variable("length", greatest)); }

    uint64_t choose_up_to(uint64_t last, const std::string& name) {
        const Term choice = variable(name, last);
        for (uint64_t value = 0; value < last; ++value) {
            if (cursor_.decide(store_.le(choice, store_.constant(value)))) return value;
        }
        return last;
    }

    Data with_selector(Term selector, const Data& rest) {
        return concat(cursor_, symbolic::word_data(selector, sizeof(project::Selector)), rest);
    }

    Data any_bytes(Term size) { return symbolic::generated_data(function(Word::max()), size); }

    Data any_items(const AbiType& item, Term count) {
        std::vector<Shape> shapes;
        flatten(item, shapes);
        std::vector<term::Function> fields;
        fields.reserve(shapes.size());
        for (const Shape& shape : shapes) fields.push_back(function(term::low_mask(shape.bits)));
        const auto word = [shapes, fields](term::Store& store, Term index) {
            const Term stride = store.constant(fields.size());
            const Term position = store.div(index, stride);
            Term value = zero;
            for (size_t i = 0; i < fields.size(); ++i) {
                const Term is_field = store.eq(store.mod(index, stride), store.constant(i));
                if (is_field == zero) continue;
                const Term field = shapes[i].place(store, store.apply(fields[i], {&position, 1}));
                value = store.ite(is_field, field, value);
            }
            return value;
        };
        return symbolic::generated_data(word, store_.mul(count, store_.constant(item.head_size())));
    }

    Data counted(Term count, const Data& contents) {
        Buffer buffer;
        buffer.copy(cursor_, small(word_size), contents);
        buffer.write(store_, zero, count);
        const Term size = symbolic::padded_size(store_, contents.size);
        return buffer.read(cursor_, zero, store_.add(size, small(word_size)));
    }

    /// One of the lengths that the user has stated, if there are any.
    std::optional<uint64_t> stated_length(const std::string& name, bool is_array) {
        if (stated_ == nullptr) return std::nullopt;
        const std::vector<uint64_t>& list = lengths_for(*stated_, name, is_array);
        if (list.empty()) return std::nullopt;
        const uint64_t choice = choose_up_to(list.size(), "length");
        if (choice < list.size()) return list[choice];
        std::string what = "length of " + (name.empty() ? "an argument" : name) + " (only ";
        for (const uint64_t& tried : list)
            what += std::to_string(tried) + (&tried == &list.back() ? ")" : ", ");
        const std::string flag = is_array ? "--default-array-lengths" : "--default-bytes-lengths";
        throw symbolic::Stop{symbolic::Stop::Kind::bounded, what, list.back(),
                             stated_->named.contains(name) ? "--array-lengths" : flag};
    }

    Data items(AbiType item, uint64_t count, const std::string& name) {
        std::vector<AbiType> types;
        for (uint64_t i = 0; i < count; ++i) {
            item.name = "[" + std::to_string(i) + "]";
            types.push_back(item);
        }
        return tuple(types, name);
    }

    Data dynamic(const AbiType& type, const std::string& name) {
        if (type.kind == Kind::tuple) return tuple(type.components, name + ".");
        if (type.kind == Kind::bytes || type.kind == Kind::string) {
            if (const auto size = stated_length(name, false)) {
                return counted(store_.constant(*size), fixed_bytes(*size));
            }
            const Term size = length(largest_size);
            return counted(size, any_bytes(size));
        }
        const AbiType& item = type.components[0];
        if (type.kind == Kind::fixed_array) return items(item, type.size, name);
        if (const auto count = stated_length(name, true)) {
            return counted(store_.constant(*count), items(item, *count, name));
        }
        if (!item.is_dynamic()) {
            const Term count = length(largest_size / item.head_size());
            return counted(count, any_items(item, count));
        }
        const uint64_t count = choose_up_to(most_dynamic_items + 1, "count");
        if (count > most_dynamic_items) {
            throw symbolic::Stop{symbolic::Stop::Kind::bounded, "items of a " + type.canonical(),
                                 most_dynamic_items};
        }
        return counted(store_.constant(count), items(item, count, name));
    }

    symbolic::Cursor& cursor_;
    term::Store& store_;
    std::string prefix_;
    const Lengths* stated_;
    size_t count_ = 0;
};

}  // namespace

Arbitrary make_arbitrary(symbolic::Cursor& cursor, const Wish& wish, size_t index) {
    Builder builder(cursor, index, wish.lengths);
    Data data;
    switch (wish.kind) {
        case Wish::Kind::values: data = builder.tuple(wish.types); break;
        case Wish::Kind::bytes: data = builder.fixed_bytes(wish.size); break;
        case Wish::Kind::calldata: data = builder.call(wish); break;
    }
    return {data, std::move(builder.lengths)};
}

bool has_stated_lengths(const Wish& wish, ByteView value) {
    const Lengths* stated = wish.lengths;
    if (stated == nullptr || *stated == Lengths{}) return true;
    std::span<const AbiType> types = wish.types;
    for (const project::Function* function : wish.functions) {
        if (project::leading_selector(value) != function->selector) continue;
        types = function->inputs;
        value = value.subspan(sizeof(project::Selector));
        break;
    }
    const auto values = project::decode(types, value);
    for (size_t i = 0; values && i < types.size(); ++i) {
        if (!keeps_to(*stated, types[i], (*values)[i], types[i].name)) return false;
    }
    return true;
}

}  // namespace assay::check
