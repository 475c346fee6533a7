// OpenAI's chat completions and Anthropic's messages.
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "chain/rpc/http.hpp"
#include "tools/rewrite/model.hpp"

namespace assay::rewrite {
namespace {

using namespace std::chrono_literals;
using Api = Endpoint::Api;
using Json = nlohmann::json;

constexpr unsigned most_requests = 5;
constexpr auto first_pause = 500ms;
constexpr auto longest_pause = 120s;
constexpr size_t longest_quotation = 300;
/// Anthropic's API has no default.
constexpr unsigned usual_most_tokens = 16'000;

Api api_of(const chain::Url& url) {
    const bool is_anthropic =
        url.origin().ends_with(".anthropic.com") || url.path().ends_with("/messages");
    return is_anthropic ? Api::anthropic : Api::openai;
}

chain::Url completed(const chain::Url& url, Api api) {
    const std::string_view method = api == Api::openai ? "/chat/completions" : "/messages";
    std::string path = url.path();
    if (path.ends_with('/')) path.pop_back();
    if (path.ends_with(method)) return url.with_path(path);
    if (path.empty() || (api == Api::anthropic && !path.ends_with("/v1"))) path += "/v1";
    return url.with_path(path.append(method));
}

bool is_private(const chain::Url& url) {
    const std::string origin = url.origin() + ":";
    return origin.starts_with("https://") || origin.starts_with("http://localhost:") ||
           origin.starts_with("http://127.0.0.1:") || origin.starts_with("http://[::1]:");
}

class Client {
public:
    Client(const Endpoint& endpoint, const chain::Url& url, Patience patience)
        : endpoint_(endpoint),
          api_(endpoint.api.value_or(api_of(url))),
          http_(completed(url, api_)),
          patience_(std::move(patience)) {
        const std::string variable = endpoint.key_variable.value_or(
            api_ == Api::openai ? "OPENAI_API_KEY" : "ANTHROPIC_API_KEY");
        key_ = environment_variable(variable.c_str()).value_or("");
        // A key that was read from a file often ends in a line break.
        key_.erase(key_.find_last_not_of(" \r\n") + 1);
        if (key_.empty() && endpoint.key_variable) {
            throw InputError("the variable that --key-variable names is not set");
        }
        if (!key_.empty() && !is_private(url)) {
            throw InputError(fmt::format("{} would reach {} unencrypted; use https, or unset it",
                                         variable, url.origin()));
        }
    }

    Reply ask(const Conversation& conversation) {
        const std::string body =
            request_for(conversation).dump(-1, ' ', false, Json::error_handler_t::replace);
        std::chrono::milliseconds pause = first_pause;
        for (unsigned requests = 1;; ++requests, pause *= 2) {
            const auto reply =
                http_.post({body, headers(), patience_.timeout, largest_reply, patience_.stop});
            if (reply && reply->status == 200) return read(reply->body);
            const std::string fault =
                reply ? fmt::format("HTTP {}: {}", reply->status, quoted(reply->body))
                      : reply.error();
            const auto wait = reply && reply->retry_after ? *reply->retry_after : pause;
            if ((reply && !reply->is_transient()) || requests == most_requests) fail(fault);
            if (wait > longest_pause) fail(fault + "; it asks for a wait of over two minutes");
            if (!patience_.stop.stop_requested()) patience_.on_retry(fault);
            if (!chain::pause_for(wait, patience_.stop)) fail("interrupted");
        }
    }

private:
    [[nodiscard]] std::vector<std::string> headers() const {
        std::vector<std::string> headers;
        if (api_ == Api::anthropic) headers.emplace_back("anthropic-version: 2023-06-01");
        if (key_.empty()) return headers;
        headers.push_back((api_ == Api::openai ? "Authorization: Bearer " : "x-api-key: ") + key_);
        return headers;
    }

    [[nodiscard]] Json request_for(const Conversation& conversation) const {
        Json request{{"model", endpoint_.model}};
        Json& messages = request["messages"];
        if (api_ == Api::openai) {
            messages.push_back({{"role", "system"}, {"content", conversation.instructions}});
            if (endpoint_.most_tokens) request["max_completion_tokens"] = *endpoint_.most_tokens;
        } else {
            request["system"] = conversation.instructions;
            request["max_tokens"] = endpoint_.most_tokens.value_or(usual_most_tokens);
        }
        for (size_t i = 0; i < conversation.messages.size(); ++i) {
            messages.push_back({{"role", i % 2 == 0 ? "user" : "assistant"},
                                {"content", conversation.messages[i]}});
        }
        return request;
    }

    [[nodiscard]] Reply read(const std::string& body) const {
        try {
            const Json answer = Json::parse(body);
            if (api_ == Api::anthropic) {
                return {text_of(answer.at("content")), answer.at("stop_reason") == "max_tokens"};
            }
            const Json& choice = answer.at("choices").at(0);
            return {text_of(choice.at("message").at("content")),
                    choice.contains("finish_reason") && choice["finish_reason"] == "length"};
        } catch (const Json::exception&) {
            fail(fmt::format("this is no reply of {}'s API: {}",
                             api_ == Api::openai ? "OpenAI" : "Anthropic", quoted(body)));
        }
    }

    /// Content is a string, a list of blocks, or null.
    [[nodiscard]] std::string text_of(const Json& content) const {
        if (content.is_string()) return without_key(content.get<std::string>());
        std::string text;
        for (const Json& block : content) {
            if (block.at("type") == "text") text += block.at("text").get<std::string>();
        }
        return without_key(text);
    }

    [[nodiscard]] std::string without_key(std::string text) const {
        return key_.size() < shortest_key ? text : chain::without_secret(std::move(text), key_);
    }

    [[nodiscard]] std::string quoted(const std::string& body) const {
        return http_.url().redact(chain::without_secret(body, key_)).substr(0, longest_quotation);
    }

    [[noreturn]] void fail(const std::string& fault) const {
        throw ModelError(http_.url().origin() + ": " + fault);
    }

    Endpoint endpoint_;
    Api api_;
    chain::HttpClient http_;
    Patience patience_;
    std::string key_;
};

}  // namespace

Model model_at(const Endpoint& endpoint, Patience patience) {
    auto client = std::make_shared<Client>(endpoint, chain::Url(endpoint.url), std::move(patience));
    return [client](const Conversation& conversation) { return client->ask(conversation); };
}

}  // namespace assay::rewrite
