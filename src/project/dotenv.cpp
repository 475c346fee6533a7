#include "project/dotenv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/line_ends.hpp"
#include "base/strings.hpp"
#include "base/text.hpp"

namespace assay::project {
namespace {

constexpr size_t none = std::string_view::npos;
/// Also for all its values together, since each line could double the one before.
constexpr size_t largest_file = size_t{1} << 20U;

/// Where a value that starts the text ends: at the first line end outside quotes.
size_t end_of_value(std::string_view text) {
    const size_t line_end = std::min(text.find('\n'), text.size());
    char quote = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '\\' && quote != '\'') {
            ++at;
        } else if (quote != 0) {
            if (letter == quote) quote = 0;
        } else if (blank_space.contains(letter)) {
            return std::min(text.find('\n', at), text.size());
        } else if (letter == '"' || letter == '\'') {
            quote = letter;
        }
    }
    return quote == 0 ? text.size() : line_end;
}

struct Value {
    std::string text;
    /// Why Forge cannot read it, if so.
    const char* fault = nullptr;
    bool has_dollar = false;
};

/// Undoes quotes and escapes, and puts its value for each ${NAME}.
Value read_value(std::string_view written, const Variables& earlier) {
    Value value;
    char quote = 0;
    for (size_t at = 0; at < written.size(); ++at) {
        const char letter = written[at];
        const std::string_view rest = written.substr(at + 1);
        const bool is_special = quote != '\'';
        value.has_dollar |= is_special && letter == '$';
        if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
            quote = quote == 0 ? letter : '\0';
        } else if (is_special && letter == '\\') {
            if (rest.empty() || !std::string_view("\\'\"$ n").contains(rest[0])) {
                return {std::string(written), "a backslash that escapes nothing"};
            }
            value.text += rest[0] == 'n' ? '\n' : rest[0];
            ++at;
        } else if (is_special && letter == '$' && rest.starts_with('{')) {
            if (!rest.contains('}')) return {std::string(written), "a ${ that is not closed"};
            const std::string name(rest.substr(1, rest.find('}') - 1));
            value.text += environment_variable(name.c_str())
                              .value_or(earlier.contains(name) ? earlier.at(name) : "");
            if (value.text.size() > largest_file) return value;
            at += name.size() + 2;
        } else if (quote == 0 && blank_space.contains(letter)) {
            if (trimmed(rest).starts_with('#')) break;
            return {std::string(trimmed(written.substr(0, written.find(" #")))),
                    "a value with a space and no quotes"};
        } else {
            value.text += letter;
        }
    }
    if (quote != 0) return {std::string(written), "a quote that is not closed"};
    return value;
}

bool is_name(std::string_view text) {
    const auto suits = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    };
    return !text.empty() && (text[0] < '.' || text[0] > '9') && std::ranges::all_of(text, suits);
}

class Reader {
public:
    explicit Reader(const std::filesystem::path& file)
        : file_(file), text_(read_text(file, largest_file)) {
        first_bare_cr_ = find_bare_cr(text_);
        if (first_bare_cr_ == text_.size() - 1) first_bare_cr_ = none;
        text_ = without_bare_cr(std::move(text_));
    }

    Variables read() {
        for (; (at_ = text_.find_first_not_of(blank_space, at_)) != none; at_ = end_) read_entry();
        return std::move(variables_);
    }

private:
    void read_entry() {
        end_ = std::min(text_.find('\n', at_), text_.size());
        const std::string_view line = std::string_view(text_).substr(at_, end_ - at_);
        if (line.starts_with('#')) return;
        const size_t equals = line.find('=');
        std::string_view name = trimmed(line.substr(0, equals));
        const std::string_view first_word = name.substr(0, name.find_first_of(blank_space));
        if (first_word == "export" && name != first_word)
            name = trimmed(name.substr(first_word.size()));
        if (equals == none || !is_name(name)) return note("a line that is not NAME=value");

        const size_t start = std::min(text_.find_first_not_of(" \t", at_ + equals + 1), end_);
        const std::string_view rest = std::string_view(text_).substr(start);
        Value value;
        if (!rest.starts_with('#')) {
            end_ = start + end_of_value(rest);
            value = read_value(trimmed(rest.substr(0, end_ - start)), variables_);
        }
        size_of_values_ += value.text.size();
        if (size_of_values_ > largest_file) fail(at_, "the values pass the limit of 1 MiB");
        if (value.fault != nullptr) note(value.fault);
        if (is_forge_setting(name)) check_setting(name, value);
        variables_.emplace(name, std::move(value.text));
    }

    void note(const char* fault) {
        if (!first_fault_) first_fault_.emplace(at_, fault);
    }

    /// To use a setting that Forge misses would be to prove other code than ships.
    void check_setting(std::string_view name, const Value& value) const {
        if (first_bare_cr_ <= end_) {
            fail(first_bare_cr_,
                 fmt::format("the line ends in CR alone, so Forge does not see {}; save the file "
                             "with LF or CR LF",
                             name));
        }
        if (first_fault_) {
            fail(first_fault_->first, fmt::format("Forge stops at {}, so it does not see {}",
                                                  first_fault_->second, name));
        }
        // Settings reach messages and certificates, and another variable may hold a secret.
        if (value.has_dollar) {
            fail(at_, fmt::format("{} is made from another variable; write its value out", name));
        }
    }

    /// It quotes no value.
    [[noreturn]] void fail(size_t offset, const std::string& cause) const {
        const auto line = 1 + std::ranges::count(std::string_view(text_).substr(0, offset), '\n');
        throw InputError(fmt::format("{}:{}: {}", file_.string(), line, cause));
    }

    std::filesystem::path file_;
    std::string text_;
    size_t first_bare_cr_ = none;
    std::optional<std::pair<size_t, const char*>> first_fault_;
    /// The entry that is being read.
    size_t at_ = 0;
    size_t end_ = 0;
    size_t size_of_values_ = 0;
    Variables variables_;
};

}  // namespace

bool is_forge_setting(std::string_view name) {
    return name.starts_with("FOUNDRY_") || name.starts_with("DAPP_");
}

Variables read_dotenv(const std::filesystem::path& folder) {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(folder / ".env", absent)) return {};
    return Reader(folder / ".env").read();
}

}  // namespace assay::project
