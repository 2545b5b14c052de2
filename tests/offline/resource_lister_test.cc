#include "offline/scan/resource_lister.h"

#include <deque>

#include <gmock/gmock.h>

#include "model/kubernetes/resources.h"

namespace usher::test {
namespace {

using testing::ElementsAre;

class FakeApiClient : public ApiClient {
 public:
  std::deque<ApiResponse> responses;
  std::vector<std::string> targets;

 protected:
  ApiResponse SendRequestOnce(const ApiRequest& request) override {
    targets.push_back(request.target);
    ApiResponse response = responses.at(0);
    responses.pop_front();
    return response;
  }
};

TEST(ForEachListedObject, ResumesWithTokenFromExpiredList) {
  FakeApiClient client;
  client.responses = {{200, R"({"metadata":{"continue":"a&b"},"items":[{"n":1}]})"},
                      {410, R"({"metadata":{"continue":"new"}})"},
                      {200, R"({"items":[{"n":2}]})"},
                      {410, R"({"message":"too old"})"}};
  std::vector<std::string> visited;
  const auto visit = [&](Value pod) { visited.push_back(pod.ToJson()); };
  ForEachListedObject(client, {GetPodResource()}, visit);
  EXPECT_THAT(visited, ElementsAre(R"({"n":1,"kind":"Pod","apiVersion":"v1"})",
                                   R"({"n":2,"kind":"Pod","apiVersion":"v1"})"));
  EXPECT_THAT(client.targets, ElementsAre(testing::EndsWith("continue="), testing::EndsWith("=a%26b"),
                                          testing::EndsWith("=new")));
  EXPECT_THROW(ForEachListedObject(client, {GetPodResource()}, visit), ApiError);
}

}  // namespace
}  // namespace usher::test
