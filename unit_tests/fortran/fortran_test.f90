! The Fortran module, on cases small enough to do by hand. Every number in them is exact.
program fortran_test
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use reprosparse
  implicit none

  interface
    type(reprosparse_solve_options) function solve_defaults() &
        bind(c, name='reprosparse_solve_defaults')
      import
    end function
    type(reprosparse_preconditioner_options) function preconditioner_defaults() &
        bind(c, name='reprosparse_preconditioner_defaults')
      import
    end function
  end interface

  ! [2 0 1; 1 4 0; 0 3 8], with its first row unsorted.
  integer, target :: offsets(4) = [1, 3, 5, 7], columns(6) = [3, 1, 1, 2, 2, 3]
  real(real64), target :: values(6) = [1, 2, 1, 4, 3, 8]
  type(reprosparse_matrix) :: a
  integer :: failures = 0

  if (command_argument_count() > 0) then
    call reprosparse_validate(a)
    stop 'went on'
  end if
  call reprosparse_csr(a, 3, 3, offsets, columns, values)
  call products()
  call sections()
  call components()
  call other_types()
  call matrices()
  call solves()
  call reductions()
  call errors()
  call reprosparse_destroy(a)
  call expect(all(columns == [3, 1, 1, 2, 2, 3]), 'the indices are never changed')
  if (failures > 0) error stop 1

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print '(2a)', 'FAILED: ', what
    if (.not. holds) failures = failures + 1
  end subroutine

  subroutine products()
    real(real64) :: x(3), y(3)
    type(reprosparse_plan) :: plan
    x = [1, 10, 100]
    call reprosparse_spmv(a, x, y)
    call expect(all(y == [102, 41, 830]), 'a product')
    call reprosparse_spmv(a, 2*x, y, alpha=0.5, beta=-2, space=reprosparse_space(threads=1))
    call expect(all(y == [-102, -41, -830]), 'an expression, and factors of other types')
    call reprosparse_spmv_plan(plan, a, reprosparse_spmv_options(mode=reprosparse_transpose))
    values = -values
    call reprosparse_spmv_apply(plan, a, x, y)
    call expect(all(y == [-12, -340, -801]), 'a plan reads the values where they lie')
    call reprosparse_spmv_plan(plan, a, reprosparse_spmv_options(copy_values=1))
    values = -values
    call reprosparse_update_values(plan, a)
    call reprosparse_spmv_apply(plan, a, x, y)
    call expect(all(y == [102, 41, 830]), 'a plan that replaces another, with copied values')
    call reprosparse_destroy(plan)
  end subroutine

  subroutine sections()
    real(real64) :: x(0:6, -1:2), y(4, 5), expected(4, 5)
    x = 0
    x(1:5:2, -1) = [1, 10, 100]
    x(1:5:2, 2) = [1, 1, 1]
    y = -7
    expected = y
    call reprosparse_spmv(a, x(1:5:2, ::3), y(2:, 1:5:4))
    expected(2:, 1) = [102, 41, 830]
    expected(2:, 5) = [3, 5, 11]
    call expect(all(y == expected), 'sections of rank 2')
    call reprosparse_spmv(a, x(1:5:2, 2), y(1, 2:4))
    expected(1, 2:4) = [3, 5, 11]
    call expect(all(y == expected), 'a row as a vector')
    call reprosparse_spmv(a, x(1:3, 1:0), y(1:3, 1:0))
    call expect(all(y == expected), 'no vectors')
  end subroutine

  subroutine components()
    type :: cell
      real(real64) :: u = -7, v = -7
      integer :: k = -7
    end type
    type(cell), target :: cells(6)
    real(real64), pointer :: pointed(:)
    complex(real64) :: z(3)
    real(real64) :: y(3)
    type(reprosparse_matrix) :: b
    integer :: stat
    cells(:3)%v = [1, 10, 100]
    call reprosparse_spmv(a, cells(:3)%v, cells(4:)%v)
    call expect(all(cells%v == [1, 10, 100, 102, 41, 830]) .and. all(cells%u == -7) .and. &
                all(cells%k == -7), 'components of an array of structures')
    pointed => cells(:3)%v
    call reprosparse_spmv(a, pointed, y)
    call expect(all(y == [102, 41, 830]), 'a pointer to them')
    z = [(0, 1), (0, 10), (0, 100)]
    call reprosparse_spmv(a, aimag(z), y)
    call expect(all(y == [102, 41, 830]), 'imaginary parts')
    call reprosparse_csr(b, 3, 3, offsets, columns, cells%v, stat=stat)
    call expect(stat /= 0, "they cannot be a matrix's values")
    call reprosparse_csr(b, 3, 3, offsets, cells%k, values, stat=stat)
    call expect(stat /= 0, 'nor its indices')
  end subroutine

  subroutine other_types()
    integer(int64), target :: wide_offsets(0:3), wide_columns(6)
    complex(real32), target :: single(6)
    real(real32), target :: reals(6)
    complex(real64) :: y(3)
    real(real32) :: z(3)
    type(reprosparse_matrix) :: b
    wide_offsets = offsets - 1
    wide_columns = columns - 1
    reals = real(values, real32)
    single = reals*(0, 1)
    call reprosparse_csr(b, 3_int64, 3, wide_offsets, wide_columns, single, base=0)
    call reprosparse_spmv(b, [complex(real64) :: 1, 1, 1], y, alpha=(0.0_real64, 1.0_real64))
    call expect(all(y == [-3, -5, -11]), 'complex, mixed precision, 64 bits and base 0')
    call reprosparse_csr(b, 3, 3, offsets, columns, reals)
    call reprosparse_spmv(b, [1.0, 1.0, 1.0], z)
    call expect(all(z == [3, 5, 11]), 'single precision')
    call reprosparse_destroy(b)
  end subroutine

  subroutine matrices()
    integer, allocatable, target :: c_offsets(:), c_columns(:)
    real(real64), allocatable, target :: c_values(:)
    integer, target :: rows_of(4) = [2, 0, 1, 2], columns_of(4) = [3, 1, 2, 3]
    real(real64), target :: terms(4) = [1, 99, 5, 2]
    integer(int64) :: rows, cols, entries, hashes(2)
    type(reprosparse_matrix) :: c, coo
    type(reprosparse_plan) :: plan
    call reprosparse_spgemm_plan(plan, a, a)
    call reprosparse_result_size(plan, rows, cols, entries)
    allocate (c_offsets(rows + 1), c_columns(entries), c_values(entries))
    call reprosparse_csr(c, rows, cols, c_offsets, c_columns, c_values)
    call reprosparse_spgemm_numeric(plan, a, a, c)
    call expect(all(c_offsets == [1, 4, 7, 10]) .and. &
                all(c_columns == [1, 2, 3, 1, 2, 3, 1, 2, 3]) &
                .and. all(c_values == [4, 3, 10, 6, 16, 1, 3, 36, 64]), 'a square')

    call reprosparse_spadd_plan(plan, a, a)
    call reprosparse_spadd_numeric(plan, a, a, c, alpha=3, beta=-2)
    call expect(all(c_columns(:6) == [1, 3, 1, 2, 2, 3]), 'a sum, in arrays with room to spare')
    call reprosparse_matrix_fingerprint(a, hashes(1))
    call reprosparse_matrix_fingerprint(c, hashes(2))
    call expect(hashes(1) == hashes(2) .and. hashes(1) /= 0, '3 A - 2 A is A')

    call reprosparse_coo(coo, 3, 3, rows_of, columns_of, terms)
    call reprosparse_assembly_plan(plan, coo, reprosparse_assembly_options(skip_negative_indices=1))
    call reprosparse_assembly_numeric(plan, coo, c)
    call expect(all(c_offsets == [1, 2, 3, 3]) .and. all(c_values(:2) == [5, 3]), 'assembly')
    call reprosparse_destroy(plan)
    call reprosparse_destroy(coo)
    call reprosparse_destroy(c)
  end subroutine

  subroutine solves()
    real(real64) :: x(3), modes(3, 2)
    type(reprosparse_plan) :: plan
    type(reprosparse_solve_report) :: report
    type(reprosparse_solve_options) :: from_c, usual
    type(reprosparse_preconditioner_options) :: setup_from_c, usual_setup
    integer :: stat
    call reprosparse_triangular_solve(a, [real(real64) :: 2, 9, 30], x)
    call expect(all(x == [1, 2, 3]), 'a lower triangle')
    call reprosparse_triangular_plan(plan, a, reprosparse_triangular_options(upper=1))
    call reprosparse_triangular_apply(plan, a, [real(real64) :: 5, 8, 24], x)
    call expect(all(x == [1, 2, 3]), 'an upper triangle')
    call reprosparse_preconditioner(plan, a, reprosparse_preconditioner_options(reprosparse_jacobi))
    call reprosparse_preconditioner_apply(plan, [real(real64) :: 2, 8, 24], x)
    call expect(all(x == [1, 2, 3]), 'the inverse of the diagonal')
    x = 0
    call reprosparse_solve(a, [real(real64) :: 5, 9, 30], x, plan, &
                           reprosparse_solve_options(reprosparse_gmres, 1), report, stat=stat)
    call expect(stat == reprosparse_not_converged .and. report%iterations == 1 .and. &
                report%reason == reprosparse_iteration_limit, 'one iteration is too few')
    modes = 1
    call reprosparse_preconditioner(plan, a, near_null_space=modes(:2, :), stat=stat)
    call expect(stat /= 0, 'too few rows of modes')
    call reprosparse_preconditioner(plan, a, coordinates=modes(:2, :), stat=stat)
    call expect(stat /= 0, 'or of coordinates')
    call reprosparse_preconditioner(plan, a, near_null_space=modes(:, :1), stat=stat)
    call expect(stat == 0, 'one mode')
    call reprosparse_destroy(plan)

    from_c = solve_defaults()
    call expect(from_c%max_iterations == usual%max_iterations .and. &
                from_c%restart == usual%restart &
                .and. from_c%tolerance == usual%tolerance, "a solve has C's defaults")
    setup_from_c = preconditioner_defaults()
    call expect(setup_from_c%strength_threshold == usual_setup%strength_threshold .and. &
                setup_from_c%single_precision == usual_setup%single_precision, 'so has a set-up')
  end subroutine

  subroutine reductions()
    real(real64) :: total, norms(2)
    complex(real64) :: z(2, 2), product
    integer(int64) :: hashes(2)
    call reprosparse_sum([2.0_real64**53, 1.0_real64, 1.0_real64], total)
    call expect(total == 2.0_real64**53 + 2, 'an exact sum')
    z = reshape([(3, 4), (0, 12), (0, 1), (0, 0)], [2, 2])
    call reprosparse_norm(reprosparse_norm2, z, norms)
    call expect(all(norms == [13, 1]), 'a real norm for each column')
    call reprosparse_dot(z(:, 1), z(:, 2), product)
    call expect(product == (4, 3), 'a dot conjugates x')
    call reprosparse_fingerprint(z(1, :), hashes(1))
    call reprosparse_fingerprint([z(1, 1), z(1, 2)], hashes(2))
    call expect(hashes(1) == hashes(2) .and. hashes(1) /= 0, 'the fingerprint of a section')
  end subroutine

  subroutine errors()
    real(real64) :: x(3), y(3)
    character(200) :: message
    integer :: stat
    type(reprosparse_plan) :: never_made
    x = 1
    y = -7
    call reprosparse_spmv(a, x(:2), y, stat=stat, errmsg=message)
    call expect(stat == reprosparse_invalid_argument .and. &
                index(message, 'x is 2 x 1') > 0, message)
    call reprosparse_spmv(a, x, y, alpha='2', stat=stat, errmsg=message)
    call expect(stat /= 0 .and. index(message, 'alpha must be a number') > 0, message)
    call reprosparse_spmv(a, 1.0_real64, y, stat=stat, errmsg=message)
    call expect(stat /= 0 .and. index(message, 'rank 1 or 2') > 0, message)
    call reprosparse_spmv(a, x(3:1:-1), y, stat=stat, errmsg=message)
    call expect(stat /= 0 .and. index(message, 'negative stride') > 0, message)
    call reprosparse_dot(x, x, y, stat=stat, errmsg=message)
    call expect(stat /= 0 .and. index(message, 'each column of x') > 0, message)
    call reprosparse_solve(a, x, y, never_made, stat=stat, errmsg=message)
    call expect(stat /= 0 .and. index(message, 'not set up') > 0, message)
    call reprosparse_csr(a, 1, 3, offsets(::2), columns, values, stat=stat, errmsg=message)
    call expect(stat /= 0 .and. index(message, 'indices must be contiguous') > 0, message)
    call reprosparse_csr(a, 4, 3, offsets, columns, values, stat=stat, errmsg=message)
    call expect(stat /= 0 .and. index(message, 'one offset more') > 0, message)
    call expect(all(y == -7), 'a failure writes nothing')
    call reprosparse_spmv(a, x, y, stat=stat)
    call expect(stat == 0 .and. all(y == [3, 5, 11]), 'and the matrix stays usable')
  end subroutine
end program
