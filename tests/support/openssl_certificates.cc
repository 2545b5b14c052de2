#include "tests/support/openssl_certificates.h"

#include <stdexcept>

#include "base/files.h"
#include "tests/support/process.h"

namespace usher::test {

KeyPair CreateCertificate(const CertificateRequest& request) {
  const TempDir directory;
  Command command = {FindProgram("openssl"),
                     "req",
                     "-x509",
                     "-config",
                     "/dev/null",
                     "-nodes",
                     "-days",
                     "365",
                     "-subj",
                     "/CN=" + request.common_name,
                     "-out",
                     directory / "crt",
                     "-keyout",
                     directory / "key"};
  command.append_range(request.key_flags);
  for (const std::string& extension : request.extensions)
    command.insert(command.end(), {"-addext", extension});
  if (request.issuer != nullptr) {
    WriteFile(directory / "issuer", request.issuer->certificate + request.issuer->key);
    command.insert(command.end(), {"-CA", directory / "issuer", "-CAkey", directory / "issuer"});
  }
  const ProcessResult result = RunCommand(command);
  if (result.exit_status != 0) throw std::runtime_error(result.standard_error);
  return {ReadFile(directory / "crt"), ReadFile(directory / "key")};
}

}  // namespace usher::test
