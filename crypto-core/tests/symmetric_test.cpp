// The symmetric primitives against OpenSSL's libcrypto.
#include <gtest/gtest.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "common/aes.h"
#include "motekey/drbg.h"

namespace {

using Bytes = std::vector<uint8_t>;
using Cipher = std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)>;
using Generator = std::unique_ptr<EVP_RAND_CTX, decltype(&EVP_RAND_CTX_free)>;

class Symmetric : public testing::Test {
  protected:
    Bytes draw(size_t length) {
        Bytes bytes(length);
        for (uint8_t &byte : bytes) {
            byte = static_cast<uint8_t>(random_());
        }
        return bytes;
    }

  private:
    std::mt19937 random_{1};
};

Bytes openssl_ccm(const Bytes &key, const Bytes &nonce, const Bytes &header, const Bytes &text) {
    Cipher cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    Bytes sealed = text;
    sealed.resize(text.size() + MK_CCM_TAG_BYTES);
    int length = 0;
    int text_length = static_cast<int>(text.size());
    EVP_EncryptInit_ex(cipher.get(), EVP_aes_128_ccm(), nullptr, nullptr, nullptr);
    EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_CCM_SET_IVLEN, MK_CCM_NONCE_BYTES, nullptr);
    EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_CCM_SET_TAG, MK_CCM_TAG_BYTES, nullptr);
    EVP_EncryptInit_ex(cipher.get(), nullptr, nullptr, key.data(), nonce.data());
    EVP_EncryptUpdate(cipher.get(), nullptr, &length, nullptr, text_length);
    if (!header.empty()) {
        EVP_EncryptUpdate(cipher.get(), nullptr, &length, header.data(),
                          static_cast<int>(header.size()));
    }
    EVP_EncryptUpdate(cipher.get(), sealed.data(), &length, sealed.data(), text_length);
    EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_CCM_GET_TAG, MK_CCM_TAG_BYTES, &sealed[text.size()]);
    return sealed;
}

Generator new_generator(const char *name, EVP_RAND_CTX *parent) {
    EVP_RAND *algorithm = EVP_RAND_fetch(nullptr, name, nullptr);
    Generator generator(EVP_RAND_CTX_new(algorithm, parent), EVP_RAND_CTX_free);
    EVP_RAND_free(algorithm);
    return generator;
}

TEST_F(Symmetric, Sha256OfEveryLengthInTwoPieces) {
    for (size_t length = 0; length < 200; length++) {
        Bytes message = draw(length);
        Bytes ours(MK_SHA256_BYTES);
        Bytes theirs(MK_SHA256_BYTES);
        mk_sha256 hash;
        mk_sha256_init(&hash);
        mk_sha256_update(&hash, message.data(), length / 3);
        mk_sha256_update(&hash, message.data() + length / 3, length - length / 3);
        mk_sha256_final(&hash, ours.data());
        SHA256(message.data(), length, theirs.data());
        ASSERT_EQ(ours, theirs) << length;
    }
}

TEST_F(Symmetric, BothAesImplementations) {
    for (int i = 0; i < 200; i++) {
        Bytes key = draw(MK_KEY_BYTES);
        Bytes theirs = draw(MK_AES_BLOCK_BYTES);
        Bytes portable = theirs;
        Bytes fastest = theirs;
        Cipher cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
        int length = 0;
        EVP_EncryptInit_ex(cipher.get(), EVP_aes_128_ecb(), nullptr, key.data(), nullptr);
        EVP_EncryptUpdate(cipher.get(), theirs.data(), &length, theirs.data(), MK_AES_BLOCK_BYTES);
        mk_aes128_portable(portable.data(), key.data());
        mk_aes128_encrypt(fastest.data(), key.data());
        ASSERT_EQ(portable, theirs);
        ASSERT_EQ(fastest, theirs);
    }
}

TEST_F(Symmetric, CcmAcrossBlockBoundaries) {
    for (size_t header_length : {0, 1, 13, 14, 15, 41, 300}) {
        for (size_t length : {0, 1, 15, 16, 17, 71, 5000}) {
            Bytes key = draw(MK_KEY_BYTES);
            Bytes nonce = draw(MK_CCM_NONCE_BYTES);
            Bytes header = draw(header_length);
            Bytes text = draw(length);
            Bytes sealed = text;
            sealed.resize(length + MK_CCM_TAG_BYTES);
            ASSERT_EQ(mk_ccm_seal(key.data(), nonce.data(), header.data(), header_length,
                                  sealed.data(), length, &sealed[length]),
                      MK_OK);
            ASSERT_EQ(sealed, openssl_ccm(key, nonce, header, text));
        }
    }
}

TEST_F(Symmetric, CcmRefusesEveryFlippedBitAndReleasesNothing) {
    const size_t length = 20;
    Bytes key = draw(MK_KEY_BYTES);
    Bytes nonce = draw(MK_CCM_NONCE_BYTES);
    Bytes sealed = openssl_ccm(key, nonce, {}, draw(length));
    for (size_t bit = 0; bit < 8 * sealed.size(); bit++) {
        Bytes altered = sealed;
        altered[bit / 8] ^= 1U << (bit % 8);
        ASSERT_EQ(mk_ccm_open(key.data(), nonce.data(), nullptr, 0, altered.data(), length,
                              &altered[length]),
                  MK_BAD_TAG);
        altered.resize(length);
        ASSERT_EQ(altered, Bytes(length));
    }
}

TEST_F(Symmetric, DrbgOverSeveralCalls) {
    Bytes entropy = draw(32);
    Bytes nonce = draw(16);
    Bytes personal = draw(4);
    unsigned strength = 256;
    std::string mac = "HMAC";
    std::string digest = "SHA256";
    const OSSL_PARAM source_settings[] = {
        OSSL_PARAM_construct_uint(OSSL_RAND_PARAM_STRENGTH, &strength),
        OSSL_PARAM_construct_octet_string(OSSL_RAND_PARAM_TEST_ENTROPY, entropy.data(), 32),
        OSSL_PARAM_construct_octet_string(OSSL_RAND_PARAM_TEST_NONCE, nonce.data(), 16),
        OSSL_PARAM_construct_end()};
    const OSSL_PARAM settings[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_DRBG_PARAM_MAC, mac.data(), 0),
        OSSL_PARAM_construct_utf8_string(OSSL_DRBG_PARAM_DIGEST, digest.data(), 0),
        OSSL_PARAM_construct_end()};
    Generator source = new_generator("TEST-RAND", nullptr);
    ASSERT_TRUE(EVP_RAND_instantiate(source.get(), strength, 0, nullptr, 0, source_settings));
    Generator reference = new_generator("HMAC-DRBG", source.get());
    ASSERT_TRUE(EVP_RAND_instantiate(reference.get(), strength, 0, personal.data(), 4, settings));

    Bytes seed = entropy;
    seed.insert(seed.end(), nonce.begin(), nonce.end());
    seed.insert(seed.end(), personal.begin(), personal.end());
    mk_drbg drbg;
    mk_drbg_init(&drbg, seed.data(), seed.size(), nullptr);
    for (size_t length : {1, 32, 33, 100}) {
        Bytes ours(length);
        Bytes theirs(length);
        mk_drbg_generate(&drbg, ours.data(), length, nullptr);
        ASSERT_TRUE(EVP_RAND_generate(reference.get(), theirs.data(), length, 0, 0, nullptr, 0));
        ASSERT_EQ(ours, theirs);
    }
}

} // namespace
