#pragma once

#include <functional>
#include <string>

#include "base/error.hpp"

namespace assay {

/// The message of the InputError that the call throws.
template <typename Function, typename... Arguments>
std::string error_of(Function function, const Arguments&... arguments) {
    try {
        std::invoke(function, arguments...);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace assay
