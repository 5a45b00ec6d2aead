// Dijkstra, Prim and Warshall on plain matrices.
#include "programs.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace {

enum Variant : uint32_t { Textbook, BranchFree };

using Vertex = uint16_t;
constexpr Vertex NO_VERTEX = std::numeric_limits<Vertex>::max();
template <class Key> constexpr Key UNREACHED = std::numeric_limits<Key>::max();

// Each step relaxes the arcs of one vertex, and finds the next in the same loop.
template <Growth growth, class Weight, class Key>
void grow(size_t n, size_t u, const Weight *weights, Key *keys, Vertex *parents) {
  std::vector<uint8_t> in_tree(n);
  while (u != NO_VERTEX) {
    in_tree[u] = true;
    const Weight *row = weights + u * n;
    const Key base = growth == Growth::Dijkstra ? keys[u] : 0;
    Key least = UNREACHED<Key>;
    size_t nearest = NO_VERTEX;
    for (size_t v = 0; v < n; v++) {
      if (in_tree[v]) continue;
      if (row[v] != 0 && Key(base + row[v]) < keys[v]) keys[v] = base + row[v], parents[v] = u;
      if (keys[v] < least) least = keys[v], nearest = v;
    }
    u = nearest;
  }
}

// The first vertex outside the tree that has this key. `std::find` is not vectorised.
template <class Key> size_t find_outside(size_t n, const Key *keys, const Key *in_tree, Key key) {
  constexpr size_t BLOCK = 256 / sizeof(Key);
  size_t v = 0;
  for (; v + BLOCK <= n; v += BLOCK) {
    Key found = 0;
#pragma omp simd reduction(| : found)
    for (size_t i = v; i < v + BLOCK; i++) found |= Key(keys[i] | in_tree[i]) == key;
    if (found) break;
  }
  while (Key(keys[v] | in_tree[v]) != key) v++;
  return v;
}

// The same steps with masks for branches, so that the compiler vectorises them.
template <Growth growth, class Weight, class Key>
void grow_branch_free(size_t n, size_t u, const Weight *__restrict weights, Key *__restrict keys, Vertex *__restrict parents) {
  std::vector<Key> marks(n);
  Key *__restrict in_tree = marks.data();  // all ones or zero
  while (true) {
    in_tree[u] = UNREACHED<Key>;
    const Weight *row = weights + u * n;
    const Key base = growth == Growth::Dijkstra ? keys[u] : 0;
    const Vertex parent = u;
    Key least = UNREACHED<Key>;
    for (size_t v = 0; v < n; v++) {
      const Key offer = Key(base + row[v]) | Key(-Key(row[v] == 0)) | in_tree[v], old = keys[v];
      const Key key = offer < old ? offer : old, open = key | in_tree[v];
      parents[v] ^= (parents[v] ^ parent) & Vertex(-Vertex(offer < old));
      keys[v] = key;
      least = open < least ? open : least;
    }
    if (least == UNREACHED<Key>) return;
    u = find_outside(n, keys, in_tree, least);
  }
}

template <Growth growth, class Weight, class Key> void run(const TreeJob &job) {
  Key *keys = static_cast<Key *>(job.keys);
  std::fill_n(keys, job.vertices, UNREACHED<Key>);
  std::fill_n(job.parents, job.vertices, NO_VERTEX);
  keys[job.root] = 0;
  const auto method = job.variant == Textbook ? grow<growth, Weight, Key> : grow_branch_free<growth, Weight, Key>;
  method(job.vertices, job.root, static_cast<const Weight *>(job.weights), keys, job.parents);
}

}  // namespace

const char *star_peer_tree(const TreeJob *job) {
  return message_of([&] {
    with_value_type(job->weight_bytes, [&](auto weight) {
      with_value_type(job->key_bytes, [&](auto key) {
        using Weight = decltype(weight);
        using Key = decltype(key);
        if constexpr (sizeof(Key) < sizeof(Weight) || sizeof(Weight) == 8) throw std::invalid_argument("no such pair of types");
        else if (job->growth == Growth::Dijkstra) run<Growth::Dijkstra, Weight, Key>(*job);
        else run<Growth::Prim, Weight, Key>(*job);
      });
    });
  });
}

// Each thread keeps its own rows, which then stay in its cache.
const char *star_peer_warshall(const ClosureJob *job) {
  const size_t n = job->vertices, words = job->row_words;
  uint64_t *rows = job->rows;
  for (size_t v = 0; v < n; v++) rows[v * words + v / 64] |= uint64_t{1} << v % 64;
#pragma omp parallel num_threads(job->threads)
  for (size_t k = 0; k < n; k++) {
    const uint64_t *from_k = rows + k * words;
#pragma omp for schedule(static)
    for (size_t u = 0; u < n; u++) {
      uint64_t *row = rows + u * words;
      if (u == k || !(row[k / 64] >> k % 64 & 1)) continue;
#pragma omp simd
      for (size_t word = 0; word < words; word++) row[word] |= from_k[word];
    }
  }
  return nullptr;
}
