! Checks and converts arguments for the C interface, and reports failures in Fortran's way.
module reprosparse_arguments
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use reprosparse_bindings, only: c_last_error, c_strlen
  use reprosparse_types
  implicit none
  private
  public :: outcome, address, steps

  ! Of one call. A conversion that fails leaves its reason here.
  type :: outcome
    integer(c_int) :: status = reprosparse_success
    character(:), allocatable :: reason
  contains
    procedure :: ok, refuse, finish, number, extent, require_contiguous, require_room
  end type

contains

  logical function ok(self)
    class(outcome), intent(in) :: self
    ok = self%status == reprosparse_success
  end function

  subroutine refuse(self, reason)
    class(outcome), intent(inout) :: self
    character(*), intent(in) :: reason
    if (self%ok()) self%reason = reason
    self%status = reprosparse_invalid_argument
  end subroutine

  ! As with `allocate`: a failure stops the program, unless the caller asks for `stat`.
  subroutine finish(self, stat, errmsg)
    class(outcome), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), pointer :: letters(:)
    if (present(stat)) stat = self%status
    if (self%ok()) return
    if (.not. allocated(self%reason)) then
      call c_f_pointer(c_last_error(), letters, [c_strlen(c_last_error())])
      self%reason = transfer(letters, repeat(' ', size(letters)))
    end if
    if (present(errmsg)) errmsg = self%reason
    if (.not. present(stat)) then
      write (error_unit, '(2a)') 'ReproSparse: ', self%reason
      error stop 1
    end if
  end subroutine

  type(c_ptr) function address(element)
    type(*), intent(in), target :: element
    address = c_loc(element)
  end function

  ! The elements from one address to another. It is negative unless that is a whole number.
  integer(c_int64_t) function steps(from, to, bits)
    type(c_ptr), intent(in) :: from, to
    integer, intent(in) :: bits
    steps = transfer(to, 0_c_intptr_t) - transfer(from, 0_c_intptr_t)
    steps = merge(steps/(bits/8), -1_c_int64_t, mod(steps, int(bits/8, c_int64_t)) == 0)
  end function

  ! A matrix's array, from the addresses of its first and last elements.
  subroutine require_contiguous(self, name, first, last, length, bits)
    class(outcome), intent(inout) :: self
    character(*), intent(in) :: name
    type(c_ptr), intent(in) :: first, last
    integer(c_int64_t), intent(in) :: length
    integer, intent(in) :: bits
    if (steps(first, last, bits) /= length - 1) then
      call self%refuse('the '//name//' must be contiguous')
    end if
  end subroutine

  subroutine require_room(self, results, x)
    class(outcome), intent(inout) :: self
    integer(c_int64_t), intent(in) :: results
    type(reprosparse_dense), intent(in) :: x
    if (results /= x%cols) then
      call self%refuse('the result must have one element for each column of x')
    end if
  end subroutine

  type(reprosparse_number) function number(self, name, x, default)
    class(outcome), intent(inout) :: self
    character(*), intent(in) :: name
    class(*), intent(in), optional :: x
    integer, intent(in) :: default
    number = reprosparse_number(default, 0)
    if (.not. present(x)) return
    select type (x)
    type is (integer(c_int32_t)); number%re = x
    type is (integer(c_int64_t)); number%re = real(x, c_double)
    type is (real(c_float)); number%re = x
    type is (real(c_double)); number%re = x
    type is (complex(c_float)); number = reprosparse_number(real(x), aimag(x))
    type is (complex(c_double)); number = reprosparse_number(real(x), aimag(x))
    class default; call self%refuse(name//' must be a number in single or double precision')
    end select
  end function

  integer(c_int64_t) function extent(self, name, n)
    class(outcome), intent(inout) :: self
    character(*), intent(in) :: name
    class(*), intent(in) :: n
    extent = 0
    select type (n)
    type is (integer(c_int32_t)); extent = n
    type is (integer(c_int64_t)); extent = n
    class default; call self%refuse(name//' must be an integer of 32 or 64 bits')
    end select
  end function
end module
