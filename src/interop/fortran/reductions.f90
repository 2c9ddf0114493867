! Exact sums and fingerprints.
module reprosparse_reductions
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_bindings
  use reprosparse_handles
  use reprosparse_types
  implicit none
  private
  public :: reprosparse_dot, reprosparse_reduce, reprosparse_fingerprint, &
      reprosparse_matrix_fingerprint

contains

  ! `found` is on the host: a scalar, or an array with an element for each column of x.
  subroutine reprosparse_dot(x, y, found, space, stat, errmsg)
    class(*), intent(in), target :: x(..), y(..)
    class(*), intent(inout), target :: found(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x, of_y
    type(c_ptr) :: place
    of_x = this%dense('x', x)
    of_y = this%dense('y', y)
    place = this%results(found, of_x, .false.)
    if (this%ok()) this%status = c_dot(space, of_x, of_y, place, reprosparse_on_host)
    call this%finish(stat, errmsg)
  end subroutine

  ! The same for a sum or a norm.
  subroutine reprosparse_reduce(reduction, x, found, space, stat, errmsg)
    integer(c_int), intent(in) :: reduction
    class(*), intent(in), target :: x(..)
    class(*), intent(inout), target :: found(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x
    type(c_ptr) :: place
    of_x = this%dense('x', x)
    place = this%results(found, of_x, reduction /= reprosparse_sum)
    if (this%ok()) this%status = c_reduce(space, reduction, of_x, place, reprosparse_on_host)
    call this%finish(stat, errmsg)
  end subroutine

  ! The format (z16.16) prints it. Indices count from 0 in it, as in every language.
  subroutine reprosparse_fingerprint(x, hash, space, stat, errmsg)
    class(*), intent(in), target :: x(..)
    integer(c_int64_t), intent(inout) :: hash
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x
    of_x = this%dense('x', x)
    if (this%ok()) this%status = c_dense_fingerprint(space, of_x, hash)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_matrix_fingerprint(a, hash, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    integer(c_int64_t), intent(inout) :: hash
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    this%status = c_matrix_fingerprint(space, a%handle, hash)
    call this%finish(stat, errmsg)
  end subroutine
end module
