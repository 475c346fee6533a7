// Whether some bytes are certified code, and what its blanks hold.
#pragma once

#include <map>
#include <optional>

#include "gate/cert/verify.hpp"

namespace assay::gate {

struct Filling {
    const Blank* blank = nullptr;
    Word value;
};

/// Nothing unless the code differs only in its blanks, each of which has one value of its type.
std::optional<std::vector<Filling>> match(const CertifiedCode& certified, ByteView code);

/// The same for creation code, which arguments may follow.
std::optional<std::vector<Filling>> match_creation(const CertifiedContract& contract,
                                                   ByteView code);

/// All, if no name is given. Throws InputError if none has the name.
std::vector<const CertifiedContract*> contracts_named(const Certificate& certificate,
                                                      const std::string& name);

/// Says that the code is this contract's, and what is claimed of that.
void record_match(const Certificate& certificate, const CertifiedContract& contract,
                  std::string_view what, const std::vector<Filling>& fillings,
                  Verification& verification);

/// The start of every verification: the date, and what was conceded.
Verification begin_verification(const Certificate& certificate);

}  // namespace assay::gate
