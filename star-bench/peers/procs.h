// The C interface of the peers of `procs`. `src/procs/peer.rs` holds the other side.
#pragma once
#include "peer.h"

#include <type_traits>

enum class Task : uint32_t { Match, Less, Between, Min, Compare, Add, Merge, Sum, Copy, Upload, Download };

// Every buffer holds a multiple of 64 rows, and the mask leaves out the padding.
struct Job {
  Task task;
  uint32_t variant;      // which of the library's implementations runs
  uint32_t value_bytes;  // 1, 2, 4 or 8
  uint32_t threads;
  uint64_t rows;
  uint64_t largest;      // of the field's values; a sum of two wraps around above it
  uint64_t key;          // of Match and Less
  uint64_t low, high;    // of Between, inclusive
  const void *left, *right;
  const uint64_t *mask;  // row i is bit i % 64 of word i / 64
  void *out;             // packed bits, values (Merge updates them), or one little-endian number
  void *stream;
  uint64_t ordinal;
};

// The timed call.
EXPORT const char *star_peer_run(const Job *job);
// Called, untimed, after the last run and before its result is read.
EXPORT const char *star_peer_finish(const Job *job);

// Holds the sum of a whole column.
template <class T> using Total = std::conditional_t<sizeof(T) == 8, unsigned __int128, uint64_t>;
