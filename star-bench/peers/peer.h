// What all the functions of a peer library share. `src/peer.rs` holds the other side.
//
// One that takes a job returns null, or a message that lasts until this thread's next call.
#pragma once
#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>

#define EXPORT extern "C" __attribute__((visibility("default")))

// The compiler and library versions.
EXPORT const char *star_peer_version();
// Stops the library's idle threads, which would take cores from whoever is timed next.
EXPORT const char *star_peer_rest(const void *unused);

#define QUOTE_EXPANDED(text) #text
#define QUOTE(text) QUOTE_EXPANDED(text)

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

// Calls `body` with a zero of the unsigned type of this size.
template <class Body> void with_value_type(uint32_t bytes, Body body) {
  switch (bytes) {
    case 1: return body(uint8_t{});
    case 2: return body(uint16_t{});
    case 4: return body(uint32_t{});
    case 8: return body(uint64_t{});
  }
  throw std::invalid_argument("no such value type");
}
