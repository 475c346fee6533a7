#include "gate/cert/envelope.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "base/json_nesting.hpp"
#include "crypto/base64.hpp"

namespace assay::gate {
namespace {

using crypto::to_base64;
using Json = nlohmann::json;

constexpr const char* payload_type = "application/vnd.in-toto+json";
/// Checking each one hashes the whole payload.
constexpr size_t most_signatures = 100;

/// Standard or URL-safe, padded or not. Bits that decoding would drop must be zero.
std::optional<Bytes> from_base64(std::string text) {
    std::ranges::replace(text, '-', '+');
    std::ranges::replace(text, '_', '/');
    if (!text.ends_with('=')) text.append(-text.size() % 4, '=');
    Bytes bytes(text.size() + 1);
    const int size =
        EVP_DecodeBlock(bytes.data(), as_bytes(text).data(), static_cast<int>(text.size()));
    const auto padding = std::ranges::count(text, '=');
    if (size < padding) return std::nullopt;
    bytes.resize(size - padding);
    return to_base64(bytes) == text ? std::optional{bytes} : std::nullopt;
}

/// What is signed: DSSE's pre-authentication encoding.
std::string signed_text(std::string_view payload) {
    return fmt::format("DSSEv1 {} {} {} {}", std::strlen(payload_type), payload_type,
                       payload.size(), payload);
}

}  // namespace

std::string seal(std::string_view statement, const PrivateKey& key) {
    const Json signature = {{"keyid", key.id()},
                            {"sig", to_base64(key.sign(as_bytes(signed_text(statement))))}};
    return Json{{"payloadType", payload_type},
                {"payload", to_base64(as_bytes(statement))},
                {"signatures", Json::array({signature})}}
        .dump();
}

std::expected<std::string, std::string> unseal(std::string_view envelope,
                                               const PublicKey& key) try {
    if (const auto fault = find_deep_nesting(envelope))
        return std::unexpected("it is not a DSSE envelope: " + *fault);
    // The parser stops at a zero byte.
    const Json parsed = Json::parse(envelope, nullptr, false);
    if (envelope.contains('\0') || parsed.is_discarded())
        return std::unexpected("it is not a DSSE envelope: it is not JSON");
    if (parsed.at("payloadType") != payload_type)
        return std::unexpected("it does not hold an in-toto statement");
    const auto payload = from_base64(parsed.at("payload"));
    if (!payload) return std::unexpected("its payload is not base64");
    const Json& signatures = parsed.at("signatures");
    if (!signatures.is_array() || signatures.size() > most_signatures) {
        return std::unexpected(
            fmt::format("its signatures are not a list of at most {}", most_signatures));
    }
    const std::string message = signed_text(as_text(*payload));
    // A key's id is an optional hint that each tool spells its own way, so it only words the fault.
    bool names_key = false;
    for (const Json& entry : signatures) {
        const auto signature = from_base64(entry.at("sig"));
        if (signature && key.has_signed(as_bytes(message), *signature)) {
            return std::string(as_text(*payload));
        }
        names_key |= entry.value("keyid", Json()) == key.id();
    }
    if (names_key) {
        return std::unexpected(
            "its signature is wrong, so it has been changed since it was signed");
    }
    return std::unexpected("it is not signed with the key " + key.id());
} catch (const Json::exception& error) {
    constexpr size_t longest_cause = 160;
    return std::unexpected("it is not a DSSE envelope: " +
                           std::string(error.what()).substr(0, longest_cause));
}

}  // namespace assay::gate
