#include <cstdio>
#include <galpi/lda.hpp>
#include <galpi/train.hpp>

int main() {
  const auto corpus = galpi::Corpus::from_documents({{0, 1, 0, 1, 0}, {2, 3, 2, 3, 3}}, 4);
  galpi::LdaOptions options;
  options.n_topics = 2;
  galpi::Chain chain(galpi::make_lda_sampler(corpus, options));
  chain.train(200);
  const auto model = galpi::make_lda_predictor(chain.estimate());
  for (const double share : galpi::infer(*model, corpus).shares) std::printf("%.1f\n", share);
}
