// The C interface of a peer library. `src/procs/peer.rs` holds the other side.
#pragma once
#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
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

#define EXPORT extern "C" __attribute__((visibility("default")))

// The compiler and library versions.
EXPORT const char *star_peer_version();
// The timed call. Returns null, or a message that lasts until this thread's next call.
EXPORT const char *star_peer_run(const Job *job);
// Called, untimed, after the last run and before its result is read. Returns as above.
EXPORT const char *star_peer_finish(const Job *job);

#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)

// Holds the sum of a whole column.
template <class T> using Total = std::conditional_t<sizeof(T) == 8, unsigned __int128, uint64_t>;

// No exception may cross the C interface.
template <class Body> const char *message_of(Body body) {
  static thread_local std::string message;
  try {
    body();
    return nullptr;
  } catch (const std::exception &error) {
    message = error.what();
    return message.c_str();
  }
}

// Calls `body` with a zero of the job's value type.
template <class Body> void with_value_type(const Job &job, Body body) {
  switch (job.value_bytes) {
    case 1: return body(uint8_t{});
    case 2: return body(uint16_t{});
    case 4: return body(uint32_t{});
    case 8: return body(uint64_t{});
  }
  throw std::invalid_argument("no such value type");
}
