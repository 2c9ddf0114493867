! The calls that take only handles, and so serve every value type.
module reprosparse_matrices
  use, intrinsic :: iso_c_binding
  use reprosparse_arguments
  use reprosparse_bindings
  use reprosparse_handles
  use reprosparse_types
  implicit none
  private
  public :: create_matrix, reprosparse_validate, reprosparse_matrix_fingerprint, &
      reprosparse_spmv_plan, reprosparse_triangular_plan, reprosparse_update_values, &
      reprosparse_result_size, reprosparse_spgemm_plan, reprosparse_spgemm_numeric, &
      reprosparse_spadd_plan, reprosparse_spadd_numeric, reprosparse_assembly_plan, &
      reprosparse_assembly_numeric

  integer(c_int), parameter, public :: csr = 0, coo = 1

contains

  ! `arrays` has the addresses and types, and `lengths` are those of its three arrays.
  subroutine create_matrix(this, a, arrays, lengths, rows, cols, base)
    type(outcome), intent(inout) :: this
    type(reprosparse_matrix), intent(inout) :: a
    type(reprosparse_arrays), value :: arrays
    integer(c_int64_t), intent(in) :: lengths(3)
    class(*), intent(in) :: rows, cols
    integer, intent(in), optional :: base
    type(c_ptr) :: made
    arrays%rows = this%extent('rows', rows)
    arrays%cols = this%extent('cols', cols)
    arrays%entries = minval(lengths(2:))
    if (present(base)) arrays%base = base
    if (arrays%format == csr .and. lengths(1) <= arrays%rows) then
      call this%refuse('there must be one offset more than rows')
    else if (arrays%format == coo .and. any(lengths /= lengths(1))) then
      call this%refuse('the row indices, columns and values must have one length')
    end if
    if (this%ok()) this%status = c_matrix_create(arrays, made)
    if (.not. this%ok()) return
    call reprosparse_destroy(a)
    a%handle = made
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
