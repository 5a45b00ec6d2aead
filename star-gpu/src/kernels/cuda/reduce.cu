// Sums, the first one, and the positions of the ones.

// A thread loads PLANES planes of VECTORS vectors at a time. It adds up the planes below 32 and
// those above apart, so that neither sum outgrows 64 bits within a block.
template <u32 PLANES, u32 VECTORS> DEVICE void sum(const Arguments& args) {
  const Operand &values = args.in[0], &selection = args.in[1];
  const u64 vectors = values.planes.count<Bits>();
  const u32 width = values.planes.columns;
  i64 lower = 0, upper = 0;
  for (u64 first = thread_index(); first < vectors; first += VECTORS * thread_count()) {
    Bits selected[VECTORS];
#pragma unroll
    for (u32 v = 0; v < VECTORS; v++) {
      const u64 i = first + v * thread_count();
      selected[v] = i < vectors ? selected_rows(selection, selection.kind == TABLE, i) : splat(false);
    }
    for (u32 lowest = 0; lowest < width; lowest += PLANES) {
      Bits bits[VECTORS][PLANES];
#pragma unroll
      for (u32 v = 0; v < VECTORS; v++)
#pragma unroll
        for (u32 k = 0; k < PLANES; k++) {
          const bool wanted = lowest + k < width && any_row(selected[v]);
          const Bits* address = values.planes.plane<Bits>(lowest + k) + first + v * thread_count();
          bits[v][k] = wanted ? load(address) : splat(false);
        }
      int batch = 0;
#pragma unroll
      for (u32 v = 0; v < VECTORS; v++)
#pragma unroll
        for (u32 k = 0; k < PLANES; k++) {
          const int weight = values.is_signed && lowest + k + 1 == width ? -(1 << k) : 1 << k;
          batch += weight * (int)ones(bits[v][k] & selected[v]);
        }
      const i64 weighted = batch * (1ll << lowest % 32);
      lower += lowest < 32 ? weighted : 0;
      upper += lowest < 32 ? 0 : weighted;
    }
  }

  lower = block_reduce(lower, Plus());
  upper = block_reduce(upper, Plus());
  if (threadIdx.x == 0) {
    const u64 low = lower + ((u64)upper << 32);
    const u64 high = (lower >> 63) + (upper >> 32) + (low < (u64)lower);
    const bool carry = atomicAdd(&args.scratch->low, low) + low < low;
    atomicAdd(&args.scratch->high, high + carry);
  }
  Totals totals;
  if (collect(args.scratch, totals)) write_number(args.out[0], totals.low, totals.high);
}

// The scratch holds the complement of the lowest position so far, so that zero means none.
DEVICE void first_one(const Arguments& args) {
  constexpr u32 VECTORS = 4;
  const Planes& slice = args.in[0].planes;
  const u64 vectors = slice.count<Bits>();
  u64 position = ~0ull;
  for (u64 first = thread_index(); first < vectors; first += VECTORS * thread_count()) {
    const u64 lowest_so_far = ~*(volatile u64*)&args.scratch->low;
    Bits bits[VECTORS];
#pragma unroll
    for (u32 v = 0; v < VECTORS; v++) {
      const u64 i = first + v * thread_count();
      bits[v] = i < vectors ? load(slice.plane<Bits>(0) + i) : splat(false);
    }
#pragma unroll
    for (u32 v = VECTORS; v--;) {
      const u64 low = bits[v].x | (u64)bits[v].y << 32, high = bits[v].z | (u64)bits[v].w << 32;
      const u64 row = (first + v * thread_count()) * 128;
      if (low | high) position = row + (low ? __ffsll(low) - 1 : 63 + __ffsll(high));
    }
    if (position < lowest_so_far) {
      // Only the lowest of the lanes that are here together needs to tell the others to stop.
      if (lane() + 1 == __ffs(__activemask())) atomicMax(&args.scratch->low, ~position);
      break;
    }
    if (lowest_so_far / 128 < first + VECTORS * thread_count()) break;
  }

  const u64 complement = block_reduce(~position, Max());
  if (threadIdx.x == 0 && complement) atomicMax(&args.scratch->low, complement);
  Totals totals;
  if (collect(args.scratch, totals)) write_number(args.out[0], min(~totals.low, slice.rows), totals.low != 0);
}

// The consecutive words of a slice that one warp counts, and then lists.
struct Share {
  u64 warp, start, end;

  DEVICE Share(const Planes& slice) : warp(thread_index() / WARP) {
    const u64 words = slice.count<u32>();
    const u64 each = (words + thread_count() - 1) / thread_count() * WARP;
    start = warp * each;
    end = min(words, start + each);
  }
};

DEVICE void count_ones(const Arguments& args) {
  const Planes& slice = args.in[0].planes;
  const Share share(slice);
  u64 count = 0;
#pragma unroll 8
  for (u64 i = share.start + lane(); i < share.end; i += WARP) count += __popc(slice.plane<u32>(0)[i]);
  count = warp_reduce(count, Plus());
  if (lane() == 0) args.scratch->ones[share.warp] = count;
}

// Runs on the same grid as `count_ones`. The lanes write the ones of one word side by side.
DEVICE void list_ones(const Arguments& args) {
  const Planes& slice = args.in[0].planes;
  const Share share(slice);
  u64 before = 0;
  for (u64 warp = lane(); warp < share.warp; warp += WARP) before += args.scratch->ones[warp];
  u64* next = args.out[0].plane<u64>(0) + warp_reduce(before, Plus());

  for (u64 first = share.start; first < share.end; first += WARP) {
    const u32 own = first + lane() < share.end ? slice.plane<u32>(0)[first + lane()] : 0;
    for (u32 owners = __ballot_sync(ALL_LANES, own); owners; owners &= owners - 1) {
      const u32 owner = __ffs(owners) - 1, word = __shfl_sync(ALL_LANES, own, owner);
      if (word >> lane() & 1) next[__popc(word & rows_below<u32>(lane(), 0))] = (first + owner) * 32 + lane();
      next += __popc(word);
    }
  }
}
