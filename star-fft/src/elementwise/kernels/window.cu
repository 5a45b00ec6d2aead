// Fills a row-major array from another, as `Window` describes. The host defines RANK, an Item of
// the elements' size, and an Index in which all positions fit: 32-bit divisions are far quicker.

struct Axis {
  u64 len, source_len, offset, period;
};

struct Arguments {
  Item* target;
  const Item* source;
  u64 count;
  Axis axes[RANK];
};

extern "C" __global__ void star_fft_window(const Arguments args) {
  await_turn();
  FOR_EACH_ELEMENT(i, args.count) {
    Index rest = i, place = 0, stride = 1;
    bool is_inside = true;
#pragma unroll
    for (int k = RANK - 1; k >= 0; k--) {
      const Index len = args.axes[k].len, source_len = args.axes[k].source_len;
      const Index index = k == 0 ? rest : rest % len;
      const Index from = (index + Index(args.axes[k].offset)) % Index(args.axes[k].period);
      is_inside &= from < source_len;
      place += from * stride;
      stride *= source_len;
      rest /= len;
    }
    Item item = {};
    if (is_inside) item = args.source[place];
    args.target[i] = item;
  }
}
