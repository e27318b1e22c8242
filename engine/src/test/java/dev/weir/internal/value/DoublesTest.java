package dev.weir.internal.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DoublesTest {
    @Test
    void findsTheShortestDigitsOfRandomDoubles() {
        Random random = new Random(53);
        for (int i = 0; i < 3_000; i++) {
            check(Double.longBitsToDouble(random.nextLong(0x7FF0_0000_0000_0000L) >> (random.nextInt(2) * 20)));
            check(-random.nextDouble());
            check(Double.parseDouble((random.nextLong() >> random.nextInt(64)) + "e" + (random.nextInt(60) - 40)));
        }
    }

    @Test
    void findsTheShortestDigitsAroundPowersOfTwo() {
        for (double power = Double.MIN_VALUE; power < Double.POSITIVE_INFINITY; power *= 2) {
            check(power);
            check(Math.nextDown(power));
        }
        check(Double.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0", "3.0", "-0.1", "1200.0", "0.30000000000000004", "0.0000001", "100000000000000000000.0",
                "1.0E21", "1.0E23", "-1.25E-8", "1.7976931348623157E308", "NaN", "Infinity", "-Infinity"
            })
    void printsWhatItWasReadFrom(String expected) {
        StringBuilder text = new StringBuilder();
        Doubles.append(Double.parseDouble(expected), new Decimal128(), text);
        assertThat(text).hasToString(expected);
    }

    private static void check(double value) {
        Decimal128 actual = new Decimal128();
        Doubles.toDecimal(value, actual);
        assertEquals(shortest(value), actual.toBigDecimal());
    }

    private static BigDecimal shortest(double value) {
        BigDecimal exact = new BigDecimal(value).round(new MathContext(60));
        for (int digits = 1; ; digits++) {
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.DOWN, RoundingMode.UP)) {
                BigDecimal candidate = exact.round(new MathContext(digits, mode));
                if (Double.parseDouble(candidate.toString()) == value) {
                    return candidate.stripTrailingZeros();
                }
            }
        }
    }
}
