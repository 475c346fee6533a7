#include "check/equiv/match.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include "check/search/literals.hpp"
#include "generated/opcodes.hpp"
#include "project/syntax.hpp"

namespace assay::check::equiv {
namespace {

using project::Placeholder;

constexpr std::array standard_signatures{
    "allowance(address,address)",
    "approve(address,uint256)",
    "balanceOf(address)",
    "decimals()",
    "getApproved(uint256)",
    "isApprovedForAll(address,address)",
    "name()",
    "onERC721Received(address,address,uint256,bytes)",
    "owner()",
    "ownerOf(uint256)",
    "safeTransferFrom(address,address,uint256)",
    "safeTransferFrom(address,address,uint256,bytes)",
    "setApprovalForAll(address,bool)",
    "supportsInterface(bytes4)",
    "symbol()",
    "tokenURI(uint256)",
    "totalSupply()",
    "transfer(address,uint256)",
    "transferFrom(address,address,uint256)",
};

Padding padding_of(const project::Node& declaration) {
    const project::Node* type_name = declaration.child("typeName");
    if (const project::Node* defined = type_name != nullptr ? type_name->declaration() : nullptr) {
        if (defined->is("ContractDefinition")) return {.bits = symbolic::address_bits};
        if (defined->is("EnumDefinition")) return {.bits = 8};
        type_name = defined->child("underlyingType");
    }
    if (type_name == nullptr || !type_name->is("ElementaryTypeName")) return {};
    const std::string_view name = type_name->type();
    const project::AbiType type = project::parse_type(name.substr(0, name.find(' ')));
    const auto bits = static_cast<unsigned>(type.size);
    using enum project::AbiType::Kind;
    if (type.kind == fixed_bytes) return {Padding::Kind::zeros_below, 8 * bits};
    if (type.kind == signed_integer) return {Padding::Kind::sign_above, bits};
    return {.bits = type.kind == boolean ? 1 : bits};
}

/// Two bases may use one name, and are then told apart by their order in the source.
std::string distinct_name(std::span<const Placeholder> all, const Placeholder& immutable) {
    const auto place_of = [](const Placeholder& placeholder) {
        const project::SourceRange range = placeholder.declaration.value_or(project::SourceRange{});
        return std::pair(range.source, range.offset);
    };
    std::set<std::pair<uint32_t, uint32_t>> earlier;
    for (const Placeholder& other : all) {
        if (other.name == immutable.name && place_of(other) < place_of(immutable)) {
            earlier.insert(place_of(other));
        }
    }
    return "immutable " + immutable.name + std::string(earlier.size(), '\'');
}

std::vector<Blank> libraries_of(const project::Code& code) {
    std::vector<Blank> blanks;
    for (const Placeholder& library : code.libraries) {
        // The two may keep the library in different files.
        const std::string name = library.name.substr(library.name.rfind(':') + 1);
        const auto is_namesake = [&](const Placeholder& other) {
            return other.name != library.name && other.name.ends_with(":" + name);
        };
        const bool is_ambiguous = std::ranges::any_of(code.libraries, is_namesake);
        blanks.push_back(
            {"library " + (is_ambiguous ? library.name : name), library.offset, library.length});
    }
    return blanks;
}

void add_literals(symbolic::Literals& all, const Side& side, const project::Code& code) {
    const project::Project no_sources;
    const project::Project& project = side.project != nullptr ? *side.project : no_sources;
    const symbolic::FindLiterals find = literals_of(project);
    all.preimages.insert_range(find().preimages);
    all.keys.append_range(find().keys);
    all.numbers.insert_range(find().numbers);
    if (std::ranges::any_of(project.sources, [](const auto& file) { return !file.text.empty(); })) {
        return;
    }
    for (const Word& value : pushed_values(code.bytes)) {
        if (bit_length(value) < 128) continue;
        all.keys.push_back(value);
        all.numbers.insert(value);
    }
}

}  // namespace

bool is_call(uint8_t opcode) {
    using enum generated::op::Opcode;
    return opcode == CALL || opcode == CALLCODE || opcode == DELEGATECALL || opcode == STATICCALL;
}

std::set<Word> pushed_values(ByteView code) {
    std::set<Word> values;
    for (size_t pc = 0; pc < code.size();) {
        const size_t size = generated::opcode_table[code[pc++]].immediate_size;
        if (size > 0 && pc + size <= code.size()) values.insert(to_word(code.subspan(pc, size)));
        pc += size;
    }
    return values;
}

Match::Match(const Side& a, const Side& b, const Options& chosen) : sides{&a, &b}, options(chosen) {
    for (const size_t side : both_sides) {
        const project::Project* project = sides[side]->project;
        const std::vector<Placeholder>& placeholders = sides[side]->runtime.immutables;
        for (const Placeholder& immutable : placeholders) {
            const std::string name = distinct_name(placeholders, immutable);
            immutables[side].push_back({name, immutable.offset, immutable.length});
            if (project == nullptr || !project->syntax || !immutable.declaration) continue;
            const auto* node = project->syntax->at(*immutable.declaration, "VariableDeclaration");
            const Padding padding = node != nullptr ? padding_of(*node) : Padding{};
            const auto [entry, is_new] = paddings.try_emplace(name, padding);
            if (entry->second != padding) entry->second = {};
        }
        if (!options.create) blanks[side] = immutables[side];
        for (const Blank& library : libraries_of(code(side))) {
            blanks[side].push_back(library);
            paddings[library.name] = {.bits = symbolic::address_bits};
        }
        deployed_blanks[side] = immutables[side];
        deployed_blanks[side].append_range(libraries_of(sides[side]->runtime));
        // A library knows its own address, so that it can refuse a plain call.
        const project::Contract* contract = sides[side]->contract;
        if (contract != nullptr && contract->kind == project::Contract::Kind::library &&
            !sides[side]->runtime.bytes.empty() &&
            sides[side]->runtime.bytes[0] == generated::op::PUSH20) {
            deployed_blanks[side].push_back({"its own address", 1, symbolic::address_bits / 8});
        }
    }

    struct Lazy {
        std::once_flag once;
        symbolic::Literals all;
    };
    literals = [this, lazy = std::make_shared<Lazy>()]() -> const symbolic::Literals& {
        std::call_once(lazy->once, [&] {
            for (const size_t side : both_sides) add_literals(lazy->all, *sides[side], code(side));
            std::vector<Word>& keys = lazy->all.keys;
            std::ranges::sort(keys);
            keys.erase(std::ranges::unique(keys).begin(), keys.end());
        });
        return lazy->all;
    };
}

std::optional<project::Signature> Match::signature_of(project::Selector selector) const {
    for (const Side* side : sides) {
        if (side->contract == nullptr) continue;
        if (const auto* function = side->contract->find_function(selector)) return *function;
    }
    for (const Side* side : sides) {
        if (side->project == nullptr) continue;
        for (const project::Contract& contract : side->project->contracts) {
            if (const auto* function = contract.find_function(selector)) return *function;
        }
    }
    for (const char* text : standard_signatures) {
        if (project::selector_of(text) == selector) return project::parse_signature(text);
    }
    return std::nullopt;
}

}  // namespace assay::check::equiv
