#include "model/apimachinery/finding.h"

#include "base/memory_account.h"
#include "base/text.h"

namespace usher {

InvalidValue InvalidValue::MakeRedacted(Value value) {
  InvalidValue redacted(value);
  redacted.is_redacted_ = true;
  return redacted;
}

std::string Finding::ToString() const {
  constexpr size_t kMaxValueLength = 100;
  constexpr size_t kMaxMessageLength = 1000;
  std::string text(rule->id);
  if (!path.ToString().empty()) text.append(": ").append(path.ToString());
  if (invalid_value.IsPrintable()) {
    text += severity == Severity::kDeny ? ": Invalid value: " : ": ";
    text += TruncateText(invalid_value.GetJson(), kMaxValueLength);
  }
  return EscapeControlCharacters(text.append(": ").append(TruncateText(message, kMaxMessageLength)));
}

void Findings::Report(const Rule& rule, Severity severity, FieldPath path, InvalidValue value,
                      std::string message) {
  severity = std::min({severity, max_severity_, rule.max_severity});
  if (++counts_[{&rule, severity}] > kMaxCountPerRule) return;
  // Doubled, because the vector doubles when it grows and ratcheting copies the strings.
  MemoryAccount::Charge(2 *
                        (sizeof(Finding) + path.ToString().size() + value.GetJson().size() + message.size()));
  findings_.push_back({&rule, severity, std::move(path), std::move(value), std::move(message)});
}

}  // namespace usher
