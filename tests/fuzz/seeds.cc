// Writes a seed corpus for each fuzzer, generated from the rule cases, into the given directory.

#include <iostream>

#include "base/files.h"
#include "cache/manifest_loader.h"
#include "tests/support/paths.h"
#include "tests/support/rule_case.h"

namespace usher::test {
namespace {

class CorpusWriter {
 public:
  explicit CorpusWriter(std::filesystem::path root) : root_(std::move(root)) {}

  // The file name is a hash of `seed`, which removes duplicates.
  void AddSeed(const std::string& fuzzer, const std::string& seed) const {
    std::filesystem::create_directories(root_ / fuzzer);
    WriteFile(root_ / fuzzer / std::to_string(std::hash<std::string>()(seed)), seed);
  }

  void AddCase(const RuleCase& rule_case) const {
    json review = MakeAdmissionReview(rule_case.request);
    review["state"] = rule_case.state;
    AddSeed("review", review.dump());
    AddSeed("json", rule_case.request.object.dump());
    AddSeed("json", json{{"items", rule_case.state}}.dump());
    for (const json& leaf : review.flatten()) {
      if (leaf.is_string()) AddText(leaf);
    }
    for (const json& object : rule_case.state) {
      if (object.contains("/spec/patch"_json_pointer))
        AddSeed("merge", json{{"pod", rule_case.request.object}, {"patch", object["spec"]["patch"]}}.dump());
    }
  }

 private:
  void AddText(const std::string& text) const {
    if (text.starts_with('{') || text.starts_with('[')) AddSeed("json", text);
    AddSeed(text.contains('\n') ? "yaml" : "text", text);
  }

  std::filesystem::path root_;
};

}  // namespace
}  // namespace usher::test

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
  using namespace usher;
  if (argc != 2) {
    std::cerr << "Usage: usher_fuzz_seeds DIRECTORY\n";
    return 2;
  }
  const test::CorpusWriter corpus(argv[1]);
  for (const test::RuleCase& rule_case : test::GetAllRuleCases()) corpus.AddCase(rule_case);
  for (const char* directory : {"examples", "tests/cases"}) {
    for (const auto& file : ListManifestFiles(test::GetSourcePath(directory)))
      corpus.AddSeed("yaml", ReadFile(file));
  }
}
