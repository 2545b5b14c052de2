#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "json/field_path.h"
#include "json/value.h"

namespace usher {

enum class Severity { kWarn, kDeny };

// A validation rule. Rules are constants, each listed by the plugin that reports it.
struct Rule {
  std::string_view id;
  Severity max_severity;
  std::string_view summary;  // The violation that the rule detects, for the rule reference.
};

// The value that a finding refers to, stored as JSON. May be empty.
class InvalidValue {
 public:
  InvalidValue() = default;
  InvalidValue(Value value) : json_(value.Exists() ? value.ToJson() : "") {}
  InvalidValue(const Literal& literal) : InvalidValue(literal.GetValue()) {}
  InvalidValue(std::string_view text) : InvalidValue(Literal(text)) {}
  InvalidValue(const std::string& text) : InvalidValue(Literal(text)) {}
  // Returns an InvalidValue that ratcheting compares but messages never print.
  static InvalidValue MakeRedacted(Value value);

  const std::string& GetJson() const { return json_; }
  bool IsPrintable() const { return !is_redacted_ && !json_.empty(); }

 private:
  std::string json_;
  bool is_redacted_ = false;
};

struct Finding {
  // Returns the rule id, path, value and message on one line.
  std::string ToString() const;

  const Rule* rule;
  Severity severity;
  FieldPath path;
  InvalidValue invalid_value;
  std::string message;  // Describes the violation and the accepted values.
};

// Accumulates findings, so that one response reports all violations.
class Findings {
 public:
  // Per rule and severity. Unlimited findings could exhaust the review's memory and so bypass validation.
  static constexpr size_t kMaxCountPerRule = 2000;

  // Adds a finding, with `severity` capped by the rule's max_severity and by RunWithMaxSeverity.
  void Report(const Rule& rule, Severity severity, FieldPath path, InvalidValue value, std::string message);
  void Deny(const Rule& rule, FieldPath path, InvalidValue value, std::string message) {
    Report(rule, Severity::kDeny, std::move(path), std::move(value), std::move(message));
  }
  void Warn(const Rule& rule, FieldPath path, InvalidValue value, std::string message) {
    Report(rule, Severity::kWarn, std::move(path), std::move(value), std::move(message));
  }

  // Calls `check`, and caps the severity of the findings that it reports at `max_severity`.
  template <class Check>
  void RunWithMaxSeverity(Severity max_severity, const Check& check) {
    const Severity previous = std::exchange(max_severity_, std::min(max_severity, max_severity_));
    check();
    max_severity_ = previous;
  }

  const std::vector<Finding>& GetAll() const { return findings_; }
  std::vector<Finding> TakeAll() { return std::move(findings_); }

 private:
  std::vector<Finding> findings_;
  std::map<std::pair<const Rule*, Severity>, size_t> counts_;
  Severity max_severity_ = Severity::kDeny;
};

}  // namespace usher
