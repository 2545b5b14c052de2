#include "model/apimachinery/selector.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"
#include "json/json_writer.h"

namespace usher {
namespace {

using Operator = Requirement::Operator;

class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : remaining_(text) { ConsumeToken(); }

  Result<Selector> ParseSelector() {
    std::vector<Requirement> requirements;
    if (IsAtEnd()) return Selector();
    do {
      if (const Status status = ReadRequirement(requirements.emplace_back()); !status)
        return Error{status.error()};
    } while (ConsumeIf(","));
    if (!IsAtEnd()) return MakeSyntaxError("a comma or the end");
    return Selector(std::move(requirements));
  }

 private:
  static constexpr std::string_view kWhitespace = " \t\r\n";
  static constexpr std::string_view kDelimiters = " \t\r\n=!(),<>";

  bool IsAtEnd() const { return token_.empty(); }
  bool IsAtIdentifier() const { return !IsAtEnd() && !kDelimiters.contains(token_.front()); }

  // Returns the current token and advances to the next one.
  std::string_view ConsumeToken() {
    remaining_.remove_prefix(std::min(remaining_.find_first_not_of(kWhitespace), remaining_.size()));
    size_t length = remaining_.find_first_of(kDelimiters);
    if (length == 0) length = remaining_.starts_with("==") || remaining_.starts_with("!=") ? 2 : 1;
    const std::string_view consumed = std::exchange(token_, remaining_.substr(0, length));
    remaining_.remove_prefix(token_.size());
    return consumed;
  }

  bool ConsumeIf(std::string_view token) {
    if (token_ != token) return false;
    ConsumeToken();
    return true;
  }

  static std::string QuoteToken(std::string_view token) { return QuoteString(TruncateText(token, 80)); }

  Error MakeSyntaxError(std::string_view expected) const {
    return Error{fmt::format("expected {}, found {}", expected, IsAtEnd() ? "the end" : QuoteToken(token_))};
  }

  Status ReadRequirement(Requirement& out) {
    const bool negated = ConsumeIf("!");
    if (!IsAtIdentifier()) return MakeSyntaxError("a label key");
    out.key = ConsumeToken();
    if (!IsLabelKey(out.key))
      return Error{fmt::format("key {} must be {}", QuoteToken(out.key), kLabelKeySyntax)};
    if (negated || IsAtEnd() || token_ == ",") {
      out.op = negated ? Operator::kDoesNotExist : Operator::kExists;
      return {};
    }
    if (token_ == "=" || token_ == "==" || token_ == "!=") {
      out.op = ConsumeToken() == "!=" ? Operator::kNotIn : Operator::kIn;
      return IsAtEnd() || token_ == "," ? AddValue("", out) : ReadValue(out);
    }
    if (token_ == "in" || token_ == "notin") {
      out.op = ConsumeToken() == "in" ? Operator::kIn : Operator::kNotIn;
      return ReadValues(out);
    }
    if (token_ != ">" && token_ != "<")
      return MakeSyntaxError("=, ==, !=, in, notin, >, <, a comma or the end");
    out.op = ConsumeToken() == ">" ? Operator::kGreaterThan : Operator::kLessThan;
    if (!ParseInt64(token_) || !IsDigit(token_.front()))
      return MakeSyntaxError("a non-negative integer below 2^63");
    return ReadValue(out);
  }

  static Status AddValue(std::string_view value, Requirement& out) {
    if (!IsLabelValue(value))
      return Error{fmt::format("value {} must be {}", QuoteToken(value), kLabelValueSyntax)};
    out.values.emplace_back(value);
    return {};
  }

  Status ReadValue(Requirement& out) {
    if (!IsAtIdentifier()) return MakeSyntaxError("a label value");
    return AddValue(ConsumeToken(), out);
  }

  // Go consumes two consecutive commas at once and then rejects ")": "(x,)" is valid but "(x,,)" is not.
  Status ReadValues(Requirement& out) {
    if (!ConsumeIf("(")) return MakeSyntaxError("values in parentheses");
    if (ConsumeIf(")")) return AddValue("", out);
    while (true) {
      if (token_ != ",") {
        if (Status status = ReadValue(out); !status) return status;
        if (ConsumeIf(")")) return {};
      }
      if (!ConsumeIf(",")) return MakeSyntaxError("a comma or a closing parenthesis");
      if (ConsumeIf(")")) return AddValue("", out);
      if (ConsumeIf(",") || out.values.empty()) out.values.emplace_back();
    }
  }

  std::string_view remaining_;
  std::string_view token_;
};

}  // namespace

Status ValidateRequirement(const Requirement& requirement) {
  const std::string key = QuoteString(requirement.key);
  if (!IsLabelKey(requirement.key)) return Error{fmt::format("key {} must be {}", key, kLabelKeySyntax)};
  const bool takes_values = requirement.op == Operator::kIn || requirement.op == Operator::kNotIn;
  if (takes_values && requirement.values.empty())
    return Error{fmt::format("key {} needs values for In and NotIn", key)};
  if (!takes_values && !requirement.values.empty())
    return Error{fmt::format("key {} takes no values for Exists and DoesNotExist", key)};
  const auto invalid = std::ranges::find_if_not(requirement.values, IsLabelValue);
  if (invalid == requirement.values.end()) return {};
  return Error{fmt::format("value {} of key {} must be {}", QuoteString(*invalid), key, kLabelValueSyntax)};
}

std::optional<Operator> Requirement::ParseOperator(std::string_view name) {
  if (name == "In") return Operator::kIn;
  if (name == "NotIn") return Operator::kNotIn;
  if (name == "Exists") return Operator::kExists;
  if (name == "DoesNotExist") return Operator::kDoesNotExist;
  return std::nullopt;
}

bool Requirement::MatchesValue(std::optional<std::string_view> value) const {
  if (op == Operator::kExists) return value.has_value();
  if (op == Operator::kDoesNotExist) return !value;
  if (op == Operator::kGreaterThan || op == Operator::kLessThan) {
    const std::optional<int64_t> number = ParseInt64(value.value_or(""));
    const std::optional<int64_t> bound = ParseInt64(values.at(0));
    return number && bound && (op == Operator::kGreaterThan ? *number > *bound : *number < *bound);
  }
  return (value && std::ranges::contains(values, *value)) == (op == Operator::kIn);
}

Result<Selector> Selector::FromJson(Value selector) {
  const Value labels = selector["matchLabels"];
  if (const Status status = ValidateStrings(labels.GetMembers()); !status) return Error{status.error()};
  std::vector<Requirement> requirements;
  for (const auto& [key, value] : Labels(labels)) requirements.push_back({key, Operator::kIn, {value}});
  if (selector["matchExpressions"].empty()) return Selector(std::move(requirements));
  for (const Value expression : selector["matchExpressions"].GetItems()) {
    const std::string_view name = expression["operator"].AsString();
    const std::optional<Operator> op = Requirement::ParseOperator(name);
    if (!op)
      return Error{fmt::format("operator {} must be In, NotIn, Exists or DoesNotExist", QuoteString(name))};
    const Value values = expression["values"];
    if (const Status status = ValidateStrings(values.GetItems()); !status) return Error{status.error()};
    requirements.push_back({std::string(expression["key"].AsString()), *op, ReadStringList(values)});
  }
  for (const Requirement& requirement : requirements) {
    if (const Status status = ValidateRequirement(requirement); !status) return Error{status.error()};
  }
  return Selector(std::move(requirements));
}

bool Selector::Matches(Value labels) const {
  return std::ranges::all_of(requirements_, [&](const Requirement& requirement) {
    const Value label = labels[requirement.key];
    return requirement.MatchesValue(label.Exists() ? std::optional(label.AsString()) : std::nullopt);
  });
}

bool Selector::Matches(const Labels& labels) const {
  return std::ranges::all_of(requirements_, [&](const Requirement& requirement) {
    return requirement.MatchesValue(labels.Find(requirement.key));
  });
}

Result<Selector> Selector::Parse(std::string_view text) { return SelectorParser(text).ParseSelector(); }

}  // namespace usher
