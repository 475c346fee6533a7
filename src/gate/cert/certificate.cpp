#include "gate/cert/certificate.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/json_nesting.hpp"
#include "base/json_text.hpp"
#include "crypto/hashes.hpp"
#include "crypto/keccak.hpp"
#include "gate/cert/envelope.hpp"
#include "gate/scope.hpp"
#include "generated/ledger.hpp"
#include "project/syntax.hpp"

namespace assay::gate {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* statement_type = "https://in-toto.io/Statement/v1";
constexpr const char* predicate_type = "urn:assay:certificate";
constexpr std::array<std::string_view, 3> blank_kinds{"immutable", "library", "own-address"};
constexpr std::array<std::string_view, 3> blank_coverage{
    "proved for every value that the constructor can set",
    "proved with this library's certified code at one address, which stands for any",
    "the address of this library"};

std::string digest_of(ByteView bytes) { return to_hex(crypto::keccak256(bytes)).substr(2); }

unsigned bits_of(const project::Project& project, const project::Placeholder& immutable) {
    const project::Node* declaration =
        immutable.declaration ? project.syntax->at(*immutable.declaration, "VariableDeclaration")
                              : nullptr;
    const std::string type{declaration == nullptr ? "" : declaration->type()};
    if (type.starts_with("address") || type.starts_with("contract ")) return 8 * Address::size();
    if (type == "bool") return 1;
    return type.starts_with("uint") ? std::stoi(type.substr(type.find('t') + 1)) : 256;
}

std::vector<Blank> blanks_in(const project::Project& project, const project::Code& code,
                             bool is_library) {
    std::vector<Blank> blanks;
    std::vector<const project::Placeholder*> firsts;
    const auto add = [&](const project::Placeholder& place, Blank::Kind kind) {
        const auto same = std::ranges::find_if(firsts, [&](const project::Placeholder* first) {
            return first->name == place.name && first->declaration == place.declaration;
        });
        if (same != firsts.end())
            return blanks[same - firsts.begin()].offsets.push_back(place.offset);
        firsts.push_back(&place);
        blanks.push_back({kind, place.name, {place.offset}, place.length, bits_of(project, place)});
    };
    for (const auto& link : code.libraries) add(link, Blank::Kind::library);
    for (const auto& immutable : code.immutables) {
        add(immutable, is_library ? Blank::Kind::own_address : Blank::Kind::immutable);
    }
    // Outside via-IR, a library starts by pushing its address, which the compiler does not list.
    constexpr uint8_t push20 = 0x73;
    if (is_library && code.bytes.size() > Address::size() && code.bytes[0] == push20) {
        blanks.push_back({Blank::Kind::own_address, "", {1}, Address::size()});
    }
    return blanks;
}

Json write_code(const project::Project& project, const project::Code& code, bool is_library) {
    Json json = {{"size", code.bytes.size()}, {"blanks", Json::array()}};
    for (const Blank& blank : blanks_in(project, code, is_library)) {
        json["blanks"].push_back({{"kind", blank_kinds[std::to_underlying(blank.kind)]},
                                  {"name", blank.name},
                                  {"offsets", blank.offsets},
                                  {"length", blank.length},
                                  {"bits", blank.bits},
                                  {"coverage", blank_coverage[std::to_underlying(blank.kind)]}});
    }
    return json;
}

Json write_contract(const Decision& decision, const project::Contract& contract) {
    const bool is_library = contract.kind == project::Contract::Kind::library;
    Json json = {
        {"id", contract.id},
        {"fork", contract.evm_version},
        {"compiler", contract.compiler.version},
        {"compilerSettings", Json::parse(contract.compiler.json, nullptr, false)},
        {"provedFromEmptyStorage", decision.proved_from_empty_storage.contains(contract.id)},
        {"runtime", write_code(*decision.project, contract.runtime, is_library)},
        {"creation", write_code(*decision.project, contract.creation, false)}};
    if (json["compilerSettings"].is_discarded()) json.erase("compilerSettings");
    // A lone file has no build of its own from which to deploy.
    json["creation"]["code"] = to_hex(contract.creation.bytes);
    return json;
}

Json write_claim(const check::Result& result, std::string_view waiver) {
    Json json = {{"kind", name_of(result.kind)},
                 {"contract", result.contract_id()},
                 {"name", result.name},
                 {"claim", result.claim.empty() ? result.signature : result.claim},
                 {"source", fmt::format("{}:{}", result.source.file, result.source.line)},
                 {"start", starts_empty(result) ? "empty-storage" : "deployment"},
                 {"verdict", name_of(result.verdict)},
                 {"bindings", Json::object()},
                 {"assumptions", result.assumptions},
                 {"bounds", Json::array()},
                 {"vouchers", result.vouchers}};
    for (const check::NamedValue& binding : result.bindings)
        json["bindings"][binding.name] = binding.value;
    for (const check::Bound& bound : result.bounds)
        json["bounds"].push_back({{"what", bound.what}, {"limit", bound.limit}});
    if (!waiver.empty()) json["waiver"] = waiver;
    return json;
}

Json write_stage(const Stage& stage) {
    Json json = {{"name", stage.name},
                 {"status", name_of(stage.status())},
                 {"summary", stage.summary},
                 {"waived", Json::array()}};
    for (const Finding& finding : stage.findings) {
        json["waived"].push_back({{"subject", finding.subject()},
                                  {"finding", finding.message},
                                  {"reason", finding.waiver}});
    }
    return json;
}

Json write_concessions(const project::Policy& policy) {
    Json list = Json::array();
    const auto add = [&](const char* kind, const project::Selection& about, const std::string& what,
                         const std::string& reason) {
        list.push_back({{"kind", kind},
                        {"what", what},
                        {"contract", about.contract},
                        {"name", about.name},
                        {"reason", reason}});
    };
    for (const auto& waiver : policy.waivers) add("waiver", waiver, waiver.stage, waiver.reason);
    for (const auto& bound : policy.bounds) {
        add("bound", bound,
            fmt::format("{} of {}", bound.what.empty() ? "any bound" : bound.what, bound.limit),
            bound.reason);
    }
    for (const auto& assumption : policy.assumptions)
        add("assumption", assumption, assumption.text, assumption.reason);
    for (const auto& skip : policy.skips) add("skip", {}, skip.path, skip.reason);
    return list;
}

Json write_predicate(const Decision& decision) {
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    Json json = {{"version", certificate_version},
                 {"decision", decision.word()},
                 {"issued", fmt::format("{:%FT%TZ}", now)},
                 {"tools", decision.tools}};
    for (const project::Contract* contract : decision.subjects) {
        json["contracts"].push_back(write_contract(decision, *contract));
        json["tools"].emplace("solc", contract->compiler.version);
    }
    for (size_t i = 0; i < decision.results.size(); ++i) {
        json["claims"].push_back(write_claim(decision.results[i], decision.waiver_of(i)));
    }
    json["notApplicable"] = Json::array();
    for (const check::Inapplicable& entry : decision.inapplicable) {
        json["notApplicable"].push_back({{"contract", entry.contract_file + ":" + entry.contract},
                                         {"name", entry.property},
                                         {"reason", entry.reason}});
    }
    for (const Stage& stage : decision.stages) json["stages"].push_back(write_stage(stage));
    json["concessions"] = write_concessions(decision.policy);
    json["assumptions"] = standing_assumptions;
    for (const auto& entry : generated::ledger_entries) {
        if (entry.status == "trusted") json["trusted"].push_back(entry.claim);
    }
    json["notCovered"] = not_covered;
    json["warnings"] = decision.warnings;
    for (const project::Source& source : decision.project->sources) {
        json["sources"][source.path] = digest_of(as_bytes(source.text));
    }
    return json;
}

/// The library would convert any number at all.
unsigned read_count(const Json& number) {
    if (number.is_number_unsigned() && number.get<uint64_t>() <= UINT32_MAX) return number;
    throw InputError("the certificate has a size or an offset that is no whole number of 32 bits");
}

CertifiedCode read_code(const Json& statement, const Json& contract, const std::string& part) {
    const std::string name = contract.at("id").get<std::string>() + "#" + part;
    CertifiedCode code{.size = read_count(contract.at(part).at("size"))};
    for (const Json& subject : statement.at("subject")) {
        if (subject.at("name") == name)
            code.hash = parse_hash(subject.at("digest").at("keccak256").get<std::string>());
    }
    for (const Json& json : contract.at(part).at("blanks")) {
        const auto* kind = std::ranges::find(blank_kinds, json.at("kind").get<std::string>());
        Blank blank{static_cast<Blank::Kind>(kind - blank_kinds.begin()),
                    json.at("name"),
                    {},
                    read_count(json.at("length")),
                    read_count(json.at("bits"))};
        for (const Json& offset : json.at("offsets")) blank.offsets.push_back(read_count(offset));
        const auto is_outside = [&](size_t offset) {
            return offset > code.size || blank.length > code.size - offset;
        };
        if (kind == blank_kinds.end() || blank.length > Hash::size() || blank.offsets.empty() ||
            std::ranges::any_of(blank.offsets, is_outside)) {
            throw InputError("the certificate describes impossible code for " + name);
        }
        code.blanks.push_back(blank);
    }
    return code;
}

std::string read_concession(const Json& entry) {
    const Finding about{.contract = entry.at("contract"), .name = entry.at("name")};
    return fmt::format("{}: {}{}{}, because: {}", entry.at("kind").get<std::string>(),
                       entry.at("what").get<std::string>(), about.subject().empty() ? "" : " in ",
                       about.subject(), entry.at("reason").get<std::string>());
}

Certificate read_statement(const std::string& text) try {
    if (const auto fault = find_deep_nesting(text))
        throw InputError("the signed statement cannot be read: " + *fault);
    const Json statement = Json::parse(text);
    if (statement.at("_type") != statement_type ||
        statement.at("predicateType") != predicate_type) {
        throw InputError("the signed statement is not a certificate from assay");
    }
    const Json& predicate = statement.at("predicate");
    if (predicate.at("version") != certificate_version) {
        throw InputError(fmt::format("the certificate has version {}, and this assay reads only {}",
                                     predicate.at("version").dump(), certificate_version));
    }
    Certificate certificate{.issued = predicate.at("issued"), .statement = text};
    for (const Json& contract : predicate.at("contracts")) {
        certificate.contracts.push_back(
            {contract.at("id"), contract.at("fork"), read_code(statement, contract, "runtime"),
             read_code(statement, contract, "creation"), contract.at("provedFromEmptyStorage")});
    }
    for (const Json& claim : predicate.at("claims")) {
        certificate.claims.push_back({claim.at("kind"), claim.at("contract"), claim.at("name"),
                                      claim.at("claim"), claim.at("verdict")});
    }
    for (const Json& entry : predicate.at("concessions"))
        certificate.concessions.push_back(read_concession(entry));
    return certificate;
} catch (const Json::exception& error) {
    throw InputError(std::string("the signed statement cannot be read: ") + error.what());
}

}  // namespace

std::string issue_certificate(const Decision& decision, const PrivateKey& key) {
    if (!decision.ships()) throw std::logic_error("a certificate is issued only on SHIP");
    Json subjects = Json::array();
    for (const project::Contract* contract : decision.subjects) {
        for (const auto& [part, code] :
             {std::pair{"#runtime", &contract->runtime}, {"#creation", &contract->creation}}) {
            // Other tools match a subject by SHA-256, since in-toto does not list Keccak.
            const Json digests = {{"keccak256", digest_of(code->bytes)},
                                  {"sha256", to_hex(crypto::sha256(code->bytes)).substr(2)}};
            subjects.push_back({{"name", contract->id + part}, {"digest", digests}});
        }
    }
    const Json statement = {{"_type", statement_type},
                            {"subject", subjects},
                            {"predicateType", predicate_type},
                            {"predicate", write_predicate(decision)}};
    return seal(json_text(statement), key);
}

std::expected<Certificate, std::string> open_certificate(std::string_view text,
                                                         const PublicKey& key) {
    return unseal(text, key).transform(read_statement);
}

}  // namespace assay::gate
