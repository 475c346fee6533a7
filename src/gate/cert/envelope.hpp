// A DSSE envelope around an in-toto statement.
#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "gate/cert/keys.hpp"

namespace assay::gate {

/// JSON with no blank space, so that every byte of it matters.
std::string seal(std::string_view statement, const PrivateKey& key);

/// The statement, if this key has signed it; or else what is wrong.
std::expected<std::string, std::string> unseal(std::string_view envelope, const PublicKey& key);

}  // namespace assay::gate
