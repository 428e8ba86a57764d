#include "simd/kernels/draw.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/row_tasks.hpp"
#include "simd/sparse_task.hpp"

namespace galpi::simd {
namespace {

// kLanes documents have a seat, and a step samples a token of each. It goes in stages, each a short
// loop over the seats: lists differ in length, and token by token the CPU would mostly be
// recovering from wrong guesses.
class SparseKernel {
 public:
  explicit SparseKernel(const SparseTask& task) : task_(task), base_(task.scratch) {
    for (size_t k = 0; k < task.stride; k += kWidth) {
      store(base_ + k, load(task.alpha + k) * load(task.scale + k));
    }
    for (size_t i = 0; i < kLanes; ++i) {
      seats_[i].weights = base_ + (1 + i) * task.stride;
      seats_[i].places = task.places + i * task.stride;
    }
  }

  void run() {
    while (n_seats_ < kLanes && seat_next_document(seats_[n_seats_])) ++n_seats_;
    for (size_t step = 0; n_seats_ > 0; ++step) {
      weigh_chunks(list_chunks());
      const uint32_t moved = draw(step);
      uint32_t finished = 0;
      for (uint32_t left = moved; left != 0; left &= left - 1) move(seats_[__builtin_ctz(left)]);
      for (size_t i = 0; i < n_seats_; ++i) {
        finished |= uint32_t{++seats_[i].token == seats_[i].end} << i;
      }
      while (finished != 0) {
        const size_t i = 31 - __builtin_clz(finished);
        finished ^= 1U << i;
        if (seat_next_document(seats_[i])) continue;
        const Seat vacant = seats_[i];
        seats_[i] = seats_[--n_seats_];
        seats_[n_seats_] = vacant;
      }
    }
  }

 private:
  struct alignas(64) Seat {
    float* weights;    // c_k
    uint16_t* places;  // of topics in the document's list; anything for the others
    Held* held;
    uint32_t* n_held;
    float total;  // of the weights
    uint32_t token, end;
    // Of the token in hand. Its chunks' sums are rows first_sum and on of the step's.
    WordList* list;
    Chunk* chunks;
    float own_weight;
    uint32_t own, first_sum, n_chunks, own_entry, new_entry;
  };

  bool seat_next_document(Seat& seat) {
    size_t d = next_document_;
    while (d < task_.n_documents && task_.visit_starts[d] == task_.visit_ends[d]) ++d;
    next_document_ = d + 1;
    if (d >= task_.n_documents) return false;
    seat.token = task_.visit_starts[d];
    seat.end = task_.visit_ends[d];
    if (d + 2 < task_.n_documents) {
      __builtin_prefetch(task_.rows + task_.visit_starts[d + 2]);
      __builtin_prefetch(task_.rows + task_.visit_ends[d + 2]);
      __builtin_prefetch(task_.topics + task_.visit_starts[d + 2]);
      const Held* later = task_.held + task_.documents[d + 2].first;
      for (size_t i = 0; i < 64; i += 8) __builtin_prefetch(later + i);
    }
    __builtin_prefetch(task_.chunks + task_.words[task_.rows[seat.token]].first_chunk);
    float* weights = seat.weights;
    for (size_t k = 0; k < task_.stride; k += kWidth) store(weights + k, load(base_ + k));
    Held* held = seat.held = task_.held + task_.documents[d].first;
    seat.n_held = &task_.documents[d].size;
    uint64_t total = 0;  // in fixed point, so that the order of the list leaves no trace
    for (size_t i = 0, end = *seat.n_held; i < end; ++i) {
      const Held entry = held[i];
      seat.places[entry.topic] = i;
      const float weight = static_cast<float>(entry.count) * task_.scale[entry.topic];
      weights[entry.topic] = base_[entry.topic] + weight;
      total += static_cast<int64_t>(weight * kFixedPoint);
    }
    seat.total = task_.empty_total + static_cast<float>(static_cast<int64_t>(total)) / kFixedPoint;
    return true;
  }

  // Lists the seat of every chunk to be weighed, and returns their number.
  size_t list_chunks() {
    size_t n_chunks = 0;
    for (size_t i = 0; i < n_seats_; ++i) {
      Seat& seat = seats_[i];
      const size_t own = seat.own = task_.topics[seat.token];
      const float without = seat.weights[own] - task_.scale[own];
      seat.own_weight = without > base_[own] ? without : base_[own];  // against rounding
      seat.list = task_.words + task_.rows[seat.token];
      seat.chunks = task_.chunks + seat.list->first_chunk;
      seat.first_sum = n_chunks;
      seat.own_entry = 0;
      seat.n_chunks = (seat.list->size + kLanes - 1) / kLanes;
      uint8_t* owners = task_.owners + n_chunks;
      n_chunks += seat.n_chunks;
      do {
        __builtin_memset(owners, static_cast<int>(i), 16);
      } while ((owners += 16) < task_.owners + n_chunks);
      const Chunk* next = task_.chunks + task_.words[task_.rows[seat.token + 1]].first_chunk;
      __builtin_prefetch(next->counts);
      __builtin_prefetch(next->topics);
    }
    return n_chunks;
  }

  float* sums(size_t row) const { return base_ + (1 + kLanes) * task_.stride + row * kLanes; }

  void weigh_chunks(size_t n_chunks) {
    Floats sum[kRegisters] = {};
    for (size_t row = 0; row < n_chunks; ++row) {
      Seat& seat = seats_[task_.owners[row]];
      const size_t index = row - seat.first_sum;
      const Chunk& chunk = seat.chunks[index];
      const Ints own = Ints{} + static_cast<int32_t>(seat.own);
      const Ints goes_on = Ints{} - static_cast<int32_t>(index != 0);
      uint32_t others = 0;
#pragma GCC unroll 4
      for (size_t r = 0; r < kRegisters; ++r) {
        const Ints topics = load(chunk.topics + r * kWidth),
                   counts = load(chunk.counts + r * kWidth);
        const Ints live = counts > 0 ? topics : Ints{} - 1;
        const Floats weights = live == own ? Floats{} + seat.own_weight
                                           : gather(seat.weights, chunk.topics + r * kWidth);
        sum[r] = (Floats)((Ints)sum[r] & goes_on) +
                 to_floats(less_one_where_equal(counts, live, own)) * weights;
        store(sums(row) + r * kWidth, sum[r]);
        others |= differing_lanes(live, own) << (r * kWidth);
      }
      const uint32_t lane = __builtin_ctz(~others);
      seat.own_entry += (index * kLanes + lane) & -static_cast<uint32_t>(lane < kLanes);
    }
  }

  // Returns a bit for each seat whose token moves.
  uint32_t draw(size_t step) {
    for (size_t i = 0; i < n_seats_; ++i) {
      const Seat& seat = seats_[i];
      const float others = seat.total - task_.scale[seat.own];
      // The prior's part lies beyond the end of the last lane.
      const Floats prior = Floats{} + task_.eta * (others > 0 ? others : 0);
      for (size_t k = 0; k < kLanes; k += kWidth) {
        store(totals_ + i * kLanes + k,
              load(sums(seat.first_sum + seat.n_chunks - 1) + k) +
                  (indices_from(k + 1) == static_cast<int32_t>(kLanes) ? prior : Floats{}));
      }
    }
    alignas(64) int32_t lanes[kLanes];
    alignas(64) float rest[kLanes], spare[kLanes];
    for (size_t i = 0; i < n_seats_; i += kWidth) {
      draw_lanes(totals_ + i * kLanes, kLanes, uniforms(task_.key, 2 * step * kLanes + i),
                 lanes + i, rest + i);
      store(spare + i, uniforms(task_.key, (2 * step + 1) * kLanes + i));
    }
    uint32_t moved = 0, from_prior = 0;
    for (size_t i = 0; i < n_seats_; ++i) {
      Seat& seat = seats_[i];
      const float* lane = sums(seat.first_sum) + lanes[i];
      size_t n_passed = 0, c = 0;
      do {
#pragma GCC unroll 4
        for (size_t turn = 0; turn < 4; ++turn, ++c) {
          n_passed += (c < seat.n_chunks) & (lane[c * kLanes] <= rest[i]);
        }
      } while (c < seat.n_chunks);
      seat.new_entry = n_passed * kLanes + lanes[i];
      from_prior |= uint32_t{n_passed == seat.n_chunks} << i;
      moved |= uint32_t{seat.new_entry != seat.own_entry} << i;
    }
    for (; from_prior != 0; from_prior &= from_prior - 1) {
      const size_t i = __builtin_ctz(from_prior);
      draw_from_prior(seats_[i], spare[i]);
    }
    return moved;
  }

  void draw_from_prior(Seat& seat, float uniform) const {
    const float with_own = seat.weights[seat.own];
    seat.weights[seat.own] = seat.own_weight;
    const uint32_t topic =
        WeighTask{seat.weights, nullptr, task_.stride, uniform}.run<kLevel>().topic;
    seat.weights[seat.own] = with_own;
    WordList& list = *seat.list;
    for (size_t first = 0; first < list.size; first += kWidth) {
      const Ints topics = load(seat.chunks[first / kLanes].topics + first % kLanes);
      seat.new_entry =
          first + __builtin_ctz(~differing_lanes(topics, Ints{} + static_cast<int32_t>(topic)));
      if (seat.new_entry < first + kWidth && seat.new_entry < list.size) return;
    }
    seat.chunks[list.size / kLanes].topics[list.size % kLanes] = topic;
    list.changed = 1;
    seat.new_entry = list.size++;
  }

  void move(Seat& seat) const {
    Chunk& target = seat.chunks[seat.new_entry / kLanes];
    const uint32_t from = seat.own, to = target.topics[seat.new_entry % kLanes];
    ++target.counts[seat.new_entry % kLanes];
    seat.list->changed |=
        --seat.chunks[seat.own_entry / kLanes].counts[seat.own_entry % kLanes] == 0;
    task_.topics[seat.token] = to;
    --task_.change[from];
    ++task_.change[to];
    seat.weights[from] = seat.own_weight;
    seat.weights[to] += task_.scale[to];
    seat.total += task_.scale[to] - task_.scale[from];

    uint32_t size = *seat.n_held;
    const uint32_t known = seat.places[to] < size ? seat.places[to] : size;
    seat.held[size] = {to, 0};
    const uint32_t place = seat.held[known].topic == to ? known : size;
    size += place == size;
    ++seat.held[seat.places[to] = place].count;
    // An emptied entry gives way to the last one; any other is copied onto itself.
    const uint32_t left = seat.places[from];
    const bool emptied = --seat.held[left].count == 0;
    *seat.n_held = size -= emptied;
    seat.held[left] = seat.held[emptied ? size : left];
    seat.places[seat.held[left].topic] = left;
  }

  // n_dk scale_k is at most 1, and there are fewer than 2^14 topics.
  static constexpr float kFixedPoint = 0x1p48F;

  const SparseTask task_;
  float* base_;  // c_k of an empty document
  Seat seats_[kLanes];
  size_t n_seats_ = 0, next_document_ = 0;
  alignas(64) float totals_[kLanes * kLanes] = {};
};

}  // namespace

template <SimdLevel>
void SparseTask::run() const {
  SparseKernel(*this).run();
}
template void SparseTask::run<kLevel>() const;

}  // namespace galpi::simd
