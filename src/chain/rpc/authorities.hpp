// Whom HTTPS trusts. libcurl's own choice is a path on the machine that built it.
#pragma once

#include <optional>
#include <string>

namespace assay::chain {

struct Authorities {
    /// Certificates in PEM.
    std::optional<std::string> file;
    /// Folders of them, parted by colons, as `openssl rehash` leaves them.
    std::optional<std::string> folders;
};

/// $SSL_CERT_FILE or else the system's own file, and $SSL_CERT_DIR.
Authorities system_authorities();

}  // namespace assay::chain
