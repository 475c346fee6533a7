// Comments are read too: they often say how a slot was derived. A wrong guess does no harm, since
// each input is really hashed.
#include "check/search/literals.hpp"

#include <algorithm>
#include <cctype>
#include <memory>
#include <mutex>

#include "crypto/keccak.hpp"

namespace assay::check {
namespace {

using symbolic::Literals;

constexpr unsigned small_keys = 16;
/// Arrays in the first slots, and in the first few of each namespace.
constexpr unsigned small_slots = 256;
constexpr unsigned slots_in_namespace = 16;

Word add_preimage(Literals& literals, ByteView input) {
    const Word hash = to_word(crypto::keccak256(input));
    literals.preimages.try_emplace(hash, to_bytes(input));
    return hash;
}

void add_namespace(Literals& literals, const Word& base) {
    for (unsigned i = 0; i < slots_in_namespace; ++i) add_preimage(literals, to_hash(base + i));
}

void read_hashed_strings(std::string_view text, bool is_own, Literals& literals) {
    constexpr std::string_view call = "keccak256(";
    for (size_t at = text.find(call); at != std::string_view::npos; at = text.find(call, at + 1)) {
        const size_t open = text.find_first_not_of(" \t\n", at + call.size());
        if (open == std::string_view::npos || (text[open] != '"' && text[open] != '\'')) continue;
        const size_t close = text.find(text[open], open + 1);
        const Word hash = add_preimage(literals, as_bytes(text.substr(open + 1, close - open - 1)));
        if (is_own) literals.keys.push_back(hash);
        add_namespace(literals, hash);
        // ERC-7201
        add_namespace(literals, add_preimage(literals, to_hash(hash - 1)) & ~Word{0xff});
    }
}

bool is_word_character(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::optional<Word> read_number(std::string token) {
    std::erase(token, '_');
    const bool is_hex = token.starts_with("0x");
    const std::string_view digits = std::string_view(token).substr(is_hex ? 2 : 0);
    const std::string_view allowed = is_hex ? "0123456789abcdefABCDEF" : "0123456789";
    const bool fits = !digits.empty() && digits.size() <= (is_hex ? 64 : 77);
    if (!fits || digits.find_first_not_of(allowed) != std::string_view::npos) return std::nullopt;
    return parse_word(token);
}

void read_numbers(std::string_view text, bool is_own, Literals& literals) {
    constexpr size_t shortest_large = 32;
    for (const char* at = text.begin(); at != text.end();) {
        const char* end = std::find_if_not(at, text.end(), is_word_character);
        const bool is_wanted = is_own || static_cast<size_t>(end - at) >= shortest_large;
        if (is_wanted && *at >= '0' && *at <= '9') {
            if (const auto number = read_number({at, end})) {
                if (is_own) literals.keys.push_back(*number);
                if (bit_length(*number) >= 128) literals.numbers.insert(*number);
            }
        }
        at = std::find_if(end, text.end(), is_word_character);
    }
}

Literals read_literals(const project::Project& project) {
    Literals literals;
    for (unsigned slot = 0; slot < small_slots; ++slot) add_preimage(literals, to_hash(slot));
    for (unsigned key = 0; key < small_keys; ++key) literals.keys.emplace_back(key);
    for (const project::Source& source : project.sources) {
        const bool is_own = source.role != project::Source::Role::dependency;
        read_hashed_strings(source.text, is_own, literals);
        read_numbers(source.text, is_own, literals);
    }
    std::ranges::sort(literals.keys);
    literals.keys.erase(std::ranges::unique(literals.keys).begin(), literals.keys.end());
    return literals;
}

}  // namespace

symbolic::FindLiterals literals_of(const project::Project& project) {
    struct Lazy {
        std::once_flag once;
        Literals literals;
    };
    return [&project, lazy = std::make_shared<Lazy>()]() -> const Literals& {
        std::call_once(lazy->once, [&] { lazy->literals = read_literals(project); });
        return lazy->literals;
    };
}

}  // namespace assay::check
