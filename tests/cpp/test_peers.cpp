#include <doctest/doctest.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <stdexcept>

#include "galpi/ctm.hpp"
#include "galpi/hdp.hpp"
#include "galpi/lda.hpp"
#include "galpi/train.hpp"
#include "support.hpp"

namespace galpi {
namespace {

struct Post {
  explicit Post(size_t n_peers) : size(n_peers), boxes(n_peers * n_peers) {}

  size_t size;
  std::vector<std::deque<std::string>> boxes;
  std::mutex mutex;
  std::condition_variable delivered;
};

class ThreadPeers final : public Peers {
 public:
  ThreadPeers(Post& post, size_t rank) : post_(post), rank_(rank) {}

  size_t rank() const override { return rank_; }
  size_t size() const override { return post_.size; }

  std::vector<std::string> exchange(std::vector<std::string> messages) override {
    std::unique_lock lock(post_.mutex);
    for (size_t to = 0; to < size(); ++to) post_.boxes[to * size() + rank_].push_back(messages[to]);
    post_.delivered.notify_all();
    for (size_t from = 0; from < size(); ++from) {
      auto& box = post_.boxes[rank_ * size() + from];
      post_.delivered.wait(lock, [&] { return !box.empty(); });
      messages[from] = box.front();
      box.pop_front();
    }
    return messages;
  }

 private:
  Post& post_;
  size_t rank_;
};

template <class Options>
void check_team(std::unique_ptr<Sampler> (*make)(const Corpus&, const Options&),
                const Options& options, size_t n_documents, uint32_t n_sweeps) {
  const Corpus corpus = test::make_corpus(0, n_documents);
  Chain alone(make(corpus, options));
  alone.train(n_sweeps);
  std::vector<int64_t> lengths(n_documents);
  for (size_t d = 0; d < n_documents; ++d) lengths[d] = corpus.length(d);
  const std::vector<size_t> starts = share_documents(lengths, 3);
  REQUIRE(starts.size() == 4);

  Post post(3);
  const auto work = [&](size_t rank) {
    Options own = options;
    own.peers = std::make_shared<ThreadPeers>(post, rank);
    Chain chain(make(test::make_corpus(starts[rank], starts[rank + 1]), own));
    chain.train(3);
    chain.restore(chain.state());
    chain.train(n_sweeps - 3);
    return chain.state();
  };
  std::vector<std::future<Arrays>> workers(3);
  for (size_t rank = 0; rank < 3; ++rank)
    workers[rank] = std::async(std::launch::async, work, rank);

  const Arrays expected = alone.state();
  std::vector<Topic> topics;
  for (auto& worker : workers) {
    const Arrays state = worker.get();
    topics.insert(topics.end(), state.get<Topic>("topics").begin(),
                  state.get<Topic>("topics").end());
    CHECK(state.get<double>("trace") == expected.get<double>("trace"));
    CHECK(state.get<float>("word_topic") == expected.get<float>("word_topic"));
  }
  CHECK(topics == expected.get<Topic>("topics"));
}

TEST_CASE("a negative length is refused") {
  const std::vector<int64_t> lengths = {-1};
  CHECK_THROWS_AS(share_documents(lengths, 2), std::invalid_argument);
}

TEST_CASE("three peers reach the bits of one") {
  LdaOptions many;
  many.n_topics = 400;
  check_team(make_lda_sampler, LdaOptions(), 120, 40);
  check_team(make_lda_sampler, many, 700, 10);
  check_team(make_hdp_sampler, HdpOptions(), 120, 30);
  check_team(make_ctm_sampler, CtmOptions(), 120, 80);
}

}  // namespace
}  // namespace galpi
