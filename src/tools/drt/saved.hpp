// A failure as a file. It holds inputs and no commands, so replaying another's file is safe.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/drt/failure.hpp"

namespace assay::drt {

/// The members of a JSON object that describe a failure, one to a line, without the braces.
std::string members_of(const Failure& failure, const std::string& indent);

/// A name that only the same inputs get, so that saving one failure never loses another.
std::filesystem::path default_file_of(const Failure& failure);

// These throw InputError.
void save(const Failure& failure, const std::filesystem::path& path);
std::vector<std::string> load_inputs(const std::filesystem::path& path);

}  // namespace assay::drt
