// Lets one build hold many mutants of the C++, of which ASSAY_MUTANT picks one at run time.
#pragma once

#include <cstdlib>

namespace assay {

constexpr bool is_mutant(long number) {
    if consteval {
        return false;
    } else {
        static const char* const setting = std::getenv("ASSAY_MUTANT");
        static const long active = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
        return number == active;
    }
}

}  // namespace assay
