#include "check/excerpts.hpp"

#include <algorithm>
#include <map>

#include "check/cache/archive.hpp"
#include "crypto/hashes.hpp"

namespace assay::check {
namespace {

using project::Contract;
using project::Project;
using project::Source;

template <class Field>
constexpr bool is_by_file =
    std::is_same_v<Field, std::vector<Source>> || std::is_same_v<Field, std::vector<Contract>>;

void write_all(std::string& out, const auto&... parts) { (archive::write(out, parts), ...); }

void write_code(std::string& out, const project::Code& code) {
    write_all(out, code.bytes, code.libraries);
    write_all(out, code.immutables.size());
    for (const project::Placeholder& blank : code.immutables)
        write_all(out, blank.name, blank.offset, blank.length);
}

/// What an artifact gives in place of source.
void write_description(std::string& out, const Contract& contract) {
    write_all(out, contract.kind, contract.creation, contract.runtime, contract.constructor_inputs,
              contract.errors, contract.has_fallback, contract.has_receive, contract.storage,
              contract.transient_storage, contract.functions.size(), contract.events.size());
    for (const project::Function& function : contract.functions) {
        write_all(out, project::Signature(function), function.outputs, function.mutability,
                  function.is_getter);
    }
    for (const project::Event& event : contract.events)
        write_all(out, project::Signature(event), event.is_indexed);
}

}  // namespace

Excerpts::Excerpts(const Project& whole) : whole_(whole), files_(whole.sources.size()) {
    std::map<std::string_view, uint32_t> numbers;
    for (uint32_t source = 0; source < files_.size(); ++source)
        numbers.emplace(whole.sources[source].path, source);
    for (uint32_t source = 0; source < files_.size(); ++source) {
        for (const std::string& path : whole.sources[source].imports)
            files_[source].imports.push_back(numbers.at(path));
    }
    for (const Contract& contract : whole.contracts)
        files_[contract.definition.source].contracts.push_back(&contract);
    archive::for_each_pair(shell_, whole, []<class Field>(Field& to, const Field& from) {
        if constexpr (!is_by_file<Field>) to = from;
    });
    shell_.warnings.clear();
}

std::vector<bool> Excerpts::files_around(const Contract& contract, Breadth breadth) const {
    std::vector<uint32_t> pending{contract.definition.source};
    for (uint32_t source = 0; breadth != Breadth::imports && source < files_.size(); ++source) {
        if (breadth == Breadth::all || whole_.sources[source].role != Source::Role::test)
            pending.push_back(source);
    }
    std::vector<bool> is_held(files_.size());
    while (!pending.empty()) {
        const uint32_t source = pending.back();
        pending.pop_back();
        if (!is_held[source]) pending.append_range(files_[source].imports);
        is_held[source] = true;
    }
    return is_held;
}

Project Excerpts::around(const Contract& contract, Breadth breadth) const {
    const std::vector<bool> is_held = files_around(contract, breadth);
    Project excerpt = shell_;
    excerpt.sources.resize(files_.size());
    for (uint32_t source = 0; source < files_.size(); ++source) {
        if (is_held[source]) excerpt.sources[source] = whole_.sources[source];
    }
    for (const Contract& each : whole_.contracts) {
        if (is_held[each.definition.source]) excerpt.contracts.push_back(each);
    }
    return excerpt;
}

/// The compiler, its settings and the text decide the syntax tree, the ABI, the layout and the
/// source maps. Those are left out, since the numbers in them change with what else was compiled.
const Hash& Excerpts::fingerprint_of(uint32_t source) const {
    const File& file = files_[source];
    std::call_once(file.once, [&] {
        std::string bytes;
        write_all(bytes, whole_.sources[source]);
        for (const Contract* contract : file.contracts) {
            write_all(bytes, contract->id, contract->name, contract->evm_version,
                      contract->compiler);
            write_code(bytes, contract->creation);
            write_code(bytes, contract->runtime);
            if (whole_.sources[source].text.empty()) write_description(bytes, *contract);
        }
        file.fingerprint = crypto::sha256(as_bytes(bytes));
    });
    return file.fingerprint;
}

Hash Excerpts::fingerprint(const Contract& contract, Breadth breadth) const {
    const std::vector<bool> is_held = files_around(contract, breadth);
    std::vector<Hash> files;
    for (uint32_t source = 0; source < files_.size(); ++source) {
        if (is_held[source]) files.push_back(fingerprint_of(source));
    }
    std::ranges::sort(files);
    std::string bytes;
    write_all(bytes, contract.id, files);
    Project settings = shell_;
    settings.root.clear();
    archive::for_each_field(settings, [&]<class Field>(const Field& field) {
        if constexpr (!is_by_file<Field> && !std::is_same_v<Field, decltype(Project::syntax)>)
            write_all(bytes, field);
    });
    return crypto::sha256(as_bytes(bytes));
}

const Contract& copy_in(const Project& excerpt, const Contract& contract) {
    return *std::ranges::find(excerpt.contracts, contract.id, &Contract::id);
}

}  // namespace assay::check
