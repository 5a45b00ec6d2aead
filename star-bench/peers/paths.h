// The C interface of the peers of `paths`. `src/paths/native.rs` holds the other side.
#pragma once
#include "peer.h"

#include <vector>

enum class Number : uint32_t { U16, I32, I64, F32, F64, Bit };

// Warshall-Floyd for shortest paths, in place, on a complete graph whose weights are below 2^14.
struct FloydJob {
  Number number;
  uint32_t threads;
  uint64_t vertices;
  void *matrix;  // a row for each tail, without gaps
  void *stream;
  uint64_t ordinal;
};

EXPORT const char *star_peer_floyd(const FloydJob *job);

// A timed run of one form of the inner loop.
struct Lap {
  const char *form;  // a literal; null if the number has no such form
  double updates, seconds;
};

// Runs the inner loop of Warshall-Floyd on registers alone, on the whole device.
struct CeilingJob {
  Number number;
  uint32_t threads;
  uint32_t form;    // from 0
  uint32_t length;  // the work grows with it; 1 takes well under a millisecond
  uint64_t ordinal;
  Lap *lap;
};

EXPORT const char *star_peer_ceiling(const CeilingJob *job);

struct Form {
  const char *name;
  Lap (*run)(const CeilingJob &);
};

inline Lap run_form(const std::vector<Form> &forms, const CeilingJob &job) {
  if (job.form >= forms.size()) return {};
  Lap lap = forms[job.form].run(job);
  lap.form = forms[job.form].name;
  return lap;
}

// Calls `body` with a zero of this type.
template <class Body> void with_number(Number number, Body body) {
  switch (number) {
    case Number::U16: return body(uint16_t{});
    case Number::I32: return body(int32_t{});
    case Number::I64: return body(int64_t{});
    case Number::F32: return body(float{});
    case Number::F64: return body(double{});
    case Number::Bit: break;
  }
  throw std::invalid_argument("no such type of weight");
}
