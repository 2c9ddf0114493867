! Products of a matrix and vectors.
module reprosparse_products
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_bindings
  use reprosparse_handles
  use reprosparse_types
  implicit none
  private
  public :: reprosparse_spmv, reprosparse_spmv_plan, reprosparse_spmv_apply, &
      reprosparse_update_values

contains

  ! y = alpha * op(A) * x + beta * y. Unless they are given, alpha is 1 and beta is 0.
  subroutine reprosparse_spmv(a, x, y, alpha, beta, options, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    class(*), intent(in), target :: x(..)
    class(*), intent(inout), target :: y(..)
    class(*), intent(in), optional :: alpha, beta
    type(reprosparse_spmv_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x, of_y
    type(reprosparse_number) :: of_alpha, of_beta
    of_x = this%dense('x', x)
    of_y = this%dense('y', y)
    of_alpha = this%number('alpha', alpha, 1)
    of_beta = this%number('beta', beta, 0)
    if (this%ok()) this%status = c_spmv(space, of_alpha, a%handle, of_x, of_beta, of_y, options)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_spmv_plan(plan, a, options, space, stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_spmv_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(c_ptr) :: made
    this%status = c_spmv_plan(space, a%handle, options, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_spmv_apply(plan, a, x, y, alpha, beta, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a
    class(*), intent(in), target :: x(..)
    class(*), intent(inout), target :: y(..)
    class(*), intent(in), optional :: alpha, beta
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_x, of_y
    type(reprosparse_number) :: of_alpha, of_beta
    of_x = this%dense('x', x)
    of_y = this%dense('y', y)
    of_alpha = this%number('alpha', alpha, 1)
    of_beta = this%number('beta', beta, 0)
    if (this%ok()) this%status = c_spmv_apply(space, plan%handle, of_alpha, a%handle, of_x, &
        of_beta, of_y)
    call this%finish(stat, errmsg)
  end subroutine

  ! For a preconditioner, or a plan with `copy_values`.
  subroutine reprosparse_update_values(plan, a, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    this%status = c_plan_update_values(space, plan%handle, a%handle)
    call this%finish(stat, errmsg)
  end subroutine
end module
