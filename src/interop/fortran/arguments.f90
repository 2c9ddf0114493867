! Describes Fortran's arrays and numbers to the C interface, and reports failures in Fortran's way.
! It takes addresses, and reads no element, so an array may be in a GPU's memory.
module reprosparse_arguments
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use reprosparse_bindings, only: c_last_error, c_strlen
  use reprosparse_types
  implicit none
  private
  public :: outcome

  integer(c_int), parameter :: float = 1, double = 2, complex_float = 3, complex_double = 4
  integer(c_int), parameter :: int32 = 32, int64 = 64

  ! Of one call. A conversion that fails leaves its reason here.
  type :: outcome
    integer(c_int) :: status = reprosparse_success
    character(:), allocatable :: reason
  contains
    procedure :: ok, refuse, finish, dense, number, extent, list, results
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

  ! C's constant for the type of an array, or 0.
  integer(c_int) function type_of(x)
    class(*), intent(in) :: x(:)
    select type (x)
    type is (real(c_float)); type_of = float
    type is (real(c_double)); type_of = double
    type is (complex(c_float)); type_of = complex_float
    type is (complex(c_double)); type_of = complex_double
    type is (integer(c_int32_t)); type_of = int32
    type is (integer(c_int64_t)); type_of = int64
    class default; type_of = 0
    end select
  end function

  type(c_ptr) function address(element)
    type(*), intent(in), target :: element
    address = c_loc(element)
  end function

  ! The elements from one address to another.
  integer(c_int64_t) function steps(from, to, bits)
    type(c_ptr), intent(in) :: from, to
    integer, intent(in) :: bits
    steps = (transfer(to, 0_c_intptr_t) - transfer(from, 0_c_intptr_t))/(bits/8)
  end function

  ! An array of rank 1 or 2, or any section of one.
  type(reprosparse_dense) function dense(self, name, x)
    class(outcome), intent(inout) :: self
    character(*), intent(in) :: name
    class(*), intent(in), target :: x(..)
    dense = reprosparse_dense()
    select rank (x)
    rank (1); dense = describe_vector(x)
    rank (2); dense = describe_columns(x)
    rank default; call self%refuse(name//' must be an array of rank 1 or 2')
    end select
    if (dense%scalar < float .or. dense%scalar > complex_double) then
      call self%refuse(name//' must be real or complex, in single or double precision')
    end if
  end function

  ! The length, type and address of a matrix's array.
  type(reprosparse_dense) function list(self, name, x, holds_indices)
    class(outcome), intent(inout) :: self
    character(*), intent(in) :: name
    class(*), intent(in), target :: x(:)
    logical, intent(in) :: holds_indices
    list = describe_vector(x)
    if (holds_indices .and. list%scalar < int32) then
      call self%refuse('the '//name//' must be integers of 32 or 64 bits')
    else if (.not. holds_indices .and. (list%scalar < float .or. list%scalar > complex_double)) then
      call self%refuse('the '//name//' must be real or complex, in single or double precision')
    else if (list%row_stride /= 1) then
      call self%refuse('the '//name//' must be contiguous')
    end if
  end function

  ! The address of a scalar or an array that has room for the results of a reduction of x.
  type(c_ptr) function results(self, found, x, is_norm)
    class(outcome), intent(inout) :: self
    class(*), intent(in), target :: found(..)
    type(reprosparse_dense), intent(in) :: x
    logical, intent(in) :: is_norm
    type(reprosparse_dense) :: room
    integer(c_int) :: wanted
    wanted = merge(x%scalar - (complex_float - float), x%scalar, is_norm .and. x%scalar > double)
    select rank (found)
    rank (0); room = describe_scalar(found)
    rank (1); room = describe_vector(found)
    end select
    if (room%scalar /= wanted) then
      call self%refuse('the result must have the type and kind of x, but be real for a norm')
    else if (room%rows /= x%cols .or. room%row_stride /= 1) then
      call self%refuse('the result must have one contiguous element for each column of x')
    end if
    results = room%data
  end function

  type(reprosparse_number) function number(self, name, x, default)
    class(outcome), intent(inout) :: self
    character(*), intent(in) :: name
    class(*), intent(in), optional :: x
    integer, intent(in) :: default
    number = reprosparse_number(default, 0)
    if (.not. present(x)) return
    select type (x)
    type is (integer); number%re = x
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

  type(reprosparse_dense) function describe_scalar(x) result(found)
    class(*), intent(in), target :: x
    found = reprosparse_dense(c_null_ptr, 1, 1, 1, 0, 0)
    select type (x)
    type is (real(c_float)); found%scalar = float; found%data = address(x)
    type is (real(c_double)); found%scalar = double; found%data = address(x)
    type is (complex(c_float)); found%scalar = complex_float; found%data = address(x)
    type is (complex(c_double)); found%scalar = complex_double; found%data = address(x)
    end select
  end function

  type(reprosparse_dense) function describe_vector(x) result(found)
    class(*), intent(in), target :: x(:)
    found = reprosparse_dense(c_null_ptr, size(x, kind=c_int64_t), 1, 1, 0, type_of(x))
    if (found%rows > 0) found%data = address(x(1))
    if (found%rows > 1) found%row_stride = steps(found%data, address(x(2)), storage_size(x))
  end function

  type(reprosparse_dense) function describe_columns(x) result(found)
    class(*), intent(in), target :: x(:, :)
    integer(c_int64_t) :: extents(2)
    extents = shape(x, c_int64_t)
    found = reprosparse_dense(c_null_ptr, extents(1), extents(2), 1, extents(1), 0)
    select type (x)
    type is (real(c_float)); found%scalar = float
    type is (real(c_double)); found%scalar = double
    type is (complex(c_float)); found%scalar = complex_float
    type is (complex(c_double)); found%scalar = complex_double
    end select
    if (any(extents == 0)) return
    found%data = address(x(1, 1))
    if (found%rows > 1) found%row_stride = steps(found%data, address(x(2, 1)), storage_size(x))
    if (found%cols > 1) found%col_stride = steps(found%data, address(x(1, 2)), storage_size(x))
  end function
end module
