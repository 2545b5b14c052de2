#pragma once

#include <memory>
#include <string_view>

#include "base/result.h"
#include "json/value.h"

namespace usher {

// Owns a tree of JSON values: simdjson's tape stores the parsed input, and an overlay records the edits.
// Reading a parsed document materializes nodes, so it is not thread-safe. A document constructed from a
// Literal is fully materialized and supports concurrent readers.
class Document {
 public:
  // Go's limit of 10,000 levels, plus the levels that an AdmissionReview or a list adds around an object.
  static constexpr size_t kMaxDepth = 10'016;

  explicit Document(const Literal& root = Literal::MakeNull());

  // Parses `json`, accepting the same input as Go. An error never quotes the input, which may hold secrets.
  static Result<Document> Parse(std::string_view json);

  // Returns a copy of `source` with no recorded edits, like a newly parsed document. The copy shares the
  // unmaterialized containers of `source`, and may outlive `source`.
  static Document Fork(Value source);

  // Returns a counter that each edit below the root increments.
  size_t GetEditCount() const { return storage_->edit_count; }
  Value GetRoot() const { return Value(storage_->root); }
  MutableValue GetMutableRoot() { return MutableValue(storage_->root); }

  // Attributes subsequent edits of the document that contains `value` to `author`.
  static void SetAuthor(MutableValue value, EditAuthor author);

 private:
  explicit Document(std::unique_ptr<json_internal::Storage> storage) : storage_(std::move(storage)) {}

  std::unique_ptr<json_internal::Storage> storage_;
};

}  // namespace usher
