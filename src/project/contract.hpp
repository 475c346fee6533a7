// What the compiler says about one contract.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "project/abi.hpp"

namespace assay::project {

/// Bytes of `Project::sources[source]`.
struct SourceRange {
    uint32_t source = 0;
    uint32_t offset = 0;
    uint32_t length = 0;

    [[nodiscard]] bool covers(const SourceRange& inner) const {
        return source == inner.source && offset <= inner.offset &&
               inner.offset + inner.length <= offset + length;
    }

    friend bool operator==(const SourceRange&, const SourceRange&) = default;
};

/// Bytes of code that are filled in after compiling, and are zero until then.
struct Placeholder {
    /// A library's `Contract::id`, or an immutable's name.
    std::string name;
    size_t offset = 0;
    size_t length = 0;
    /// An immutable's VariableDeclaration, since two bases may use one name.
    std::optional<SourceRange> declaration{};
};

struct Code {
    Bytes bytes;
    std::vector<Placeholder> libraries;
    std::vector<Placeholder> immutables;
    /// In solc's compressed form; SourceMap reads it.
    std::string source_map;
    /// From the file numbers in `source_map` to positions in `Project::sources`.
    std::map<int64_t, uint32_t> source_numbers;

    /// The bytes with the address of each library, asked for by its id, filled in.
    [[nodiscard]] Bytes link(const std::function<Address(const std::string&)>& address_of) const;
    /// Whether `code` starts with these bytes, placeholders aside.
    [[nodiscard]] bool is_prefix_of(ByteView code) const;
};

enum class Mutability : uint8_t { pure, view, nonpayable, payable };

struct Function : Signature {
    std::vector<AbiType> outputs;
    Mutability mutability = Mutability::nonpayable;
    /// Made by the compiler for a public variable.
    bool is_getter = false;
    /// The definition that runs, which may be in a base contract.
    SourceRange definition;
    /// NatSpec's developer tags, such as "custom:halmos", and their text.
    std::map<std::string, std::string> devdoc;
};

struct Event : Signature {
    /// For each input, whether it is a topic.
    std::vector<bool> is_indexed;
};

/// A state variable, or a member of a struct (whose slot then counts from the struct's).
struct StorageVariable {
    std::string name;
    Word slot;
    /// In bytes, from the low end of the slot.
    unsigned offset = 0;
    /// A key of `StorageLayout::types`, like the other type names here.
    std::string type;
    /// Its VariableDeclaration.
    SourceRange declaration{};
};

struct StorageType {
    enum class Encoding : uint8_t { inplace, mapping, dynamic_array, bytes };

    Encoding encoding = Encoding::inplace;
    /// As written in Solidity.
    std::string label;
    Word size_in_bytes;
    /// Of a mapping.
    std::string key;
    /// A mapping's value or an array's item.
    std::string value;
    std::vector<StorageVariable> members;

    /// How many slots it lies in.
    [[nodiscard]] Word slots() const { return (size_in_bytes + 31) / 32; }
};

struct StorageLayout {
    std::vector<StorageVariable> variables;
    std::map<std::string, StorageType> types;
};

struct CompilerSettings {
    /// "0.8.30+commit.73712a01"
    std::string version;
    bool optimizer = false;
    bool via_ir = false;
    /// All of them, as the JSON of the contract's metadata.
    std::string json;
};

struct Contract {
    enum class Kind : uint8_t { contract, abstract_contract, interface, library };

    std::string name;
    /// Unique in a project, as names are not: "src/Vault.sol:Vault".
    std::string id;
    Kind kind = Kind::contract;
    SourceRange definition;
    /// In solc's spelling: "cancun", "paris", "tangerineWhistle".
    std::string evm_version;
    CompilerSettings compiler;

    /// Both are empty for an interface or an abstract contract.
    Code creation;
    Code runtime;

    std::vector<AbiType> constructor_inputs;
    /// External and public ones, inherited ones and getters included, in the order of the source.
    /// Empty for a library, whose functions do not follow the ABI.
    std::vector<Function> functions;
    std::vector<Signature> errors;
    std::vector<Event> events;
    bool has_fallback = false;
    bool has_receive = false;

    StorageLayout storage;
    StorageLayout transient_storage;
    std::map<std::string, std::string> devdoc;

    /// Null when there is none.
    [[nodiscard]] const Function* find_function(Selector selector) const;
    /// By canonical signature: "setUp()".
    [[nodiscard]] const Function* find_function(std::string_view signature) const;
};

}  // namespace assay::project
