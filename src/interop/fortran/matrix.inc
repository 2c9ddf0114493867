! The body of a module that makes matrices over arrays of one set of types. Its dummies are
! pointers, so a caller's arrays must be targets, and the compiler cannot pass a copy.
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_handles
  use reprosparse_matrices, only: coo, create_matrix, csr
  use reprosparse_types
  implicit none
  private
  public :: reprosparse_csr, reprosparse_coo

  interface reprosparse_csr
    module procedure typed_csr
  end interface
  interface reprosparse_coo
    module procedure typed_coo
  end interface

contains

  subroutine create(this, a, format, rows, cols, offsets, columns, values, base)
    type(outcome), intent(inout) :: this
    type(reprosparse_matrix), intent(inout) :: a
    integer(c_int), intent(in) :: format
    class(*), intent(in) :: rows, cols
    integer(OFFSET), pointer, intent(in) :: offsets(:)
    integer(COLUMN), pointer, intent(in) :: columns(:)
    ELEMENT, pointer, intent(in) :: values(:)
    integer, intent(in), optional :: base
    type(reprosparse_arrays) :: arrays
    integer(c_int64_t) :: lengths(3)
    type(c_ptr) :: last
    arrays = reprosparse_arrays(offset_type=storage_size(offsets), scalar=SCALAR, &
                                column_type=storage_size(columns), format=format)
    lengths = [size(offsets, 1, c_int64_t), size(columns, 1, c_int64_t), size(values, 1, c_int64_t)]
    if (lengths(1) > 0) then
      arrays%offsets = address(offsets(lbound(offsets, 1, c_int64_t)))
      last = address(offsets(ubound(offsets, 1, c_int64_t)))
      call this%require_contiguous('indices', arrays%offsets, last, lengths(1), &
                                   storage_size(offsets))
    end if
    if (lengths(2) > 0) then
      arrays%columns = address(columns(lbound(columns, 1, c_int64_t)))
      last = address(columns(ubound(columns, 1, c_int64_t)))
      call this%require_contiguous('indices', arrays%columns, last, lengths(2), &
                                   storage_size(columns))
    end if
    if (lengths(3) > 0) then
      arrays%values = address(values(lbound(values, 1, c_int64_t)))
      last = address(values(ubound(values, 1, c_int64_t)))
      call this%require_contiguous('values', arrays%values, last, lengths(3), storage_size(values))
    end if
    call create_matrix(this, a, arrays, lengths, rows, cols, base)
  end subroutine

  ! Indices count from `base`, which is 1 unless it is given. No array is read yet.
  subroutine typed_csr(a, rows, cols, offsets, columns, values, base, stat, errmsg)
    type(reprosparse_matrix), intent(inout) :: a
    class(*), intent(in) :: rows, cols
    integer(OFFSET), pointer, intent(in) :: offsets(:)
    integer(COLUMN), pointer, intent(in) :: columns(:)
    ELEMENT, pointer, intent(in) :: values(:)
    integer, intent(in), optional :: base
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    call create(this, a, csr, rows, cols, offsets, columns, values, base)
    call this%finish(stat, errmsg)
  end subroutine

  ! For assembly.
  subroutine typed_coo(a, rows, cols, row_indices, columns, values, base, stat, errmsg)
    type(reprosparse_matrix), intent(inout) :: a
    class(*), intent(in) :: rows, cols
    integer(OFFSET), pointer, intent(in) :: row_indices(:)
    integer(COLUMN), pointer, intent(in) :: columns(:)
    ELEMENT, pointer, intent(in) :: values(:)
    integer, intent(in), optional :: base
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    call create(this, a, coo, rows, cols, row_indices, columns, values, base)
    call this%finish(stat, errmsg)
  end subroutine
