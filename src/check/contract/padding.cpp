#include "check/contract/padding.hpp"

namespace assay::check::contract {

using project::AbiType;
using term::Term;

Term is_clean(symbolic::Domain& domain, const AbiType& type, const symbolic::Data& data,
              size_t& offset) {
    term::Store& store = domain.store;
    using enum AbiType::Kind;
    if (type.kind == tuple || type.kind == fixed_array) {
        Term all = term::one;
        for (size_t i = 0; i < (type.kind == tuple ? type.components.size() : type.size); ++i) {
            const AbiType& part = type.components[type.kind == tuple ? i : 0];
            all = store.both(all, is_clean(domain, part, data, offset));
        }
        return all;
    }
    const Term word = word_at(domain, data, store.constant(offset));
    offset += symbolic::word_size;
    if (type.kind == signed_integer) {
        return store.eq(word, store.sign_extend(word, term::small((type.size / 8) - 1)));
    }
    if (type.kind == fixed_bytes || type.kind == function) {
        return store.is_zero(store.shl(word, term::small(8 * type.size)));
    }
    return store.eq(word, store.slice(word, 0, type.size));
}

}  // namespace assay::check::contract
