! The Fortran interface:  gfortran dot.f90 $(pkg-config --libs tileblas)
program dot
    implicit none
    complex(8), external :: zdotc
    complex(8) :: x(2) = [(1, 2), (3, -1)], y(2) = [(2, -1), (0, 4)]
    print '(f0.1, 1x, f0.1)', zdotc(2, x, 1, y, 1)
end program
