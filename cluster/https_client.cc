#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <spdlog/spdlog.h>

#include "base/files.h"
#include "base/pem.h"
#include "base/text.h"
#include "cluster/api_client.h"
#include "cluster/credential_provider.h"
#include "cluster/host_resolver.h"
#include "cluster/proxy.h"
#include "cluster/url.h"

namespace usher {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace ssl = asio::ssl;
using asio::ip::tcp;
using boost::system::error_code;
using HttpMessage = http::request<http::string_body>;

constexpr size_t kMaxIdleConnectionCount = 8;
constexpr uint32_t kReadBufferBytes = 64 * 1024;
constexpr std::chrono::seconds kConnectTimeout(10);
// Long enough for an exec plugin's interactive login.
constexpr std::chrono::minutes kFirstLoginTimeout(5);

// The route to the API server.
struct ServerRoute {
  explicit ServerRoute(const ClientConfig& config)
      : server(HttpsUrl::ParseUrl(config.server_url)),
        proxy(config.proxy_url.empty() ? std::nullopt : std::optional(Proxy::ParseUrl(config.proxy_url))),
        resolver(proxy ? proxy->host : server.host) {}

  const HttpsUrl server;
  const std::optional<Proxy> proxy;
  HostResolver resolver;  // For the first hop.
};

// The stream below the API server's TLS session: a TCP socket, or a TLS session with an https:// proxy.
struct TransportStream {
  // NOLINTBEGIN(readability-identifier-naming): Asio's stream requirements.
  using executor_type = tcp::socket::executor_type;
  using lowest_layer_type = tcp::socket::lowest_layer_type;

  explicit TransportStream(asio::io_context& io) : socket(io) {}

  executor_type get_executor() { return socket.get_executor(); }
  lowest_layer_type& lowest_layer() { return socket.lowest_layer(); }
  // The handler is type-erased, so that each of Beast's operations does not instantiate both paths.
  using Handler = std::move_only_function<void(error_code, size_t)>;
  void async_read_some(asio::mutable_buffer buffer, Handler handler) {
    proxy_tls ? proxy_tls->async_read_some(buffer, std::move(handler))
              : socket.async_read_some(buffer, std::move(handler));
  }
  void async_write_some(asio::const_buffer buffer, Handler handler) {
    proxy_tls ? proxy_tls->async_write_some(buffer, std::move(handler))
              : socket.async_write_some(buffer, std::move(handler));
  }
  // NOLINTEND(readability-identifier-naming)

  tcp::socket socket;
  std::optional<ssl::stream<tcp::socket&>> proxy_tls;
};

// A TLS connection whose I/O runs on the caller's thread. It must be discarded after any exception.
class Connection {
 public:
  Connection(std::shared_ptr<ssl::context> tls, ServerRoute& route, const ClientConfig& config,
             const ApiRequest& request)
      : tls_(std::move(tls)), stream_(io_, *tls_) {
    const Deadline deadline = std::min(request.deadline, MakeDeadline(kConnectTimeout));
    const std::stop_token& stop = request.stop_token;
    try {
      ConnectSocket(route, deadline, stop);
      if (route.proxy) OpenTunnel(route, config, deadline, stop);
    } catch (const ApiError& error) {
      if (!route.proxy) throw;
      throw ApiError(fmt::format("proxy {}:{}: {}", route.proxy->host, route.proxy->port, error.what()));
    }
    const std::string& name = config.tls_server_name.empty() ? route.server.host : config.tls_server_name;
    PerformHandshake(stream_, name, config, deadline, stop);
  }

  ApiResponse SendMessage(const HttpMessage& message, const ApiRequest& request) {
    keep_alive_ = has_response_ = false;
    RunOperation("write", request.deadline, request.stop_token,
                 [&](auto handler) { http::async_write(stream_, message, handler); });
    http::response_parser<http::string_body> parser;
    parser.body_limit(std::numeric_limits<uint64_t>::max());
    parser.header_limit(kReadBufferBytes);
    // An eager parser would hold back a watch chunk until the next one arrives.
    parser.eager(!request.on_body_chunk);
    buffer_.reserve(kReadBufferBytes);
    auto& received = parser.get();
    while (!parser.is_done()) {
      RunOperation("read", request.deadline, request.stop_token,
                   [&](auto handler) { http::async_read_some(stream_, buffer_, parser, handler); });
      has_response_ = true;
      const bool is_streamed = request.on_body_chunk && received.result() == http::status::ok;
      if (is_streamed && !request.on_body_chunk(std::exchange(received.body(), {}))) break;
    }
    keep_alive_ = parser.is_done() && parser.keep_alive();
    ApiResponse response{.status = static_cast<int>(received.result_int()),
                         .body = std::move(received.body())};
    for (const auto& field : received) {
      if (field.name() == http::field::warning) response.warnings.emplace_back(field.value());
    }
    if (auto seconds = ParseInt32(received[http::field::retry_after])) response.retry_after.emplace(*seconds);
    return response;
  }

  // Returns whether any part of a response to the last request was received.
  bool HasResponse() const { return has_response_; }

  // Returns whether the connection uses `tls` and is open. An idle socket is readable only if it was closed.
  bool IsReusable(const std::shared_ptr<ssl::context>& tls) {
    pollfd poller{.fd = stream_.next_layer().socket.native_handle(), .events = POLLIN, .revents = 0};
    return keep_alive_ && tls == tls_ && poll(&poller, 1, 0) == 0;
  }

 private:
  void ConnectSocket(ServerRoute& route, Deadline deadline, const std::stop_token& stop) {
    const auto port = static_cast<uint16_t>(std::stoi(route.proxy ? route.proxy->port : route.server.port));
    std::vector<tcp::endpoint> endpoints;
    for (const std::string& address : route.resolver.ResolveAddresses(deadline, stop))
      endpoints.emplace_back(asio::ip::make_address(address), port);
    tcp::socket& socket = stream_.next_layer().socket;
    RunOperation("connect", deadline, stop,
                 [&](auto handler) { asio::async_connect(socket, endpoints, handler); });
    // A watch has no heartbeat, so TCP keep-alive detects a dead peer, within 45 s.
    for (const auto& [option, value] :
         {std::pair{TCP_NODELAY, 1}, {TCP_KEEPIDLE, 30}, {TCP_KEEPINTVL, 5}, {TCP_KEEPCNT, 3}})
      setsockopt(socket.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
    socket.set_option(tcp::socket::keep_alive(true));
  }

  void OpenTunnel(const ServerRoute& route, const ClientConfig& config, Deadline deadline,
                  const std::stop_token& stop) {
    TransportStream& transport = stream_.next_layer();
    // As in kubectl, the cluster's CAs verify the proxy too.
    if (route.proxy->scheme == Proxy::Scheme::kHttps)
      PerformHandshake(transport.proxy_tls.emplace(transport.socket, *tls_), route.proxy->host, config,
                       deadline, stop);
    const auto write_bytes = [&](std::string_view bytes) {
      RunOperation("write", deadline, stop,
                   [&](auto handler) { asio::async_write(transport, asio::buffer(bytes), handler); });
    };
    const auto read_bytes = [&](size_t byte_count) {
      std::string bytes(byte_count, '\0');
      RunOperation("read", deadline, stop,
                   [&](auto handler) { asio::async_read(transport, asio::buffer(bytes), handler); });
      return bytes;
    };
    route.proxy->OpenTunnel(route.server, {write_bytes, read_bytes});
  }

  // Starts a TLS session on `stream` with the peer `name`.
  void PerformHandshake(auto& stream, const std::string& name, const ClientConfig& config, Deadline deadline,
                        const std::stop_token& stop) {
    error_code error;
    asio::ip::make_address(name, error);  // SNI must not carry an IP address.
    if (error) SSL_set_tlsext_host_name(stream.native_handle(), name.c_str());
    if (!config.skip_tls_verification) {
      stream.set_verify_mode(ssl::verify_peer);
      stream.set_verify_callback(ssl::host_name_verification(name));
    }
    RunOperation("TLS handshake", deadline, stop,
                 [&](auto handler) { stream.async_handshake(ssl::stream_base::client, handler); });
  }

  // Calls `start` with a completion handler and waits for it. Throws ApiError, prefixed with `name`, on
  // failure.
  void RunOperation(std::string_view name, Deadline deadline, const std::stop_token& stop,
                    const auto& start) {
    std::optional<error_code> result;
    io_.restart();
    const std::stop_callback on_stop(stop, [this] { io_.stop(); });
    start([&result](error_code error, auto&&...) { result = error; });
    io_.run_until(deadline);  // Waits at most 1 s at a time, so Deadline::max() cannot overflow.
    if (!result)
      throw ApiError(fmt::format("{}: {}", name, stop.stop_requested() ? "canceled" : "timed out"));
    if (*result) throw ApiError(fmt::format("{}: {}", name, result->message()));
  }

  std::shared_ptr<ssl::context> tls_;
  asio::io_context io_{1};
  ssl::stream<TransportStream> stream_;
  boost::beast::flat_buffer buffer_;
  bool keep_alive_ = false;
  bool has_response_ = false;
};

class HttpsClient : public ApiClient {
 public:
  explicit HttpsClient(const ClientConfig& config)
      : config_(config), route_(config), credential_provider_(config_), ca_bundle_(config.ca_bundle) {
    // Reports invalid credentials at startup.
    GetTlsContext(credential_provider_.GetCredentials(MakeDeadline(kFirstLoginTimeout)));
  }

 protected:
  ApiResponse SendRequestOnce(const ApiRequest& request) override {
    const CredentialProvider::Credentials credentials =
        credential_provider_.GetCredentials(request.deadline, request.stop_token);
    GetTlsContext(credentials);  // A new client certificate invalidates the idle connections.
    const HttpMessage message = BuildMessage(request, credentials.token);
    const auto send = [&](std::unique_ptr<Connection>& connection) {
      ApiResponse response = connection->SendMessage(message, request);
      if (response.status == 401) credential_provider_.InvalidateCredentials();
      const std::scoped_lock lock(mutex_);
      if (idle_connections_.size() < kMaxIdleConnectionCount && connection->IsReusable(tls_))
        idle_connections_.push_back(std::move(connection));
      return response;
    };
    std::unique_ptr<Connection> connection = TakeIdleConnection();
    try {
      if (connection != nullptr) return send(connection);
    } catch (const ApiError&) {
      // The server may have just closed the idle connection. Only a GET is safe to repeat.
      if (request.method != "GET" || connection->HasResponse()) throw;
    }
    ReloadCaFile(credentials);
    connection = std::make_unique<Connection>(GetTlsContext(credentials), route_, config_, request);
    return send(connection);
  }

 private:
  // Returns the TLS context, which is replaced when the client certificate in `credentials` changes.
  std::shared_ptr<ssl::context> GetTlsContext(const CredentialProvider::Credentials& credentials) {
    const std::scoped_lock lock(mutex_);
    if (tls_ == nullptr || credentials.certificate != client_certificate_)
      ReplaceTlsContext(credentials, ca_bundle_);
    return tls_;
  }

  // Replaces the TLS context if the CA file has changed. Keeps it if the file is unreadable or invalid.
  void ReloadCaFile(const CredentialProvider::Credentials& credentials) {
    if (config_.ca_file.empty()) return;
    try {
      const std::string ca_bundle = ReadFile(config_.ca_file);
      const std::scoped_lock lock(mutex_);
      if (ca_bundle == ca_bundle_) return;
      if (ca_bundle.empty()) throw std::runtime_error("the file is empty");
      ReplaceTlsContext(credentials, ca_bundle);
      ca_bundle_ = ca_bundle;
      spdlog::info("loaded {}", config_.ca_file.string());
    } catch (const std::exception& error) {
      spdlog::warn("keeping the previous CAs of {}: {}", config_.ca_file.string(), error.what());
    }
  }

  // Requires mutex_. Throws ApiError, and changes nothing, if an argument is invalid.
  void ReplaceTlsContext(const CredentialProvider::Credentials& credentials,
                         const std::string& ca_bundle) try {
    auto tls = std::make_shared<ssl::context>(ssl::context::tls_client);
    SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
    // Like Go, trusts an intermediate or a leaf in the bundle, and skips the blocks that do not parse.
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(tls->native_handle()), X509_V_FLAG_PARTIAL_CHAIN);
    bool has_ca = false;
    for (const std::string& block : SplitPemCertificates(ca_bundle)) {
      error_code error;
      std::ignore = tls->add_certificate_authority(asio::buffer(block), error);
      has_ca = has_ca || !error;
    }
    if (ca_bundle.empty()) {
      tls->set_default_verify_paths();
    } else if (!has_ca) {
      throw ApiError(fmt::format("the CA bundle for {} has no valid PEM certificate", config_.server_url));
    }
    if (!credentials.certificate.empty() || !credentials.key.empty()) {
      tls->use_certificate_chain(asio::buffer(credentials.certificate));
      tls->use_private_key(asio::buffer(credentials.key), ssl::context::pem);
    }
    client_certificate_ = credentials.certificate;
    tls_ = std::move(tls);
  } catch (const boost::system::system_error& error) {
    throw ApiError(
        fmt::format("invalid certificate or key for {}: {}", config_.server_url, error.code().message()));
  }

  HttpMessage BuildMessage(const ApiRequest& request, const std::string& token) const {
    HttpMessage message(http::string_to_verb(request.method), route_.server.path + request.target, 11,
                        request.body);
    message.set(http::field::host, route_.server.authority);
    message.set(http::field::user_agent, "usher");
    message.set(http::field::accept, request.accept);
    for (const auto& [name, value] : request.headers) message.insert(name, EscapeControlCharacters(value));
    if (!token.empty()) message.set(http::field::authorization, "Bearer " + EscapeControlCharacters(token));
    if (!request.body.empty()) message.set(http::field::content_type, request.content_type);
    message.prepare_payload();
    return message;
  }

  // Returns a reusable connection from the pool, or nullptr.
  std::unique_ptr<Connection> TakeIdleConnection() {
    const std::scoped_lock lock(mutex_);
    while (!idle_connections_.empty()) {
      std::unique_ptr<Connection> connection = std::move(idle_connections_.back());
      idle_connections_.pop_back();
      if (connection->IsReusable(tls_)) return connection;
    }
    return nullptr;
  }

  const ClientConfig config_;
  ServerRoute route_;
  CredentialProvider credential_provider_;
  std::mutex mutex_;
  std::shared_ptr<ssl::context> tls_;
  std::string ca_bundle_;
  std::string client_certificate_;
  std::vector<std::unique_ptr<Connection>> idle_connections_;
};

}  // namespace

std::unique_ptr<ApiClient> CreateApiClient(const ClientConfig& config) {
  return std::make_unique<HttpsClient>(config);
}

}  // namespace usher
