! Triangular solves, preconditioners and Krylov solvers.
module reprosparse_solvers
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_bindings
  use reprosparse_handles
  use reprosparse_types
  implicit none
  private
  public :: reprosparse_triangular_solve, reprosparse_triangular_plan, &
      reprosparse_triangular_apply, reprosparse_preconditioner, reprosparse_preconditioner_apply, &
      reprosparse_solve

contains

  ! Solves op(T) * x = b, where T is a triangle of A.
  subroutine reprosparse_triangular_solve(a, b, x, options, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    class(*), intent(in), target :: b(..)
    class(*), intent(inout), target :: x(..)
    type(reprosparse_triangular_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    of_b = this%dense('b', b)
    of_x = this%dense('x', x)
    if (this%ok()) this%status = c_triangular_solve(space, a%handle, of_b, of_x, options)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_triangular_plan(plan, a, options, space, stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_triangular_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(c_ptr) :: made
    this%status = c_triangular_plan(space, a%handle, options, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_triangular_apply(plan, a, b, x, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a
    class(*), intent(in), target :: b(..)
    class(*), intent(inout), target :: x(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    of_b = this%dense('b', b)
    of_x = this%dense('x', x)
    if (this%ok()) this%status = c_triangular_apply(space, plan%handle, a%handle, of_b, of_x)
    call this%finish(stat, errmsg)
  end subroutine

  ! Multigrid, unless the options choose another method. The two arrays have a row for each node and
  ! for each unknown.
  subroutine reprosparse_preconditioner(plan, a, options, coordinates, near_null_space, space, &
      stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_preconditioner_options), intent(in), optional :: options
    class(*), intent(in), target, optional :: coordinates(:, :), near_null_space(:, :)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_preconditioner_options) :: chosen
    type(c_ptr) :: made
    if (present(options)) chosen = options
    if (present(coordinates)) chosen%coordinates = this%dense('the coordinates', coordinates)
    if (present(near_null_space)) chosen%near_null_space = this%dense('the modes', &
        near_null_space)
    if (this%ok()) this%status = c_preconditioner(space, a%handle, chosen, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_preconditioner_apply(plan, b, x, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    class(*), intent(in), target :: b(..)
    class(*), intent(inout), target :: x(..)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    of_b = this%dense('b', b)
    of_x = this%dense('x', x)
    if (this%ok()) this%status = c_preconditioner_apply(space, plan%handle, of_b, of_x)
    call this%finish(stat, errmsg)
  end subroutine

  ! Improves the first guess x. Not to converge is a failure, after which x and the report are set.
  subroutine reprosparse_solve(a, b, x, preconditioner, options, report, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    class(*), intent(in), target :: b(..)
    class(*), intent(inout), target :: x(..)
    type(reprosparse_plan), intent(in), optional :: preconditioner
    type(reprosparse_solve_options), intent(in), optional :: options
    type(reprosparse_solve_report), intent(inout), optional :: report
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: of_b, of_x
    type(reprosparse_plan) :: m
    of_b = this%dense('b', b)
    of_x = this%dense('x', x)
    if (present(preconditioner)) m = preconditioner
    if (present(preconditioner) .and. .not. c_associated(m%handle)) &
        call this%refuse('the preconditioner has not been set up')
    if (this%ok()) this%status = c_solve(space, a%handle, m%handle, of_b, of_x, options, report)
    call this%finish(stat, errmsg)
  end subroutine
end module
