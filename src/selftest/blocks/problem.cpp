#include "selftest/blocks/problem.hpp"

#include <map>
#include <set>

#include "reprosparse/detail/ops/blocks.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

template <class Convert>
DeviceMatrix converted(const Target& target, const DeviceMatrix& in, const Storage& storage,
                       const Convert& convert) {
  const Index rows = in.raw().rows;
  const Index cols = in.raw().cols;
  const DeviceMatrix none(target, rows, cols, 0, storage);
  const auto conversion = convert(target.space, in.raw(), none.raw());
  DeviceMatrix out(target, rows, cols, conversion->stored(), storage);
  const FloatEnvironment application(target.modes);
  conversion->write(target.space, out.raw());
  return out;
}

}  // namespace

HostMatrix with_blocks(Inputs& inputs, const HostMatrix& pattern, int block_rows, int block_cols) {
  HostMatrix a{pattern.cols * block_cols, {}};
  for (const Row& blocks : pattern.rows) {
    Row row;
    for (const Entry& block : blocks) {
      for (int c = 0; c < block_cols; ++c) {
        row.push_back({block.column * block_cols + c, {}});
      }
    }
    a.rows.insert(a.rows.end(), block_rows, row);
  }
  return inputs.revalued(std::move(a));
}

HostMatrix reference_blocks(ScalarKind scalar, const HostMatrix& a, int block_rows,
                            int block_cols) {
  HostMatrix out{a.cols, {}};
  for (Index first = 0; first < length(a.rows); first += block_rows) {
    std::set<Index> blocks;
    for (Index i = first; i < first + block_rows; ++i) {
      for (const Entry& entry : a.rows[i]) {
        blocks.insert(entry.column / block_cols);
      }
    }
    for (Index i = first; i < first + block_rows; ++i) {
      std::map<Index, Value> values;
      for (const Entry& entry : Reference(scalar).merge(a.rows[i], true)) {
        values[entry.column] = plain_nan(entry.value);
      }
      Row& row = out.rows.emplace_back();
      for (const Index block : blocks) {
        for (Index j = block * block_cols; j < (block + 1) * block_cols; ++j) {
          row.push_back({j, values[j]});
        }
      }
    }
  }
  return out;
}

void verify_conversions(const Target& target, const HostMatrix& a, const Storage& storage) {
  const HostMatrix expected =
      reference_blocks(target.scalar, a, storage.block_rows, storage.block_cols);
  Storage plain = storage;
  plain.block_rows = plain.block_cols = 1;
  Storage of_result = storage;
  of_result.lead = 0;
  require_same("to_bsr",
               converted(target, {target, a, plain}, of_result, detail::to_blocks).download(),
               expected);
  const DeviceMatrix blocks(target, expected, storage);
  require_same_fingerprint("the fingerprint of blocks",
                           detail::fingerprint(target.space, blocks.raw()),
                           Reference(target.scalar).fingerprint(expected));
  plain.lead = 0;
  require_same("to_csr", converted(target, blocks, plain, detail::from_blocks).download(),
               expected);
}

}  // namespace reprosparse::checking
