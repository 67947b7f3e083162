/* SPDX-License-Identifier: MIT */
/* What the portable runtime needs to know about x86-64. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

/* The symbol versions under which gcc -pg binaries ask for the runtime. */
#define GMON_GLIBC_BASE "GLIBC_2.2.5"

#include <stdint.h>
#include <ucontext.h>

/* Returns a negated error number on failure, and leaves errno alone. */
static inline __attribute__((always_inline)) long gmon_syscall6(long number, long a, long b, long c,
								long d, long e, long f)
{
	register long r10 __asm__("r10") = d;
	register long r8 __asm__("r8") = e;
	register long r9 __asm__("r9") = f;

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return number;
}

static inline uintptr_t gmon_thread_pointer(void)
{
	uintptr_t pointer;

	__asm__("mov %%fs:0, %0" : "=r"(pointer));
	return pointer;
}

/* Hook path; see aside.S. */
__attribute__((visibility("hidden"))) void gmon_call_aside(void (*function)(void *), void *argument,
							   void *stack_end);

/* The numbers of registers in unwind tables. */
enum {
	GMON_DWARF_SP = 7,
	GMON_DWARF_FRAME = 6,
	GMON_DWARF_SPARE_FRAME = 3, /* the dynamic loader's frames hang from %rbx */
	GMON_DWARF_PC = 16,
};

/* What code may keep below the stack pointer, and the kernel leaves alone. */
enum { GMON_RED_ZONE = 128 };

/* Of a register up to GMON_DWARF_PC. */
static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	static const uint8_t places[] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
					  REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
					  REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP };

	return (uintptr_t)context->uc_mcontext.gregs[places[number]];
}

/* Whether 8 bytes of code are the start of a stub, for which lld writes no unwind rules. */
static inline int gmon_is_stub(const uint8_t *code)
{
	enum { ENDBR_SIZE = 4, BOUND = 0xf2 };

	if (code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && code[3] == 0xfa)
		code += ENDBR_SIZE;
	code += *code == BOUND;
	return code[0] == 0xff && code[1] == 0x25;
}

static inline uintptr_t gmon_context_pc(const ucontext_t *context)
{
	return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

#endif
