#include "cli/output.h"

#include <iostream>
#include <utility>

#include <fmt/core.h>

#include "base/text.h"
#include "json/document.h"
#include "json/yaml_writer.h"

namespace usher {

std::string Palette::Format(Color color, std::string_view text) const {
  if (!is_enabled || color == Color::kPlain) return EscapeControlCharacters(text);
  return fmt::format("\x1B[{}m{}\x1B[0m", std::to_underlying(color), EscapeControlCharacters(text));
}

std::string FormatCount(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void AddStringArray(MutableValue object, std::string_view name, const std::vector<std::string>& items) {
  const MutableValue list = object.AddMember(name, Literal::MakeArray());
  for (const std::string& item : items) list.AppendItem(item);
}

void PrintErrors(const std::vector<std::string>& errors) {
  for (const std::string& error : errors) std::cerr << "usher: " << EscapeControlCharacters(error) << '\n';
}

DataWriter::DataWriter(std::ostream& out, bool is_json) : out_(out), is_json_(is_json) {
  out_ << (is_json_ ? R"({"results":[)" : "results:");
}

void DataWriter::WriteItem(Value item) {
  const bool is_first = !std::exchange(has_items_, true);
  if (is_json_) {
    out_ << (is_first ? "\n" : ",\n") << item.ToJson();
    return;
  }
  Document list(Literal::MakeArray());
  list.GetMutableRoot().AppendItem(item);
  out_ << (is_first ? "\n" : "") << ToYaml(list.GetRoot());
}

void DataWriter::WriteTrailer(Value trailer) {
  out_ << (is_json_ ? "\n]," + trailer.ToJson().substr(1) + "\n"
                    : (has_items_ ? "" : " []\n") + ToYaml(trailer));
}

}  // namespace usher
