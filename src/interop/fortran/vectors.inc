! The body of a module with the calls that take vectors, whose type is ELEMENT. They take
! addresses and read no element, so an array may be in a GPU's memory.
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_bindings
  use reprosparse_handles
  use reprosparse_types
  implicit none
  private
  public :: columns_of, reprosparse_spmv, reprosparse_spmv_apply, reprosparse_triangular_solve, &
      reprosparse_triangular_apply, reprosparse_preconditioner, reprosparse_preconditioner_apply, &
      reprosparse_solve, reprosparse_dot, reprosparse_sum, reprosparse_norm, &
      reprosparse_fingerprint

  integer(c_int), parameter :: sum_reduction = 1

  interface columns_of
    module procedure columns_of
  end interface
  interface reprosparse_spmv
    module procedure typed_spmv
  end interface
  interface reprosparse_spmv_apply
    module procedure typed_spmv_apply
  end interface
  interface reprosparse_triangular_solve
    module procedure typed_triangular_solve
  end interface
  interface reprosparse_triangular_apply
    module procedure typed_triangular_apply
  end interface
  interface reprosparse_preconditioner
    module procedure typed_preconditioner
  end interface
  interface reprosparse_preconditioner_apply
    module procedure typed_preconditioner_apply
  end interface
  interface reprosparse_solve
    module procedure typed_solve
  end interface
  interface reprosparse_dot
    module procedure typed_dot
  end interface
  interface reprosparse_sum
    module procedure typed_sum
  end interface
  interface reprosparse_norm
    module procedure typed_norm
  end interface
  interface reprosparse_fingerprint
    module procedure typed_fingerprint
  end interface

contains

  type(reprosparse_dense) function column_of(x) result(found)
    ELEMENT, intent(in), target :: x(:)
    found = reprosparse_dense(c_null_ptr, size(x, kind=c_int64_t), 1, 1, 0, SCALAR)
    if (found%rows > 0) found%data = address(x(1))
    if (found%rows > 1) found%row_stride = steps(found%data, address(x(2)), storage_size(x))
  end function

  type(reprosparse_dense) function columns_of(x) result(found)
    ELEMENT, intent(in), target :: x(:, :)
    found = reprosparse_dense(c_null_ptr, size(x, 1, c_int64_t), size(x, 2, c_int64_t), 1, 0, &
                              SCALAR)
    if (found%rows == 0 .or. found%cols == 0) return
    found%data = address(x(1, 1))
    if (found%rows > 1) found%row_stride = steps(found%data, address(x(2, 1)), storage_size(x))
    if (found%cols > 1) found%col_stride = steps(found%data, address(x(1, 2)), storage_size(x))
  end function

  type(reprosparse_dense) function dense(this, name, x)
    type(outcome), intent(inout) :: this
    character(*), intent(in) :: name
    ELEMENT, intent(in), target :: x(..)
    dense = reprosparse_dense()
    select rank (x)
    rank (1); dense = column_of(x)
    rank (2); dense = columns_of(x)
    rank default; call this%refuse(name//' must be an array of rank 1 or 2')
    end select
  end function

  ! y = alpha * op(A) * x + beta * y. Unless they are given, alpha is 1 and beta is 0.
  subroutine typed_spmv(a, x, y, alpha, beta, options, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: y(..)
    class(*), intent(in), optional :: alpha, beta
    type(reprosparse_spmv_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x, of_y
    type(reprosparse_number) :: of_alpha, of_beta
    of_x = dense(this, 'x', x)
    of_y = dense(this, 'y', y)
    of_alpha = this%number('alpha', alpha, 1)
    of_beta = this%number('beta', beta, 0)
    if (this%ok()) this%status = c_spmv(space, of_alpha, a%handle, of_x, of_beta, of_y, options)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine typed_spmv_apply(plan, a, x, y, alpha, beta, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target :: y(..)
    class(*), intent(in), optional :: alpha, beta
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x, of_y
    type(reprosparse_number) :: of_alpha, of_beta
    of_x = dense(this, 'x', x)
    of_y = dense(this, 'y', y)
    of_alpha = this%number('alpha', alpha, 1)
    of_beta = this%number('beta', beta, 0)
    if (this%ok()) this%status = c_spmv_apply(space, plan%handle, of_alpha, a%handle, of_x, &
        of_beta, of_y)
    call this%finish(stat, errmsg)
  end subroutine

  ! Solves op(T) * x = b, where T is a triangle of A.
  subroutine typed_triangular_solve(a, b, x, options, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: b(..)
    ELEMENT, intent(inout), target :: x(..)
    type(reprosparse_triangular_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    of_b = dense(this, 'b', b)
    of_x = dense(this, 'x', x)
    if (this%ok()) this%status = c_triangular_solve(space, a%handle, of_b, of_x, options)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine typed_triangular_apply(plan, a, b, x, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: b(..)
    ELEMENT, intent(inout), target :: x(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    of_b = dense(this, 'b', b)
    of_x = dense(this, 'x', x)
    if (this%ok()) this%status = c_triangular_apply(space, plan%handle, a%handle, of_b, of_x)
    call this%finish(stat, errmsg)
  end subroutine

  ! Multigrid, for columns that A maps to nearly 0.
  subroutine typed_preconditioner(plan, a, near_null_space, options, space, stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: near_null_space(:, :)
    type(reprosparse_preconditioner_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_preconditioner_options) :: chosen
    type(c_ptr) :: made
    if (present(options)) chosen = options
    chosen%near_null_space = columns_of(near_null_space)
    this%status = c_preconditioner(space, a%handle, chosen, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine typed_preconditioner_apply(plan, b, x, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    ELEMENT, intent(in), target :: b(..)
    ELEMENT, intent(inout), target :: x(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    of_b = dense(this, 'b', b)
    of_x = dense(this, 'x', x)
    if (this%ok()) this%status = c_preconditioner_apply(space, plan%handle, of_b, of_x)
    call this%finish(stat, errmsg)
  end subroutine

  ! Improves the first guess x. Not to converge is a failure, after which x and the report are set.
  subroutine typed_solve(a, b, x, preconditioner, options, report, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: b(..)
    ELEMENT, intent(inout), target :: x(..)
    type(reprosparse_plan), intent(in), optional :: preconditioner
    type(reprosparse_solve_options), intent(in), optional :: options
    type(reprosparse_solve_report), intent(inout), optional :: report
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    type(reprosparse_plan) :: m
    of_b = dense(this, 'b', b)
    of_x = dense(this, 'x', x)
    if (present(preconditioner)) then
      m = preconditioner
      if (.not. c_associated(m%handle)) call this%refuse('the preconditioner is not set up')
    end if
    if (this%ok()) this%status = c_solve(space, a%handle, m%handle, of_b, of_x, options, report)
    call this%finish(stat, errmsg)
  end subroutine

  ! `found` is on the host: a scalar, or an array with an element for each column of x.
  subroutine typed_dot(x, y, found, space, stat, errmsg)
    ELEMENT, intent(in), target :: x(..), y(..)
    ELEMENT, intent(inout), target, contiguous :: found(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x, of_y
    of_x = dense(this, 'x', x)
    of_y = dense(this, 'y', y)
    call this%require_room(size(found, kind=c_int64_t), of_x)
    if (this%ok() .and. of_x%cols > 0) this%status = c_dot(space, of_x, of_y, c_loc(found), &
        reprosparse_on_host)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine typed_sum(x, found, space, stat, errmsg)
    ELEMENT, intent(in), target :: x(..)
    ELEMENT, intent(inout), target, contiguous :: found(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x
    of_x = dense(this, 'x', x)
    call this%require_room(size(found, kind=c_int64_t), of_x)
    if (this%ok() .and. of_x%cols > 0) this%status = c_reduce(space, sum_reduction, of_x, &
        c_loc(found), reprosparse_on_host)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine typed_norm(which, x, found, space, stat, errmsg)
    integer(c_int), intent(in) :: which
    ELEMENT, intent(in), target :: x(..)
    real(PRECISION), intent(inout), target, contiguous :: found(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x
    of_x = dense(this, 'x', x)
    if (which == sum_reduction) call this%refuse('the norm is none of its constants')
    call this%require_room(size(found, kind=c_int64_t), of_x)
    if (this%ok() .and. of_x%cols > 0) this%status = c_reduce(space, which, of_x, c_loc(found), &
        reprosparse_on_host)
    call this%finish(stat, errmsg)
  end subroutine

  ! The format (z16.16) prints it. Indices count from 0 in it, as in every language.
  subroutine typed_fingerprint(x, hash, space, stat, errmsg)
    ELEMENT, intent(in), target :: x(..)
    integer(c_int64_t), intent(inout) :: hash
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x
    of_x = dense(this, 'x', x)
    if (this%ok()) this%status = c_dense_fingerprint(space, of_x, hash)
    call this%finish(stat, errmsg)
  end subroutine
