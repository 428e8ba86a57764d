#include "counts/topic_slots.hpp"

#include <algorithm>
#include <numeric>

namespace galpi {

TopicSlots::TopicSlots(const Corpus& corpus, size_t n_topics, const SamplerOptions& options)
    : counts_(corpus, n_topics, options), averages_(counts_) {
  resize({}, n_topics);
}

std::vector<Topic> TopicSlots::live() const {
  std::vector<Topic> slots;
  for (size_t slot = 0; slot < size(); ++slot) {
    if (is_live(slot)) slots.push_back(slot);
  }
  std::stable_sort(slots.begin(), slots.end(),
                   [&](Topic a, Topic b) { return counts_.totals()[a] > counts_.totals()[b]; });
  return slots;
}

void TopicSlots::release_dead() {
  for (size_t slot = 0; slot < size(); ++slot) {
    if (is_live(slot)) continue;
    ids_[slot] = next_id_++;
    averaged_[slot] = 0;
  }
}

void TopicSlots::assign(Span<const Topic> topics, size_t n_slots,
                        const std::vector<Topic>& changed) {
  counts_.assign(topics, n_slots);
  std::vector<Topic> all(size());
  std::iota(all.begin(), all.end(), 0);
  resize(all, n_slots);
  for (const Topic slot : changed) averaged_[slot] = 0;
}

void TopicSlots::rearrange(const std::vector<Topic>& kept, size_t n_slots) {
  std::vector<Topic> renamed(size()), topics = counts_.assignments();
  for (size_t slot = 0; slot < kept.size(); ++slot) renamed[kept[slot]] = slot;
  for (Topic& topic : topics) topic = renamed[topic];
  counts_.assign(topics, n_slots);
  resize(kept, n_slots);
}

void TopicSlots::resize(const std::vector<Topic>& kept, size_t n_slots) {
  averages_.keep_topics(kept, n_slots);
  ids_ = select(ids_, kept);
  averaged_ = select(averaged_, kept);
  while (ids_.size() < n_slots) ids_.push_back(next_id_++);
  averaged_.resize(n_slots);
}

std::vector<float> TopicSlots::average_weights(float weight) const {
  std::vector<float> weights(size());
  for (size_t slot = 0; slot < size(); ++slot) weights[slot] = averaged_[slot] ? weight : 1;
  return weights;
}

void TopicSlots::update_averages(float weight) {
  averages_.update(average_weights(weight));
  for (size_t slot = 0; slot < size(); ++slot) averaged_[slot] = is_live(slot);
}

Arrays TopicSlots::estimate(float weight) const {
  const std::vector<Topic> slots = live();
  TopicAverages averages = averages_;
  averages.update(average_weights(weight));
  averages.keep_topics(slots, slots.size());
  Arrays estimate = averages.state();
  estimate.put("topic_ids", select(ids_, slots));
  estimate.put("slots", slots);
  return estimate;
}

Arrays TopicSlots::state() const {
  Arrays state = averages_.state();
  state.put("topics", counts_.assignments());
  state.put("topic_ids", ids_);
  state.put("next_id", std::vector<int64_t>{next_id_});
  state.put("averaged", averaged_);
  return state;
}

void TopicSlots::restore(const Arrays& state) {
  const size_t n_slots = state.get<int64_t>("topic_ids").size();
  counts_.assign(state.get<Topic>("topics"), n_slots);
  next_id_ = state.get<int64_t>("next_id", 1, 0, 0x1p60)[0];
  ids_ = state.get<int64_t>("topic_ids", n_slots, 0, next_id_);
  averaged_ = state.get<uint8_t>("averaged", n_slots);
  averages_.keep_topics({}, n_slots);
  averages_.restore(state);
}

}  // namespace galpi
