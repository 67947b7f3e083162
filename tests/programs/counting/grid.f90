! SPDX-License-Identifier: MIT
! A module procedure with 12 calls, and a contained one with 3.
module grid
contains
  subroutine relax(x)
    real, intent(inout) :: x
    x = x / 2 + 1
  end subroutine
end module

program solver
  use grid
  real :: x = 0
  integer :: i
  do i = 1, 3
    call sweep
  end do
  print *, x
contains
  subroutine sweep
    integer :: j
    do j = 1, 4
      call relax(x)
    end do
  end subroutine
end program
