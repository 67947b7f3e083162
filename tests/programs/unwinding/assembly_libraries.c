/* SPDX-License-Identifier: MIT */
/* Gives equal time to callers of libraries with hand-written assembly. */
#include <gmp.h>
#include <openssl/bn.h>
#include <openssl/evp.h>

#include "../work.h"

#define FOR_A_SHARE FOR_MS(150)

static unsigned char input[1 << 16], output[sizeof(input) + 64];

static void encipher(const EVP_CIPHER *cipher)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	int size;

	EXPECT(EVP_EncryptInit(context, cipher, input, input));
	FOR_A_SHARE
	REPEAT (50)
		EXPECT(EVP_EncryptUpdate(context, output, &size, input, sizeof(input)));
	EVP_CIPHER_CTX_free(context);
}

FN void gcm(void)
{
	encipher(EVP_aes_256_gcm());
	KEEP();
}

FN void chacha(void)
{
	encipher(EVP_chacha20_poly1305());
	KEEP();
}

FN void sha512(void)
{
	FOR_A_SHARE
	REPEAT (20)
		EXPECT(EVP_Digest(input, sizeof(input), output, NULL, EVP_sha512(), NULL));
}

FN void power(void)
{
	BIGNUM *base = BN_new(), *modulus = BN_new(), *result = BN_new();
	BN_CTX *context = BN_CTX_new();

	/* This size takes the general code, whose frame depends on the size. */
	EXPECT(BN_rand(base, 1980, 0, 0) && BN_rand(modulus, 1984, 0, 1));
	FOR_A_SHARE
	EXPECT(BN_mod_exp_mont(result, base, base, modulus, context, NULL));
}

/* The assembly of GMP has no tables. */
FN void factorial(void)
{
	mpz_t result;

	mpz_init(result);
	FOR_A_SHARE
	mpz_fac_ui(result, 20000);
	mpz_clear(result);
}

/* The copy of that in glibc has wrong ones. */
FN void print_digits(void)
{
	FOR_A_SHARE
	REPEAT (200)
		snprintf((char *)output, sizeof(output), "%.300f", 1e-200 * (double)(round_ + 1));
}

int main(void)
{
	gcm();
	chacha();
	sha512();
	power();
	factorial();
	print_digits();
	return 0;
}
