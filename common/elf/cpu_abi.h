/* SPDX-License-Identifier: MIT */
/*
 * What the ELF ABI of each CPU says about unwind tables.  Registers have DWARF's numbers:
 *
 *   GMON_DWARF_SP           the stack pointer
 *   GMON_DWARF_FRAME        the frame pointer
 *   GMON_DWARF_SPARE_FRAME  the other register from which code is known to find its frame
 *   GMON_DWARF_LINK         where a call leaves its return address; the PC if that is on the stack
 *   GMON_DWARF_PC           the program counter, which follows the integer registers
 */
#ifndef GMON_ELF_CPU_ABI_H
#define GMON_ELF_CPU_ABI_H

#include <stdint.h>

#if defined __x86_64__
/* The frames of the dynamic loader are found from %rbx. */
enum { GMON_DWARF_SP = 7, GMON_DWARF_FRAME = 6, GMON_DWARF_SPARE_FRAME = 3 };
enum { GMON_DWARF_LINK = 16, GMON_DWARF_PC = 16 };
#elif defined __i386__
enum { GMON_DWARF_SP = 4, GMON_DWARF_FRAME = 5, GMON_DWARF_SPARE_FRAME = 3 };
enum { GMON_DWARF_LINK = 8, GMON_DWARF_PC = 8 };
#elif defined __aarch64__
enum { GMON_DWARF_SP = 31, GMON_DWARF_FRAME = 29, GMON_DWARF_SPARE_FRAME = 19 };
enum { GMON_DWARF_LINK = 30, GMON_DWARF_PC = 32 };
/* The sizes of SVE frames depend on VG, the number of 64-bit granules in a vector. */
#define GMON_DWARF_VECTOR_LENGTH 46
#elif defined __arm__
/* Thumb code has r7 as its frame pointer, and ARM code has r11. */
enum { GMON_DWARF_SP = 13, GMON_DWARF_FRAME = 7, GMON_DWARF_SPARE_FRAME = 11 };
enum { GMON_DWARF_LINK = 14, GMON_DWARF_PC = 15 };
#elif defined __riscv
enum { GMON_DWARF_SP = 2, GMON_DWARF_FRAME = 8, GMON_DWARF_SPARE_FRAME = 9 };
enum { GMON_DWARF_LINK = 1, GMON_DWARF_PC = 32 };
#else
#error "add the numbers of this CPU's registers"
#endif

/* The type of the segment that has the index of the unwind tables. */
#ifdef __arm__
#define GMON_UNWIND_SEGMENT PT_ARM_EXIDX
#else
#define GMON_UNWIND_SEGMENT PT_GNU_EH_FRAME
#endif

/* Arrays of registers are indexed by DWARF's numbers up to the PC; the vector length follows. */
#ifdef GMON_DWARF_VECTOR_LENGTH
enum { GMON_VECTOR_LENGTH = GMON_DWARF_PC + 1, GMON_REGISTER_COUNT };
#else
enum { GMON_REGISTER_COUNT = GMON_DWARF_PC + 1 };
#endif

/* The index of the register with that DWARF number, or GMON_REGISTER_COUNT if no walk needs it. */
static inline unsigned gmon_register_index(uint64_t number)
{
#ifdef GMON_DWARF_VECTOR_LENGTH
	if (number == GMON_DWARF_VECTOR_LENGTH)
		return GMON_VECTOR_LENGTH;
#endif
	return number <= GMON_DWARF_PC ? (unsigned)number : GMON_REGISTER_COUNT;
}

/* The registers of one frame.  Indexes are those of gmon_register_index. */
struct gmon_registers {
	uint64_t known; /* a bit for each of the values */
	uintptr_t values[GMON_REGISTER_COUNT];
};

#define GMON_REGISTER_BIT(index) (UINT64_C(1) << (index))

#endif
