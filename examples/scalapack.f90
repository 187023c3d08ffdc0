! Solves a system over MPI ranks, with tileblas as the BLAS of each:
!   gfortran scalapack.f90 -o scalapack -lscalapack-openmpi
!   mpirun -np 2 tileblas run -- ./scalapack
program solve
    implicit none
    integer, parameter :: n = 2000, block = 128
    integer, external :: numroc, indxl2g
    integer :: rank, ranks, grid, rows, info, i, j, a_layout(9), b_layout(9)
    integer, allocatable :: pivots(:)
    real(8), allocatable :: a(:, :), b(:)

    ! One column of ranks, over which blocks of rows are dealt.
    call blacs_pinfo(rank, ranks)
    call blacs_get(-1, 0, grid)
    call blacs_gridinit(grid, 'R', ranks, 1)
    rows = numroc(n, block, rank, 0, ranks)
    call descinit(a_layout, n, n, block, block, 0, 0, grid, max(rows, 1), info)
    call descinit(b_layout, n, 1, block, block, 0, 0, grid, max(rows, 1), info)

    ! The solution is all ones.
    allocate (a(rows, n), b(rows), pivots(rows + block))
    call random_number(a)
    do i = 1, rows
        j = indxl2g(i, block, rank, 0, ranks)
        a(i, j) = a(i, j) + n
    end do
    b = sum(a, dim=2)

    call pdgesv(n, 1, a, 1, 1, a_layout, pivots, b, 1, 1, b_layout, info)
    if (info /= 0 .or. .not. all(abs(b - 1) < n*epsilon(1d0))) error stop 'wrong answer'
    print '(a, i0, a)', 'rank ', rank, ': answer right'
    call blacs_exit(0)
end program
