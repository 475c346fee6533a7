// What the model is asked, and what is made of its reply.
#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "tools/rewrite/model.hpp"
#include "tools/rewrite/subject.hpp"

namespace assay::rewrite {

/// The goal is "simplify", "optimise", or any text. Of the project, only the subject's file is
/// quoted.
Conversation first_request(const Subject& subject, std::string_view goal);

/// The subject's file with the reply's code put in, or else what to tell the model.
std::expected<std::string, std::string> apply_reply(const Subject& subject, const Reply& reply);

}  // namespace assay::rewrite
