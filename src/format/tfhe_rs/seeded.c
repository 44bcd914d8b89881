/*
 * Expands TFHE-rs's seeded rows, whose masks it draws from AES-128 in counter mode.
 *
 * Mask word i of an object, counted through all its rows, is word i of the stream AES(key, c), AES(key, c + 1), and so
 * on. So any row can be expanded without those before it, and threads take ranges of rows. Masks are public, and
 * nothing here need run in constant time.
 */
#include "format/tfhe_rs/seeded.h"

#include "base/parallel.h"

#include <openssl/evp.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BLOCK = 16, CHUNK_WORDS = 512, WORDS_A_TASK = 1 << 16 };

/* OpenSSL's own counter mode counts big-endian, so the counters are enciphered as plain blocks. Null if it fails. */
static EVP_CIPHER_CTX *cipher_new(const uint8_t *key) {
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    if (cipher && EVP_EncryptInit_ex(cipher, EVP_aes_128_ecb(), NULL, key, NULL) == 1)
        return cipher;
    EVP_CIPHER_CTX_free(cipher);
    return NULL;
}

/* Enciphers `count` blocks in place, and returns whether that worked. */
static bool encipher(EVP_CIPHER_CTX *cipher, tfx_u128 *blocks, size_t count) {
    int size = (int)(count * BLOCK);
    return cipher && EVP_EncryptUpdate(cipher, (uint8_t *)blocks, &size, (uint8_t *)blocks, size) == 1;
}

static tfhex_status no_cipher(void) {
    return FAIL(TFHEX_ERROR_UNAVAILABLE, "libcrypto gives no AES-128; check OpenSSL's configuration, and free memory");
}

/*
 * Derives a key and a counter from a seed of any length, which TFHE-rs calls an XOF seed. Its blocks, and then its
 * length in bits, are chained through AES with a zero key. The last link is the key, and the one before it the counter.
 */
static tfhex_status derive(tfx_rs_seed *seed, const uint8_t *bytes, size_t size) {
    EVP_CIPHER_CTX *cipher = cipher_new((uint8_t[BLOCK]){0});
    tfx_u128 chain = 0;
    bool working = true;
    for (size_t first = 0; first < size; first += BLOCK) {
        tfx_u128 block = 0;
        memcpy(&block, bytes + first, smaller(BLOCK, size - first));
        chain ^= block;
        working &= encipher(cipher, &chain, 1);
    }
    seed->counter = chain;
    chain ^= (tfx_u128)size * 8;
    working &= encipher(cipher, &chain, 1);
    memcpy(seed->key, &chain, BLOCK);
    EVP_CIPHER_CTX_free(cipher);
    return working ? TFHEX_OK : no_cipher();
}

tfx_rs_seed tfx_rs_read_seed(tfx_rs_reader *in, unsigned bits) {
    tfx_rs_seed seed = {.word_bits = bits};
    const bool derived = tfx_rs_branch(in, "100", 2) == 1;
    tfx_rs_versions(in, "0");
    if (derived) {
        size_t size = 0;
        uint8_t *bytes = tfx_rs_array(in, &size, 1);
        RS_TRY(in, derive(&seed, bytes, size));
        free(bytes);
    } else {
        tfx_rs_bytes(in, seed.key, sizeof seed.key);
    }
    tfx_u128 start = 0;
    tfx_rs_versions(in, "00");
    tfx_rs_bytes(in, &start, sizeof start);
    seed.counter += start;
    seed.offset = tfx_rs_number(in);
    tfx_rs_consistent(in, seed.offset < BLOCK, "a seed starts beyond its block");
    seed.modulus_log = tfx_rs_modulus(in, bits);
    return seed;
}

/* The arguments of tfx_rs_expand, as its threads share them. */
typedef struct expansion {
    uint64_t *words;
    size_t rows, mask, body, rows_a_task;
    const uint8_t *bodies;
    const tfx_rs_seed *seed;
    atomic_bool *failed;
} expansion;

/* Copies `count` words of 32 or 64 bits into the tops of 64-bit words. */
static void widen(uint64_t *words, size_t count, const uint8_t *bytes, unsigned bits) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        if (bits == 64)
            memcpy(&word, bytes + i * sizeof word, sizeof word);
        else
            memcpy(&word, bytes + i * sizeof(uint32_t), sizeof(uint32_t));
        words[i] = word << (64 - bits);
    }
}

/* Fills `words` with at most CHUNK_WORDS mask words, from word `first` of the seed's stream on. */
static bool draw(EVP_CIPHER_CTX *cipher, uint64_t *words, size_t count, const tfx_rs_seed *seed, size_t first) {
    tfx_u128 blocks[CHUNK_WORDS * sizeof *words / BLOCK + 1];
    const size_t size = seed->modulus_log / 8, start = seed->offset + first * size;
    const size_t needed = divide_up(start % BLOCK + count * size, BLOCK);
    for (size_t i = 0; i < needed; i++)
        blocks[i] = seed->counter + start / BLOCK + i;
    if (!encipher(cipher, blocks, needed))
        return false;
    widen(words, count, (const uint8_t *)blocks + start % BLOCK, seed->modulus_log);
    return true;
}

static void expand_rows(const void *shared, size_t task, size_t worker) {
    (void)worker;
    const expansion *job = shared;
    const unsigned bits = job->seed->word_bits;
    EVP_CIPHER_CTX *cipher = cipher_new(job->seed->key);
    for (size_t row = task * job->rows_a_task; row < smaller(job->rows, (task + 1) * job->rows_a_task); row++) {
        uint64_t *words = job->words + row * (job->mask + job->body);
        for (size_t i = 0; i < job->mask; i += CHUNK_WORDS)
            if (!draw(cipher, words + i, smaller(CHUNK_WORDS, job->mask - i), job->seed, row * job->mask + i))
                *job->failed = true;
        widen(words + job->mask, job->body, job->bodies + row * job->body * bits / 8, bits);
    }
    EVP_CIPHER_CTX_free(cipher);
}

tfhex_status tfx_rs_expand(uint64_t *words, size_t rows, size_t mask, size_t body, const void *bodies,
                           const tfx_rs_seed *seed) {
    REQUIRE(seed->modulus_log == 32 || seed->modulus_log == 64, TFHEX_ERROR_UNSUPPORTED,
            "tfhex does not support the ciphertext modulus 2^%u; use a published set", seed->modulus_log);
    atomic_bool failed = false;
    expansion job = {.rows = rows, .mask = mask, .body = body, .bodies = bodies, .seed = seed, .failed = &failed};
    job.words = words;
    job.rows_a_task = divide_up(WORDS_A_TASK, mask + body);
    const size_t tasks = divide_up(rows, job.rows_a_task);
    tfx_parallel_for(tasks > 1 ? tfx_core_count() : 1, tasks, expand_rows, &job);
    return failed ? no_cipher() : TFHEX_OK;
}
