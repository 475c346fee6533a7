#include "chain/rpc/authorities.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/environment.hpp"

namespace assay::chain {
namespace {

constexpr std::array system_files{
    "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch, NixOS
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL
    "/etc/ssl/ca-bundle.pem",                             // openSUSE
    "/etc/ssl/cert.pem"};                                 // macOS

}  // namespace

Authorities system_authorities() {
    Authorities trusted{.file = environment_variable("SSL_CERT_FILE"),
                        .folders = environment_variable("SSL_CERT_DIR")};
    const auto* present = std::ranges::find_if(
        system_files, [](const char* file) { return access(file, R_OK) == 0; });
    if (!trusted.file && present != system_files.end()) trusted.file = *present;
    return trusted;
}

}  // namespace assay::chain
