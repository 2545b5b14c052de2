#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "json/value.h"

namespace usher {

// The values are ANSI SGR codes.
enum class Color { kPlain = 0, kBold = 1, kFaint = 2, kRed = 31, kGreen = 32, kYellow = 33 };

struct Palette {
  // Returns `text`, in `color` if enabled. Escapes control characters, which could otherwise drive the
  // terminal.
  std::string Format(Color color, std::string_view text) const;

  bool is_enabled;
};

// Returns `count` and `noun`, pluralised: "1 pod", "2 pods".
std::string FormatCount(size_t count, std::string_view noun);
// Adds the member `name` to `object`, with `items` as its value.
void AddStringArray(MutableValue object, std::string_view name, const std::vector<std::string>& items);
// Prints each of `errors` as one line on standard error.
void PrintErrors(const std::vector<std::string>& errors);

// Streams one YAML or JSON object to `out`: first the list `results`, item by item, then the other members.
class DataWriter {
 public:
  DataWriter(std::ostream& out, bool is_json);

  void WriteItem(Value item);
  // Ends the list and writes the members of the non-empty object `trailer`.
  void WriteTrailer(Value trailer);

 private:
  std::ostream& out_;
  const bool is_json_;
  bool has_items_ = false;
};

}  // namespace usher
