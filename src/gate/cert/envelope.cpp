#include "gate/cert/envelope.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "base/json_nesting.hpp"

namespace assay::gate {
namespace {

using Json = nlohmann::json;

constexpr const char* payload_type = "application/vnd.in-toto+json";

std::string to_base64(ByteView bytes) {
    Bytes text((4 * (bytes.size() / 3)) + 5);
    text.resize(EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size())));
    return std::string(as_text(text));
}

/// Only the one spelling is taken, or two texts could differ in bits that decoding drops.
std::optional<Bytes> from_base64(const std::string& text) {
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
    // The parser would stop at a zero byte.
    if (envelope.contains('\0'))
        return std::unexpected("it is not a DSSE envelope: it is not text");
    if (const auto fault = find_deep_nesting(envelope))
        return std::unexpected("it is not a DSSE envelope: " + *fault);
    const Json parsed = Json::parse(envelope);
    if (parsed.at("payloadType") != payload_type)
        return std::unexpected("it does not hold an in-toto statement");
    const auto payload = from_base64(parsed.at("payload"));
    if (!payload) return std::unexpected("its payload is not base64");
    for (const Json& entry : parsed.at("signatures")) {
        if (entry.at("keyid") != key.id()) continue;
        const auto signature = from_base64(entry.at("sig"));
        if (signature && key.has_signed(as_bytes(signed_text(as_text(*payload))), *signature)) {
            return std::string(as_text(*payload));
        }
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
