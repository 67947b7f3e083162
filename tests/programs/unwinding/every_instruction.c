/* SPDX-License-Identifier: MIT */
/*
 * Steps through libraries of x86-64 with the trap flag, and keeps the true stack from the calls
 * and returns that it sees.  At every instruction it compares the unwinder's stack with that.
 * It prints a line for each task: the name, and the numbers of whole, cut and false stacks.
 */
#include <gcrypt.h>
#include <gmp.h>
#include <openssl/bn.h>
#include <openssl/evp.h>
#include <signal.h>
#include <sys/gmon.h>

#include "../work.h"
#include "record/modules.h"
#include "record/own_address_space.h"
#include "record/selection.h"
#include "signal_context.h"
#include "unwind/walk.h"

enum { TRAP_FLAG = 0x100, LONGEST_CALL = 8, MOST_STEPS = 20000 };

static struct gmon_unwinder unwinder;
static struct {
	uintptr_t return_address, slot;
} calls[GMON_DEEPEST_STACK];
static size_t depth;
static uintptr_t last_pc, last_sp;
static unsigned long whole, cut, wrong;
static volatile sig_atomic_t is_stepping;

static void follow(uintptr_t pc, uintptr_t sp)
{
	uintptr_t top = *(const uintptr_t *)sp;

	if (sp == last_sp - sizeof(sp) && top - last_pc - 1 < LONGEST_CALL && pc != top) {
		calls[depth].return_address = top;
		calls[depth++].slot = sp;
	} else if (depth && pc == calls[depth - 1].return_address && sp > calls[depth - 1].slot) {
		depth--;
	}
	last_pc = pc;
	last_sp = sp;
}

static bool is_true(const struct gmon_stack *stack)
{
	for (size_t i = 1; i < stack->depth && i <= depth; i++) {
		uintptr_t address = calls[depth - i].return_address;
		const struct gmon_module *module = gmon_module_at(address);

		if (stack->frames[i] != gmon_pin(module->number, address - module->image.code.low))
			return false;
	}
	return stack->is_cut || stack->depth > depth;
}

static void unwind(const ucontext_t *context)
{
	const struct gmon_address_space space = gmon_own_address_space();
	struct gmon_registers registers = { .known = GMON_REGISTER_BIT(GMON_REGISTER_COUNT) - 1 };

	for (unsigned number = 0; number < GMON_REGISTER_COUNT; number++)
		registers.values[number] = gmon_context_register(context, number);
	gmon_unwind(&unwinder, &space, &registers, gmon_selection());
}

static void on_trap(int number, siginfo_t *info, void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

	(void)number, (void)info;
	if (!is_stepping || whole + cut + wrong == MOST_STEPS) {
		registers[REG_EFL] &= ~TRAP_FLAG;
		return;
	}
	registers[REG_EFL] |= TRAP_FLAG;
	follow((uintptr_t)registers[REG_RIP], (uintptr_t)registers[REG_RSP]);
	unwind(context);
	++*(!is_true(&unwinder.stack) ? &wrong : unwinder.stack.is_cut ? &cut : &whole);
}

/* The first run binds symbols and fills caches, which would take most of the steps. */
static void step_through(const char *name, void (*task)(const char *))
{
	task(name);
	whole = cut = wrong = depth = 0;
	is_stepping = true;
	raise(SIGTRAP);
	task(name);
	is_stepping = false;
	printf("%s %lu %lu %lu\n", name, whole, cut, wrong);
}

static unsigned char input[2048], output[2 * sizeof(input)];

static void openssl_cipher(const char *name)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	int size;

	EXPECT(EVP_EncryptInit(context, EVP_get_cipherbyname(name), input, input));
	EXPECT(EVP_EncryptUpdate(context, output, &size, input, sizeof(input)));
	EVP_CIPHER_CTX_free(context);
}

static void openssl_digest(const char *name)
{
	EXPECT(EVP_Digest(input, sizeof(input), output, NULL, EVP_get_digestbyname(name), NULL));
}

/* The size of the modulus chooses the code. */
static void openssl_power(const char *bits)
{
	int size = (int)strtol(bits, NULL, 10) / 8;
	BIGNUM *modulus = BN_bin2bn(input, size, NULL), *base = BN_bin2bn(input, size - 1, NULL);
	BIGNUM *exponent = BN_bin2bn(input, 1, NULL), *result = BN_new();

	EXPECT(BN_mod_exp_mont_consttime(result, base, exponent, modulus, BN_CTX_new(), NULL));
}

static void gcrypt_digest(const char *name)
{
	gcry_md_hash_buffer(gcry_md_map_name(name), output, input, sizeof(input));
}

static void gmp(const char *name)
{
	mpz_t number;

	(void)name;
	mpz_init(number);
	mpz_fac_ui(number, 700);
	mpz_sqrt(number, number);
	mpz_get_str((char *)output, 10, number);
	mpz_clear(number);
}

static void digits(const char *name)
{
	(void)name;
	snprintf((char *)output, sizeof(output), "%.100f", 1e-200);
	EXPECT(strtod("1.2345678901234567890123456789e-300", NULL) > 0);
}

int main(void)
{
	const struct sigaction action = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };

	for (size_t i = 0; i < sizeof(input); i++)
		input[i] = (unsigned char)(i * i * 37 | 0x81);
	monstartup(0, UINTPTR_MAX);
	EXPECT(!sigaction(SIGTRAP, &action, NULL) && gcry_check_version(NULL));
	step_through("aes-256-gcm", openssl_cipher);
	step_through("chacha20-poly1305", openssl_cipher);
	step_through("sha256", openssl_digest);
	step_through("sha512", openssl_digest);
	step_through("1024", openssl_power);
	step_through("1984", openssl_power);
	step_through("2048", openssl_power);
	step_through("BLAKE2B_512", gcrypt_digest);
	step_through("gmp", gmp);
	step_through("digits", digits);
	return 0;
}
