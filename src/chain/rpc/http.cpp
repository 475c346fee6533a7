#include "chain/rpc/http.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "chain/rpc/authorities.hpp"

namespace assay::chain {
namespace {

/// Shorter parts of a path are words such as "v3", whose removal would garble a message.
constexpr size_t shortest_key = 8;
constexpr const char* wrong_scheme = "the URL must start with http:// or https://";

using ParsedUrl = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;

ParsedUrl parse(const std::string& text) {
    if (text.empty()) throw InputError("the URL is empty");
    if (!text.contains("://")) throw InputError(wrong_scheme);
    ParsedUrl url(curl_url(), curl_url_cleanup);
    if (const CURLUcode fault = curl_url_set(url.get(), CURLUPART_URL, text.c_str(), 0)) {
        throw InputError(std::string("cannot read the URL: ") + curl_url_strerror(fault));
    }
    return url;
}

/// Empty if the address has no such part.
std::string part_of(const ParsedUrl& url, CURLUPart part) {
    char* found = nullptr;
    if (curl_url_get(url.get(), part, &found, 0) != CURLUE_OK) return {};
    const std::unique_ptr<char, decltype(&curl_free)> owned(found, curl_free);
    return found;
}

void add_keys_in(std::string_view text, std::vector<std::string>& secrets) {
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find_first_of("/&="));
        if (piece.size() >= shortest_key) secrets.emplace_back(piece);
        text.remove_prefix(std::min(text.size(), piece.size() + 1));
    }
}

struct Transfer {
    const HttpRequest& request;
    std::string body{};
    bool is_too_large = false;
};

size_t on_data(char* data, size_t /*always_one*/, size_t size, void* context) {
    Transfer& transfer = *static_cast<Transfer*>(context);
    transfer.is_too_large = transfer.body.size() + size > transfer.request.largest_reply;
    if (transfer.is_too_large) return CURL_WRITEFUNC_ERROR;
    transfer.body.append(data, size);
    return size;
}

int on_progress(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(context)->request.stop.stop_requested() ? 1 : 0;
}

}  // namespace

Url::Url(std::string text) : whole_(std::move(text)) {
    const ParsedUrl url = parse(whole_);
    const std::string scheme = part_of(url, CURLUPART_SCHEME);
    if (scheme != "http" && scheme != "https") throw InputError(wrong_scheme);
    const std::string port = part_of(url, CURLUPART_PORT);
    origin_ = scheme + "://" + part_of(url, CURLUPART_HOST) + (port.empty() ? "" : ":" + port);
    path_ = part_of(url, CURLUPART_PATH);
    add_keys_in(path_, secrets_);
    add_keys_in(part_of(url, CURLUPART_QUERY), secrets_);
    for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD}) {
        secrets_.push_back(part_of(url, part));
    }
    std::ranges::sort(secrets_, std::greater{}, &std::string::size);
}

Url Url::with_path(const std::string& path) const {
    const ParsedUrl url = parse(whole_);
    curl_url_set(url.get(), CURLUPART_PATH, path.c_str(), 0);
    Url changed = *this;
    changed.whole_ = part_of(url, CURLUPART_URL);
    changed.path_ = path;
    return changed;
}

std::string Url::redact(std::string text) const {
    for (const std::string& secret : secrets_) text = without_secret(std::move(text), secret);
    return text;
}

std::string without_secret(std::string text, std::string_view secret) {
    return secret.empty() ? text : replace_all(std::move(text), secret, "[hidden]");
}

HttpClient::HttpClient(Url url)
    : url_(std::move(url)), handle_(curl_easy_init(), curl_easy_cleanup) {
    const Authorities trusted = system_authorities();
    if (trusted.folders) curl_easy_setopt(handle_.get(), CURLOPT_CAPATH, trusted.folders->c_str());
    if (trusted.folders || trusted.file) {
        curl_easy_setopt(handle_.get(), CURLOPT_CAINFO,
                         trusted.file ? trusted.file->c_str() : nullptr);
    }
}

std::expected<HttpReply, std::string> HttpClient::post(const HttpRequest& request) {
    curl_slist* list = curl_slist_append(nullptr, "Content-Type: application/json");
    // Otherwise a large request waits a round trip for leave to be sent.
    list = curl_slist_append(list, "Expect:");
    const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(list,
                                                                              curl_slist_free_all);
    for (const std::string& header : request.headers) {
        if (header.find_first_of("\r\n") != std::string::npos) {
            throw InputError("the value of an HTTP header holds a line break");
        }
        curl_slist_append(list, header.c_str());
    }

    Transfer transfer{request};
    CURL* curl = handle_.get();
    curl_easy_setopt(curl, CURLOPT_URL, url_.whole_.c_str());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "assay");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    // NOLINTNEXTLINE(*-stringview-data-usage): its size is given next.
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.json.data());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(request.json.size()));
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, long(request.timeout.count()));
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    if (const CURLcode fault = curl_easy_perform(curl)) {
        if (transfer.is_too_large) {
            return std::unexpected("the reply is too large: the limit is " +
                                   std::to_string(request.largest_reply) + " bytes");
        }
        // Unlike libcurl's detailed messages, these never quote the address.
        return std::unexpected(curl_easy_strerror(fault));
    }

    HttpReply reply{.body = std::move(transfer.body)};
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_off_t wait = 0;
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &wait);
    if (wait > 0) reply.retry_after = std::chrono::seconds(wait);
    return reply;
}

bool pause_for(std::chrono::milliseconds time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
}

}  // namespace assay::chain
