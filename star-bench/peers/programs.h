// The C interface of the peers of `programs`. `src/programs/peers.rs` holds the other side.
#pragma once
#include "peer.h"

constexpr int RANGE_COLUMNS = 4;

// Counts the rows whose values all lie within their bounds, inclusive.
struct RangeJob {
  uint32_t variant;  // which of the library's implementations runs
  uint32_t threads;
  uint64_t rows;     // a multiple of 64; the padding lies outside the bounds
  const uint32_t *columns[RANGE_COLUMNS];
  uint32_t low[RANGE_COLUMNS], high[RANGE_COLUMNS];
  uint64_t *count;   // on the host, and written before the call returns
  void *stream;
  uint64_t ordinal;
};

EXPORT const char *star_peer_ranges(const RangeJob *job);

enum class Growth : uint32_t { Dijkstra, Prim };

// Grows a tree from `root`. Only the host's library has this.
struct TreeJob {
  Growth growth;
  uint32_t variant;
  uint32_t weight_bytes, key_bytes;  // a key plus a weight stays below the greatest key
  uint32_t vertices;                 // at most 65,535
  uint32_t root;
  const void *weights;  // a row for each tail; 0 for no arc
  void *keys;           // each vertex's distance, or the weight of its edge; all ones if not reached
  uint16_t *parents;    // all ones for none
};

EXPORT const char *star_peer_tree(const TreeJob *job);

// Closes a matrix of bits in place; each vertex then reaches itself. Only the host's library has this.
struct ClosureJob {
  uint32_t threads;
  uint64_t vertices;
  uint64_t row_words;
  uint64_t *rows;  // a row for each tail; head j is bit j % 64 of word j / 64
};

EXPORT const char *star_peer_warshall(const ClosureJob *job);
