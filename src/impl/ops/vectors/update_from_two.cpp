#include "impl/ops/vectors/update_from_two.hpp"

#include "impl/checks/arguments.hpp"
#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct UpdateFromTwo {
  static constexpr const char* label = "ReproSparse::update_from_two";

  struct Loaded {
    Scalar x;
    Scalar y;
    Scalar z;
  };

  struct Column {
    UpdateFromTwo body;
    Index j;

    REPROSPARSE_INLINE Loaded load(Index i) const {
      return {body.first.reads_sum() ? body.x(i, j) : Scalar{},
              body.first.reads_y() ? body.y(i, j) : Scalar{},
              body.second.reads_y() ? body.z(i, j) : Scalar{}};
    }

    REPROSPARSE_INLINE void store(Index i, Loaded in) const {
      body.first.reads_sum() ? body.first(in.x, in.y) : body.first.without_sum(in.y);
      body.second(in.y, in.z);
      body.z(i, j) = in.z;
    }
  };

  Update<Scalar> first;
  Update<Scalar> second;
  Strided<const Scalar> x;
  Strided<const Scalar> y;
  Strided<Scalar> z;

  REPROSPARSE_INLINE Column column(Index j) const { return {*this, j}; }
};

}  // namespace

void update_from_two(Space space, const Number& alpha, const Dense& x, const Number& beta,
                     const Dense& y, const Number& gamma, const Dense& z) {
  const Region out = region_of("z", z);
  check_writable("z", z);
  check_entrywise_input("x", x, out, false);
  check_entrywise_input("y", y, out, false);
  visit_scalar(z.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    using In = Strided<const Scalar>;
    transform(space, z.rows, z.cols,
              UpdateFromTwo<Scalar>{{bit_cast<Scalar>(alpha), bit_cast<Scalar>(beta)},
                                    {one<Scalar>(), bit_cast<Scalar>(gamma)},
                                    In(x),
                                    In(y),
                                    Strided<Scalar>(z)});
  });
}

}  // namespace reprosparse::impl
