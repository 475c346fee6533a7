#include "gate/cert/matching.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "crypto/keccak.hpp"

namespace assay::gate {

std::optional<std::vector<Filling>> match(const CertifiedCode& certified, ByteView code) {
    if (code.size() != certified.size) return std::nullopt;
    Bytes blanked = to_bytes(code);
    std::vector<Filling> fillings;
    for (const Blank& blank : certified.blanks) {
        const Word value = to_word(code.subspan(blank.offsets.front(), blank.length));
        if (bit_length(value) > blank.bits) return std::nullopt;
        for (const size_t offset : blank.offsets) {
            if (to_word(code.subspan(offset, blank.length)) != value) return std::nullopt;
            std::fill_n(blanked.data() + offset, blank.length, 0);
        }
        fillings.push_back({&blank, value});
    }
    if (crypto::keccak256(blanked) != certified.hash) return std::nullopt;
    return fillings;
}

std::optional<std::vector<Filling>> match_creation(const CertifiedContract& contract,
                                                   ByteView code) {
    return match(contract.creation, code.first(std::min(code.size(), contract.creation.size)));
}

std::vector<const CertifiedContract*> contracts_named(const Certificate& certificate,
                                                      const std::string& name) {
    std::vector<const CertifiedContract*> found;
    for (const CertifiedContract& contract : certificate.contracts) {
        if (name.empty() || contract.id == name || contract.id.ends_with(":" + name))
            found.push_back(&contract);
    }
    if (found.empty()) throw InputError("the certificate has no contract named `" + name + "`");
    return found;
}

void record_match(const Certificate& certificate, const CertifiedContract& contract,
                  std::string_view what, const std::vector<Filling>& fillings,
                  Verification& verification) {
    verification.contract = contract.id;
    verification.checked.push_back(
        fmt::format("{} is that of {}, proved for the {} fork", what, contract.id, contract.fork));
    for (const auto& [blank, value] : fillings) {
        if (blank->kind != Blank::Kind::immutable) continue;
        verification.notes.push_back(
            fmt::format("the immutable {} is {}", blank->name, to_hex(value)));
    }
    std::map<std::string, std::string> names_by_verdict;
    size_t tests = 0;
    for (const CertifiedClaim& claim : certificate.claims) {
        if (claim.kind == "test" && claim.verdict == "proved") ++tests;
        if (claim.contract != contract.id) continue;
        std::string& names = names_by_verdict[claim.verdict];
        if (!(names + ",").contains(" " + claim.name + ","))
            names += (names.empty() ? " " : ", ") + claim.name;
    }
    for (const auto& [verdict, names] : names_by_verdict)
        verification.notes.push_back(verdict + ":" + names);
    if (names_by_verdict.empty())
        verification.notes.emplace_back("no clause or property is about this contract");
    if (tests != 0)
        verification.notes.push_back(fmt::format("tests proved in its project: {}", tests));
}

Verification begin_verification(const Certificate& certificate) {
    return {.checked = {"the signature, on a certificate issued " + certificate.issued},
            .notes = certificate.concessions};
}

Verification describe_certificate(const Certificate& certificate) {
    Verification verification = begin_verification(certificate);
    for (const CertifiedContract& contract : certificate.contracts) {
        verification.notes.push_back(fmt::format("it certifies {}, with the code hash {}",
                                                 contract.id, to_hex(contract.runtime.hash)));
    }
    verification.unchecked.emplace_back("any code, since none was given");
    return verification;
}

Verification verify_code(const Certificate& certificate, ByteView code,
                         const std::string& contract) {
    Verification verification = begin_verification(certificate);
    verification.code_hash = crypto::keccak256(code);
    const std::string hash = to_hex(*verification.code_hash);
    for (const CertifiedContract* candidate : contracts_named(certificate, contract)) {
        const auto deployed = match(candidate->runtime, code);
        const auto fillings = deployed ? deployed : match_creation(*candidate, code);
        if (!fillings) continue;
        record_match(
            certificate, *candidate,
            fmt::format("the {} code, with the hash {},", deployed ? "deployed" : "creation", hash),
            *fillings, verification);
        for (const auto& [blank, value] : *fillings) {
            if (blank->kind != Blank::Kind::library) continue;
            verification.doubt(
                fmt::format("the code at {}, which it runs as {}: only a node can tell",
                            to_hex(to_address(value)), blank->name));
        }
        if (deployed)
            verification.unchecked.emplace_back(
                "the starting state and any immutables: the proofs hold only if the certified "
                "constructor set them");
        return verification;
    }
    verification.fail(fmt::format("the code, with the hash {}, is not {}", hash,
                                  contract.empty() ? "in the certificate" : "that of " + contract));
    return verification;
}

}  // namespace assay::gate
