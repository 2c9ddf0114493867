! Matrices over the caller's arrays, and the operations that make one.
module reprosparse_matrices
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_bindings
  use reprosparse_handles
  use reprosparse_types
  implicit none
  private
  public :: reprosparse_csr, reprosparse_coo, reprosparse_validate, reprosparse_result_size, &
            reprosparse_spgemm_plan, reprosparse_spgemm_numeric, reprosparse_spadd_plan, &
            reprosparse_spadd_numeric, reprosparse_assembly_plan, reprosparse_assembly_numeric

  integer(c_int), parameter :: csr = 0, coo = 1

contains

  subroutine create(this, a, format, rows, cols, offsets, columns, values, base)
    type(outcome), intent(inout) :: this
    type(reprosparse_matrix), intent(inout) :: a
    integer(c_int), intent(in) :: format
    class(*), intent(in) :: rows, cols
    type(reprosparse_dense), intent(in) :: offsets
    class(*), target :: columns(:), values(:)
    integer, intent(in), optional :: base
    type(reprosparse_dense) :: of_columns, of_values
    type(reprosparse_arrays) :: arrays
    type(c_ptr) :: made
    of_columns = this%list('columns', columns, .true.)
    of_values = this%list('values', values, .false.)
    arrays = reprosparse_arrays(0, 0, min(of_columns%rows, of_values%rows), offsets%data, &
                                of_columns%data, of_values%data, offsets%scalar, &
                                of_columns%scalar, of_values%scalar, format=format)
    arrays%rows = this%extent('rows', rows)
    arrays%cols = this%extent('cols', cols)
    if (present(base)) arrays%base = base
    if (format == csr .and. offsets%rows <= arrays%rows) then
      call this%refuse('there must be one offset more than rows')
    else if (format == coo .and. any([of_columns%rows, of_values%rows] /= offsets%rows)) then
      call this%refuse('the row indices, columns and values must have one length')
    end if
    if (this%ok()) this%status = c_matrix_create(arrays, made)
    if (.not. this%ok()) return
    call reprosparse_destroy(a)
    a%handle = made
  end subroutine

  ! Indices count from `base`, which is 1 unless it is given. No array is read yet.
  subroutine reprosparse_csr(a, rows, cols, offsets, columns, values, base, stat, errmsg)
    type(reprosparse_matrix), intent(inout) :: a
    class(*), intent(in) :: rows, cols
    class(*), target :: offsets(:), columns(:), values(:)
    integer, intent(in), optional :: base
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: first
    first = this%list('offsets', offsets, .true.)
    call create(this, a, csr, rows, cols, first, columns, values, base)
    call this%finish(stat, errmsg)
  end subroutine

  ! For assembly.
  subroutine reprosparse_coo(a, rows, cols, row_indices, columns, values, base, stat, errmsg)
    type(reprosparse_matrix), intent(inout) :: a
    class(*), intent(in) :: rows, cols
    class(*), target :: row_indices(:), columns(:), values(:)
    integer, intent(in), optional :: base
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_dense) :: first
    first = this%list('row indices', row_indices, .true.)
    call create(this, a, coo, rows, cols, first, columns, values, base)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_validate(a, space, stat, errmsg)
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    this%status = c_validate(space, a%handle)
    call this%finish(stat, errmsg)
  end subroutine

  ! For the arrays of the matrix that a plan makes.
  subroutine reprosparse_result_size(plan, rows, cols, entries, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    integer(c_int64_t), intent(inout) :: rows, cols, entries
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_arrays) :: arrays
    this%status = c_plan_result(plan%handle, arrays)
    if (this%ok()) rows = arrays%rows
    if (this%ok()) cols = arrays%cols
    if (this%ok()) entries = arrays%entries
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_spgemm_plan(plan, a, b, options, space, stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a, b
    type(reprosparse_spgemm_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(c_ptr) :: made
    this%status = c_spgemm_plan(space, a%handle, b%handle, options, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine

  ! C = op(A) * op(B)
  subroutine reprosparse_spgemm_numeric(plan, a, b, c, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a, b
    type(reprosparse_matrix), intent(inout) :: c
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    this%status = c_spgemm_numeric(space, plan%handle, a%handle, b%handle, c%handle)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_spadd_plan(plan, a, b, options, space, stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a, b
    type(reprosparse_spadd_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(c_ptr) :: made
    this%status = c_spadd_plan(space, a%handle, b%handle, options, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine

  ! C = alpha * op(A) + beta * op(B). Both factors are 1 unless they are given.
  subroutine reprosparse_spadd_numeric(plan, a, b, c, alpha, beta, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a, b
    type(reprosparse_matrix), intent(inout) :: c
    class(*), intent(in), optional :: alpha, beta
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(reprosparse_number) :: of_alpha, of_beta
    of_alpha = this%number('alpha', alpha, 1)
    of_beta = this%number('beta', beta, 1)
    if (this%ok()) this%status = c_spadd_numeric(space, plan%handle, of_alpha, a%handle, of_beta, &
        b%handle, c%handle)
    call this%finish(stat, errmsg)
  end subroutine

  subroutine reprosparse_assembly_plan(plan, a, options, space, stat, errmsg)
    type(reprosparse_plan), intent(inout) :: plan
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_assembly_options), intent(in), optional :: options
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    type(c_ptr) :: made
    this%status = c_assembly_plan(space, a%handle, options, made)
    call replace_plan(this, plan, made)
    call this%finish(stat, errmsg)
  end subroutine

  ! C is the COO matrix A, with sorted rows and duplicates added.
  subroutine reprosparse_assembly_numeric(plan, a, c, space, stat, errmsg)
    type(reprosparse_plan), intent(in) :: plan
    type(reprosparse_matrix), intent(in) :: a
    type(reprosparse_matrix), intent(inout) :: c
    type(reprosparse_space), intent(in), optional :: space
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: this
    this%status = c_assembly_numeric(space, plan%handle, a%handle, c%handle)
    call this%finish(stat, errmsg)
  end subroutine
end module
