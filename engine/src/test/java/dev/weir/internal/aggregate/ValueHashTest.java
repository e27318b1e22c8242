package dev.weir.internal.aggregate;

import static dev.weir.internal.aggregate.Oracle.hash;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.internal.value.Type;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueHashTest {
    /** The expected values are from the reference implementation of XXH3. */
    @Test
    void theHashIsFrozen() {
        assertThat(hash(Type.INTEGER, 0L)).isEqualTo(0xC77B3ABB6F87ACD9L);
        assertThat(hash(Type.INTEGER, 42L)).isEqualTo(0xD5A6F8C838DF27C8L);
        assertThat(hash(Type.INTEGER, Long.MIN_VALUE)).isEqualTo(0x828F2476789A0E5FL);
        assertThat(hash(Type.BOOLEAN, 1L)).isEqualTo(0x2FBC593564DB792EL);
        assertThat(hash(Type.TIMESTAMP, -5L)).isEqualTo(0x69810BB3F3D34721L);
        assertThat(hash(Type.DOUBLE, 2.5)).isEqualTo(0x1472D1A2EA44038CL);
        assertThat(hash(Type.DOUBLE, Double.NaN)).isEqualTo(0xD9493C3E9058F8A7L);
        assertThat(hash(Type.DECIMAL, new BigDecimal("-189.540"))).isEqualTo(0xB7AFF9267D5E77F4L);
        assertThat(hash(Type.DECIMAL, new BigDecimal("1e30"))).isEqualTo(0xDE93BB6630B9B85EL);
        assertThat(hash(Type.TEXT, "")).isEqualTo(0x2D06800538D394C2L);
        assertThat(hash(Type.TEXT, "AAPL")).isEqualTo(0xDFB0AA5C25CCE8C5L);
        assertThat(hash(Type.TEXT, "Zürich".repeat(50))).isEqualTo(0x9E46E5DA3901D01AL);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, -1, 1200, 1_000_000_000_000_000_000L, Long.MIN_VALUE})
    void aWholeNumberHashesAlikeInEveryTypeAndScale(long value) {
        BigDecimal decimal = BigDecimal.valueOf(value);
        assertThat(List.of(
                        hash(Type.DOUBLE, (double) value),
                        hash(Type.DECIMAL, decimal),
                        hash(Type.DECIMAL, decimal.setScale(15)),
                        hash(Type.DECIMAL, decimal.stripTrailingZeros())))
                .containsOnly(hash(Type.INTEGER, value));
    }

    @Test
    void otherEqualValuesHashAlikeAndNearOnesDoNot() {
        assertThat(hash(Type.DOUBLE, -0.0)).isEqualTo(hash(Type.DOUBLE, 0.0));
        assertThat(hash(Type.DOUBLE, Double.longBitsToDouble(-1))).isEqualTo(hash(Type.DOUBLE, Double.NaN));
        assertThat(hash(Type.DECIMAL, BigDecimal.TEN.pow(30))).isEqualTo(hash(Type.DECIMAL, new BigDecimal("1e30")));
        assertThat(hash(Type.DOUBLE, 0x1p63)).isNotEqualTo(hash(Type.INTEGER, Long.MAX_VALUE));
        assertThat(hash(Type.DECIMAL, new BigDecimal("0.1"))).isNotEqualTo(hash(Type.INTEGER, 1L));
    }
}
