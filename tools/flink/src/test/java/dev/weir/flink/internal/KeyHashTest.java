package dev.weir.flink.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeyHashTest {
    @Test
    void equalValuesHaveOneHash() {
        assertThat(KeyHash.of(-150, 2))
                .isEqualTo(KeyHash.of(-15, 1))
                .isEqualTo(KeyHash.of(new BigDecimal("-1.500000000000000000000000000000")))
                .isNotEqualTo(KeyHash.of(-15, 2));
        assertThat(KeyHash.of(0, 5)).isEqualTo(KeyHash.of(new BigDecimal("0E+3")));
        assertThat(KeyHash.of(-0.0)).isEqualTo(KeyHash.of(0.0));
    }

    /** A change here would strand the keys of every savepoint. */
    @Test
    void shardsAreFrozen() {
        byte[] text = "AAPL".getBytes(StandardCharsets.UTF_8);
        LongStream hashes = LongStream.of(
                KeyHash.NULL,
                42,
                KeyHash.of(true),
                KeyHash.of(1.5),
                KeyHash.of(15, 1),
                KeyHash.of(text, 0, 4),
                KeyHash.combine(7, 9));
        assertThat(hashes.mapToInt(hash -> KeyHash.shard(hash, 4096)).toArray())
                .containsExactly(3191, 3418, 763, 598, 1098, 21, 3219);
    }
}
