! The solve of 04_conjugate_gradient, from Fortran, with the same bits.
!
!   gfortran main.f90 $(pkg-config --cflags --libs reprosparse-fortran)
program solve
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use reprosparse
  implicit none

  integer, parameter :: side = 20, rows = side**3
  integer, allocatable, target :: offsets(:), columns(:)
  real(real64), allocatable, target :: values(:)
  real(real64) :: b(rows), x(rows)
  type(reprosparse_matrix) :: a
  type(reprosparse_plan) :: multigrid
  type(reprosparse_solve_report) :: report
  integer(int64) :: fingerprint
  integer :: row

  allocate (offsets(rows + 1), columns(27*rows), values(27*rows))
  offsets(1) = 1
  do row = 1, rows
    call add_row(row)
    b(row) = irregular(row - 1)
  end do
  x = 0

  call reprosparse_csr(a, rows, rows, offsets, columns, values)
  call reprosparse_preconditioner(multigrid, a)
  call reprosparse_solve(a, b, x, multigrid, report=report)  ! CG to 1e-8.
  call reprosparse_fingerprint(x, fingerprint)
  print '(a, i0, /, a, z16.16)', 'iterations: ', report%iterations, 'fingerprint: ', fingerprint

  call reprosparse_destroy(multigrid)
  call reprosparse_destroy(a)
  deallocate (offsets, columns, values)

contains

  ! A number in [1, 2) with 40 scrambled bits, so that sums of a few are exact.
  real(real64) function irregular(seed)
    integer, intent(in) :: seed
    integer, parameter :: wide = selected_int_kind(38)
    integer(wide), parameter :: factor = -7046029254386353131_wide
    integer(wide) :: bits
    bits = ibits((seed + 1)*factor, 0, 64)
    bits = ibits(ieor(bits, shiftr(bits, 32))*factor, 24, 40)
    irregular = 1 + scale(real(bits, real64), -40)
  end function

  ! A row of a 27-point stencil with varying conductivities.
  subroutine add_row(row)
    integer, intent(in) :: row
    integer, parameter :: steps(3) = [1, side, side**2]
    integer :: neighbour, point(3), next, diagonal_at
    real(real64) :: diagonal
    next = offsets(row)
    diagonal_at = next
    diagonal = 0
    do neighbour = 0, 26
      point = mod((row - 1)/steps, side) + mod(neighbour/[1, 3, 9], 3) - 1
      if (any(point < 0 .or. point >= side)) then
        diagonal = diagonal + 1
        cycle
      end if
      columns(next) = 1 + sum(point*steps)
      values(next) = -irregular(row + columns(next) - 2)
      if (columns(next) == row) then
        diagonal_at = next
      else
        diagonal = diagonal - values(next)
      end if
      next = next + 1
    end do
    values(diagonal_at) = diagonal
    offsets(row + 1) = next
  end subroutine
end program
