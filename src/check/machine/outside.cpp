#include "check/machine/outside.hpp"

#include <cstdlib>

#include "crypto/keccak.hpp"
#include "project/dotenv.hpp"
#include "project/host.hpp"

namespace assay::check {
namespace {

/// A variable may hold a secret, so only its hash is kept.
Hash hash_of(const std::optional<std::string>& value) {
    return value ? crypto::keccak256(as_bytes(*value)) : Hash{};
}

Hash hash_of(const std::vector<const project::Contract*>& contracts) {
    std::string ids;
    for (const project::Contract* contract : contracts) ids += contract->id + '\0';
    return hash_of(ids);
}

}  // namespace

Outside::Outside(const Outside& other, const project::Project& whole)
    : chain(other.chain),
      hides_variables(other.hides_variables),
      settings(other.settings),
      root_(other.root_),
      runs_commands_(other.runs_commands_),
      stop_(other.stop_),
      answers_(other.answers_),
      whole_(&whole) {}

std::optional<std::string> Outside::look_up(const std::string& name) const {
    if (hides_variables) return std::nullopt;
    if (const char* value = std::getenv(name.c_str())) return value;
    const std::scoped_lock lock(answers_->mutex);
    auto& dotenv = answers_->dotenv;
    if (!dotenv) dotenv = project::read_dotenv(root_);
    const auto found = dotenv->find(name);
    return found == dotenv->end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> Outside::variable(const std::string& name) {
    std::optional<std::string> value = look_up(name);
    const std::scoped_lock lock(mutex_);
    inquiries_.insert({Inquiry::About::variable, name, hash_of(value)});
    return value;
}

std::vector<const project::Contract*> Outside::find_contracts(const project::Project& seen,
                                                              const std::string& name) {
    auto found = seen.find_contracts(name);
    if (whole_ == nullptr) return found;
    if (whole_->find_contracts(name).size() != found.size()) has_missed_contract_ = true;
    const std::scoped_lock lock(mutex_);
    inquiries_.insert({Inquiry::About::contracts, name, hash_of(found)});
    return found;
}

std::vector<Inquiry> Outside::inquiries() const {
    const std::scoped_lock lock(mutex_);
    return {inquiries_.begin(), inquiries_.end()};
}

bool Outside::answers_alike(const Inquiry& earlier, const project::Project& whole) const {
    return earlier.answer == (earlier.about == Inquiry::About::variable
                                  ? hash_of(look_up(earlier.name))
                                  : hash_of(whole.find_contracts(earlier.name)));
}

Outside::Output Outside::run(const std::vector<std::string>& command) {
    if (!runs_commands_) return std::unexpected("runs a command only if you pass --ffi");
    const std::scoped_lock lock(answers_->mutex);
    const auto known = answers_->outputs.find(command);
    if (known != answers_->outputs.end()) return known->second;
    return answers_->outputs[command] = run_afresh(command);
}

Outside::Output Outside::run_afresh(const std::vector<std::string>& command) const {
    if (command.empty()) return std::unexpected("is given no command");
    const std::string& name = command.front();
    const auto program = project::find_program(name.contains('/') ? (root_ / name).string() : name);
    if (!program) return std::unexpected("finds no program named " + name);
    project::Completion done = project::run({.program = *program,
                                             .arguments = {command.begin() + 1, command.end()},
                                             .environment = project::whole_environment(),
                                             .folder = root_,
                                             .stop = stop_});
    if (done.status == 0) return std::move(done.output);
    return std::unexpected("ran " + name + ", which ended with status " +
                           std::to_string(done.status));
}

}  // namespace assay::check
