! The set-up of a preconditioner that takes no vectors of the matrix's type.
module reprosparse_preconditioners
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_bindings
  use reprosparse_handles
  use reprosparse_types
  use reprosparse_double, only: columns_of
  implicit none
  private
  public :: reprosparse_preconditioner

  interface reprosparse_preconditioner
    module procedure set_up
  end interface

contains

  ! Multigrid, unless the options choose another method. The coordinates have a row for each node.
  subroutine set_up(plan, a, options, coordinates, space, stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_preconditioner_options), intent(in), optional :: options
    real(c_double), intent(in), target, optional :: coordinates(:, :)
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_preconditioner_options) :: chosen
    type(c_ptr) :: made
    if (present(options)) chosen = options
    if (present(coordinates)) chosen%coordinates = columns_of(coordinates)
    this%status = c_preconditioner(space, a%handle, chosen, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine
end module
