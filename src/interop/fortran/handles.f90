! Matrices and plans. Assignment copies the handle alone, so destroy only one of the copies.
module reprosparse_handles
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments, only: outcome
  use reprosparse_bindings, only: c_matrix_destroy, c_plan_destroy
  implicit none
  private
  public :: reprosparse_destroy, replace_plan

  ! Refers to the caller's arrays, which must be targets, and outlive it and its plans.
  type, public :: reprosparse_matrix
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! What an operation has learnt of a pattern, or a preconditioner.
  type, public :: reprosparse_plan
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface reprosparse_destroy
    module procedure destroy_matrix, destroy_plan
  end interface

contains

  subroutine destroy_matrix(a)
    type(reprosparse_matrix), intent(inout) :: a
    call c_matrix_destroy(a%handle)
    a%handle = c_null_ptr
  end subroutine

  subroutine destroy_plan(plan)
    type(reprosparse_plan), intent(inout) :: plan
    call c_plan_destroy(plan%handle)
    plan%handle = c_null_ptr
  end subroutine

  ! After a failure, the old plan stays.
  subroutine replace_plan(this, plan, made)
    type(outcome), intent(in) :: this
    type(reprosparse_plan), intent(inout) :: plan
    type(c_ptr), intent(in) :: made
    if (.not. this%ok()) return
    call destroy_plan(plan)
    plan%handle = made
  end subroutine
end module
