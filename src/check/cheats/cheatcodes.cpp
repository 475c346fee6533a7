#include "check/cheats/cheatcodes.hpp"

#include <map>

#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using project::Selector;
using symbolic::unsupported;
using symbolic::word_size;

/// Thrown once the output has been set.
struct Refusal {};

struct Known {
    project::Signature signature;
    std::function<void(const Cheat&)> run;
};

std::map<Selector, Known> make_table() {
    std::map<Selector, Known> table;
    for (const auto family :
         {assertion_cheatcodes, call_cheatcodes, deployment_cheatcodes, environment_cheatcodes,
          history_cheatcodes, input_cheatcodes, key_cheatcodes, label_cheatcodes, log_cheatcodes,
          outside_cheatcodes, prank_cheatcodes, revert_cheatcodes, slot_cheatcodes,
          string_cheatcodes, text_cheatcodes}) {
        for (Cheatcode& cheatcode : family()) {
            const project::Signature signature = project::parse_signature(cheatcode.signature);
            table.try_emplace(signature.selector, signature, std::move(cheatcode.run));
        }
    }
    return table;
}

const Known* look_up(Selector selector) {
    static const std::map<Selector, Known> table = make_table();
    const auto entry = table.find(selector);
    return entry == table.end() ? nullptr : &entry->second;
}

/// The project declares the interface through which it calls.
std::string name_in(const project::Project& project, Selector selector) {
    for (const project::Contract& contract : project.contracts) {
        if (const auto* function = contract.find_function(selector)) return function->canonical();
    }
    return to_hex(Word{selector});
}

}  // namespace

Term Cheat::word(size_t index) const {
    return word_at(host.path, arguments, host.store.constant(index * word_size));
}

Data Cheat::bytes(size_t index, unsigned item_size) const {
    term::Store& store = host.store;
    const Term offset = word(index);
    const Term count = word_at(host.path, arguments, offset);
    const Term fits = store.both(store.lt(offset, arguments.size), store.le(count, arguments.size));
    if (!host.decide(fits)) unsupported("a malformed argument of " + signature.name);
    return slice(host.path, arguments, store.add(offset, term::small(word_size)),
                 store.mul(count, term::small(item_size)));
}

Data Cheat::selector_or_bytes(size_t index) const {
    if (signature.inputs[index].is_dynamic()) return bytes(index);
    return symbolic::word_data(host.store.shr(word(index), term::small(224)), sizeof(Selector));
}

uint64_t Cheat::number(size_t index, uint64_t greatest) const {
    const Term value = word(index);
    if (!value.is_constant() || host.store.value(value) > greatest) {
        unsupported("a size for " + signature.name + " that is symbolic or above " +
                    std::to_string(greatest));
    }
    return host.store.value(value).low();
}

std::string Cheat::text(size_t index) const {
    const auto constant = constant_bytes(host.path, bytes(index));
    if (!constant) unsupported("a symbolic string as an argument of " + signature.name);
    return std::string(as_text(*constant));
}

std::vector<project::AbiValue> Cheat::constants() const {
    const auto encoded = constant_bytes(host.path, arguments);
    auto values = encoded ? project::decode(signature.inputs, *encoded) : std::nullopt;
    if (!values) unsupported("a symbolic argument of vm." + signature.name);
    return *std::move(values);
}

Term Cheat::warmed_account() const {
    host.warm(address(0));
    return address(0);
}

void Cheat::revert() { throw Refusal{}; }

void Cheat::refuse(const std::string& why) const {
    const auto& expected = host.cheats().expected_revert;
    // Forge has other words for it.
    if (expected && expected->data) unsupported("expecting the message of a cheatcode's revert");
    const std::string message = "vm." + signature.name + ": " + why;
    const project::AbiValue text{.bytes = to_bytes(as_bytes(message))};
    const Bytes error = project::encode_call(project::parse_signature("Error(string)"), {&text, 1});
    host.set_output(symbolic::constant_data(host.store, error));
    revert();
}

void Cheat::answer_constant(const project::AbiType& type, const project::AbiValue& value) const {
    host.set_output(symbolic::constant_data(host.store, project::encode({&type, 1}, {&value, 1})));
}

void Cheat::answer(std::initializer_list<Term> words) const {
    host.set_output(symbolic::words_data(host.store, words));
}

void Cheat::answer_bytes(const Data& data) const {
    term::Store& store = host.store;
    symbolic::Buffer buffer;
    buffer.copy(host.path, term::small(2 * word_size), data);
    buffer.write(store, term::zero, term::small(word_size));
    buffer.write(store, term::small(word_size), data.size);
    const Term size =
        store.add(symbolic::padded_size(store, data.size), term::small(2 * word_size));
    host.set_output(buffer.read(host.path, term::zero, size));
}

Term equal_data(Host& host, const Data& a, const Data& b) {
    if (!host.decide(host.store.eq(a.size, b.size))) return term::zero;
    const int64_t size = host.choose_size(a.size, "bytes of a compared value");
    const std::vector<Term> first = words_of(host.path, a, size);
    const std::vector<Term> second = words_of(host.path, b, size);
    Term all = term::one;
    for (size_t i = 0; i < first.size(); ++i) {
        all = host.store.both(all, host.theory.hashes.equal(host.path, first[i], second[i]));
    }
    return all;
}

Term starts_with(Host& host, const Data& data, const Data& prefix) {
    const Term is_long_enough = host.store.le(prefix.size, data.size);
    if (is_long_enough == term::zero) return term::zero;
    const Data start = slice(host.path, data, term::zero, prefix.size);
    return host.store.both(is_long_enough, equal_data(host, start, prefix));
}

const project::Signature* find_cheatcode(ByteView calldata) {
    const auto selector = project::leading_selector(calldata);
    const Known* known = selector ? look_up(*selector) : nullptr;
    return known != nullptr ? &known->signature : nullptr;
}

std::optional<Exit> run_cheatcode(Host& host, const Start& start, const Invocation& call,
                                  const Word& callee, std::set<std::string>& assumptions) {
    const project::Project& project = *start.project;
    term::Store& store = host.store;
    const Data data = host.calldata();
    const Term selector_size = term::small(sizeof(Selector));
    if (host.decide(store.lt(data.size, selector_size))) return Exit::revert;
    const Term head = store.shr(word_at(host.path, data, term::zero), term::small(224));
    if (!head.is_constant()) unsupported("a cheatcode with a symbolic selector");
    const auto selector = static_cast<Selector>(store.value(head).low());
    const Known* known = look_up(selector);
    if (known == nullptr) {
        const std::string object = callee == vm_address ? "vm." : "svm.";
        unsupported("the cheatcode " + object + name_in(project, selector));
    }
    const Data arguments{data.layers, store.add(data.offset, selector_size),
                         store.sub(data.size, selector_size)};
    try {
        known->run({host, project, start, call, known->signature, arguments, assumptions});
    } catch (const Refusal&) {
        return Exit::revert;
    }
    if (host.frame().callee != store.constant(callee)) return std::nullopt;
    return Exit::success;
}

}  // namespace assay::check
