! The functions of reprosparse.h. An absent argument is C's null pointer.
module reprosparse_bindings
  use, intrinsic :: iso_c_binding
  use reprosparse_types
  implicit none

  interface
    type(c_ptr) function c_last_error() bind(c, name='reprosparse_last_error')
      import
    end function

    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function

    subroutine c_matrix_destroy(a) bind(c, name='reprosparse_matrix_destroy')
      import
      type(c_ptr), value :: a
    end subroutine

    subroutine c_plan_destroy(plan) bind(c, name='reprosparse_plan_destroy')
      import
      type(c_ptr), value :: plan
    end subroutine

    integer(c_int) function c_matrix_create(arrays, a) bind(c, name='reprosparse_matrix_create')
      import
      type(reprosparse_arrays), intent(in) :: arrays
      type(c_ptr), intent(inout) :: a
    end function

    integer(c_int) function c_validate(space, a) bind(c, name='reprosparse_validate')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a
    end function

    integer(c_int) function c_matrix_fingerprint(space, a, fingerprint) &
        bind(c, name='reprosparse_matrix_fingerprint')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a
      integer(c_int64_t), intent(inout) :: fingerprint
    end function

    integer(c_int) function c_dense_fingerprint(space, x, fingerprint) &
        bind(c, name='reprosparse_dense_fingerprint')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(reprosparse_dense), value :: x
      integer(c_int64_t), intent(inout) :: fingerprint
    end function

    integer(c_int) function c_plan_update_values(space, plan, a) &
        bind(c, name='reprosparse_plan_update_values')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: plan, a
    end function

    integer(c_int) function c_plan_result(plan, arrays) bind(c, name='reprosparse_plan_result')
      import
      type(c_ptr), value :: plan
      type(reprosparse_arrays), intent(inout) :: arrays
    end function

    integer(c_int) function c_spmv(space, alpha, a, x, beta, y, options) &
        bind(c, name='reprosparse_spmv')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(reprosparse_number), value :: alpha, beta
      type(c_ptr), value :: a
      type(reprosparse_dense), value :: x, y
      type(reprosparse_spmv_options), intent(in), optional :: options
    end function

    integer(c_int) function c_spmv_plan(space, a, options, plan) &
        bind(c, name='reprosparse_spmv_plan')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a
      type(reprosparse_spmv_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_spmv_apply(space, plan, alpha, a, x, beta, y) &
        bind(c, name='reprosparse_spmv_apply')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: plan, a
      type(reprosparse_number), value :: alpha, beta
      type(reprosparse_dense), value :: x, y
    end function

    integer(c_int) function c_triangular_solve(space, a, b, x, options) &
        bind(c, name='reprosparse_triangular_solve')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a
      type(reprosparse_dense), value :: b, x
      type(reprosparse_triangular_options), intent(in), optional :: options
    end function

    integer(c_int) function c_triangular_plan(space, a, options, plan) &
        bind(c, name='reprosparse_triangular_plan')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a
      type(reprosparse_triangular_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_triangular_apply(space, plan, a, b, x) &
        bind(c, name='reprosparse_triangular_apply')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: plan, a
      type(reprosparse_dense), value :: b, x
    end function

    integer(c_int) function c_spgemm_plan(space, a, b, options, plan) &
        bind(c, name='reprosparse_spgemm_plan')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a, b
      type(reprosparse_spgemm_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_spgemm_numeric(space, plan, a, b, c) &
        bind(c, name='reprosparse_spgemm_numeric')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: plan, a, b, c
    end function

    integer(c_int) function c_spadd_plan(space, a, b, options, plan) &
        bind(c, name='reprosparse_spadd_plan')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a, b
      type(reprosparse_spadd_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_spadd_numeric(space, plan, alpha, a, beta, b, c) &
        bind(c, name='reprosparse_spadd_numeric')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: plan, a, b, c
      type(reprosparse_number), value :: alpha, beta
    end function

    integer(c_int) function c_assembly_plan(space, coo, options, plan) &
        bind(c, name='reprosparse_assembly_plan')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: coo
      type(reprosparse_assembly_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_assembly_numeric(space, plan, coo, c) &
        bind(c, name='reprosparse_assembly_numeric')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: plan, coo, c
    end function

    integer(c_int) function c_dot(space, x, y, results, memory) bind(c, name='reprosparse_dot')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(reprosparse_dense), value :: x, y
      type(c_ptr), value :: results
      integer(c_int), value :: memory
    end function

    integer(c_int) function c_reduce(space, reduction, x, results, memory) &
        bind(c, name='reprosparse_reduce')
      import
      type(reprosparse_space), intent(in), optional :: space
      integer(c_int), value :: reduction, memory
      type(reprosparse_dense), value :: x
      type(c_ptr), value :: results
    end function

    integer(c_int) function c_preconditioner(space, a, options, plan) &
        bind(c, name='reprosparse_preconditioner')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a
      type(reprosparse_preconditioner_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: plan
    end function

    integer(c_int) function c_preconditioner_apply(space, plan, b, x) &
        bind(c, name='reprosparse_preconditioner_apply')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: plan
      type(reprosparse_dense), value :: b, x
    end function

    integer(c_int) function c_solve(space, a, plan, b, x, options, report) &
        bind(c, name='reprosparse_solve')
      import
      type(reprosparse_space), intent(in), optional :: space
      type(c_ptr), value :: a, plan
      type(reprosparse_dense), value :: b, x
      type(reprosparse_solve_options), intent(in), optional :: options
      type(reprosparse_solve_report), intent(inout), optional :: report
    end function
  end interface
end module
