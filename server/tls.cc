#include "server/tls.h"

#include <boost/asio/ssl/context.hpp>
#include <openssl/x509v3.h>

#include "certs/certificate.h"

namespace usher {
namespace {

using TlsContext = boost::asio::ssl::context;

void RequireClientCertificate(TlsContext& tls, const ClientAuth& clients) {
  for (const Certificate& ca : Certificate::ParseBundle(clients.ca_bundle))
    tls.add_certificate_authority(boost::asio::buffer(ca.EncodePem()));
  tls.set_verify_mode(TlsContext::verify_peer | TlsContext::verify_fail_if_no_peer_cert);
  X509_VERIFY_PARAM* parameters = SSL_CTX_get0_param(tls.native_handle());
  // Like Go, trusts an intermediate or a leaf in the bundle.
  X509_VERIFY_PARAM_set_flags(parameters, X509_V_FLAG_PARTIAL_CHAIN);
  X509_VERIFY_PARAM_set_hostflags(parameters,
                                  X509_CHECK_FLAG_ALWAYS_CHECK_SUBJECT | X509_CHECK_FLAG_NO_WILDCARDS);
  for (const std::string& name : clients.allowed_names) {
    if (X509_VERIFY_PARAM_add1_host(parameters, name.data(), name.size()) != 1) throw std::bad_alloc();
  }
}

std::shared_ptr<TlsContext> MakeContext(const KeyPair& pair, const ClientAuth& clients) {
  auto tls = std::make_shared<TlsContext>(TlsContext::tls_server);
  SSL_CTX* native = tls->native_handle();
  SSL_CTX_set_min_proto_version(native, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(native, "ECDHE+AESGCM:ECDHE+CHACHA20");
  // The API server never resumes a session, so tickets would only add cost to each handshake.
  SSL_CTX_set_session_cache_mode(native, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(native, 0);
  SSL_CTX_set_options(native, SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
  try {
    tls->use_certificate_chain(boost::asio::buffer(pair.certificate));
    tls->use_private_key(boost::asio::buffer(pair.key), TlsContext::pem);
    if (!clients.ca_bundle.empty()) RequireClientCertificate(*tls, clients);
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("invalid certificate or key: " + error.code().message());
  }
  return tls;
}

}  // namespace

void ServerTls::Configure(const KeyPair& pair) {
  const std::scoped_lock lock(state_->mutex);
  state_->context = MakeContext(pair, state_->clients);
  state_->pair = pair;
}

void ServerTls::Configure(const ClientAuth& clients) {
  if (Certificate::ParseBundle(clients.ca_bundle).empty())
    throw std::runtime_error("there is no PEM certificate");
  const std::scoped_lock lock(state_->mutex);
  state_->context = MakeContext(state_->pair, clients);
  state_->clients = clients;
}

std::shared_ptr<TlsContext> ServerTls::GetContext() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->context;
}

}  // namespace usher
