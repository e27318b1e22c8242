package dev.weir.flink.internal;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.math.BigDecimal;

/**
 * Decides a key's shard. Values that are one key to the engine, such as 1.0 and 1.00, have one hash. A savepoint holds
 * each key in the shard that this gave it, so none of it may ever change.
 */
final class KeyHash {
    static final long NULL = 0;

    private static final Hasher64 XXH3 = Hashing.xxh3_64();
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private KeyHash() {}

    static long of(boolean value) {
        return value ? 1 : 0;
    }

    static long of(double value) {
        return Double.doubleToLongBits(value + 0.0);
    }

    static long of(long mantissa, int scale) {
        if (mantissa == 0) {
            return 0;
        }
        while (mantissa % 10 == 0) {
            mantissa /= 10;
            scale--;
        }
        return combine(mantissa, scale);
    }

    static long of(BigDecimal value) {
        BigDecimal shortest = value.stripTrailingZeros();
        return value.signum() == 0 ? 0 : combine(shortest.unscaledValue().longValue(), shortest.scale());
    }

    static long of(byte[] utf8, int offset, int length) {
        return XXH3.hashBytesToLong(utf8, offset, length);
    }

    static long combine(long hash, long part) {
        return hash * GOLDEN_RATIO + part;
    }

    /**
     * Hashes again with XXH3. With the engine's multiplicative hash, a shard's keys would crowd into part of a table.
     */
    static int shard(long hash, int shards) {
        return (int) (((XXH3.hashLongToLong(hash) >>> 32) * shards) >>> 32);
    }
}
