#pragma once

#include <stdexcept>

namespace assay {

/// Bad input from outside the program. The message names the place and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace assay
