// A claim is decided on an excerpt of its project: a project of its own, with only some of the
// files. What the check cannot see cannot change its result, so an excerpt's fingerprint is all
// that the proof cache needs to know of the project.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "project/project.hpp"

namespace assay::check {

/// Which files an excerpt holds, beside a contract's own and all that they import.
enum class Breadth : uint8_t { imports, all_but_tests, all };

inline constexpr std::array all_breadths{Breadth::imports, Breadth::all_but_tests, Breadth::all};

/// Threads may share it.
class Excerpts {
public:
    /// It must outlive this.
    explicit Excerpts(const project::Project& whole);

    /// Sources keep their numbers, and the others are blank. Contracts are copies.
    [[nodiscard]] project::Project around(const project::Contract& contract,
                                          Breadth breadth = Breadth::imports) const;
    /// Of that excerpt, wherever the project is and however its files are numbered.
    [[nodiscard]] Hash fingerprint(const project::Contract& contract,
                                   Breadth breadth = Breadth::imports) const;

private:
    struct File {
        std::vector<uint32_t> imports;
        std::vector<const project::Contract*> contracts;
        mutable std::once_flag once;
        mutable Hash fingerprint;
    };

    [[nodiscard]] std::vector<bool> files_around(const project::Contract& contract,
                                                 Breadth breadth) const;
    [[nodiscard]] const Hash& fingerprint_of(uint32_t source) const;

    const project::Project& whole_;
    std::vector<File> files_;
    /// With no sources and no contracts.
    project::Project shell_;
};

/// An excerpt's copy of a contract that it holds.
const project::Contract& copy_in(const project::Project& excerpt,
                                 const project::Contract& contract);

}  // namespace assay::check
