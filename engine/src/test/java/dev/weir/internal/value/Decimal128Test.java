package dev.weir.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Decimal128Test {
    private static final MathContext DIGITS_38 = new MathContext(38, RoundingMode.HALF_EVEN);
    private static final int ROUNDS = 20_000;

    private final Random random = new Random(38);

    @Test
    void adds() {
        agree((x, y) -> x.add(y.high, y.low, y.scale), BigDecimal::add);
    }

    @Test
    void subtracts() {
        agree((x, y) -> x.subtract(y.high, y.low, y.scale), BigDecimal::subtract);
    }

    @Test
    void multiplies() {
        agree((x, y) -> x.multiply(y.high, y.low, y.scale), BigDecimal::multiply);
    }

    @Test
    void takesRemainders() {
        forPairs((a, b) -> {
            if (b.signum() != 0) {
                int scale = Math.max(a.scale(), b.scale());
                BigInteger rest = a.setScale(scale)
                        .unscaledValue()
                        .remainder(b.setScale(scale).unscaledValue());
                Decimal128 x = of(a);
                Decimal128 y = of(b);
                x.remainder(y.high, y.low, y.scale);
                assertEquals(new BigDecimal(rest, scale), x.toBigDecimal(), () -> a + " % " + b);
            }
        });
    }

    @Test
    void dividesToTheNearestDouble() {
        forPairs((a, b) -> {
            if (b.signum() != 0) {
                Decimal128 y = of(b);
                assertEquals(
                        nearest(a.divide(b, new MathContext(150))),
                        of(a).dividedBy(y.high, y.low, y.scale),
                        () -> a + " / " + b);
            }
        });
    }

    @Test
    void comparesByValue() {
        forPairs((a, b) -> {
            BigDecimal padded = a.setScale(a.scale() + random.nextInt(39 - a.precision()));
            for (BigDecimal other : List.of(b, padded, padded.add(padded.ulp(), DIGITS_38))) {
                Decimal128 y = of(other);
                assertEquals(a.compareTo(other), of(a).compareTo(y.high, y.low, y.scale), () -> a + " vs " + other);
            }
        });
    }

    @Test
    void normalizes() {
        forPairs((a, b) -> {
            Decimal128 x = of(a);
            x.normalize();
            assertEquals(a.stripTrailingZeros(), x.toBigDecimal());
        });
    }

    @Test
    void roundsInEachMode() {
        forPairs((a, b) -> {
            int digits = a.scale() + 2 - random.nextInt(random.nextBoolean() ? 6 : 45);
            for (String name : List.of("DOWN", "FLOOR", "CEILING", "HALF_UP", "HALF_EVEN")) {
                RoundingMode mode = RoundingMode.valueOf(name);
                Decimal128 x = of(a);
                x.round(digits, mode);
                assertEquals(a.setScale(Math.min(digits, a.scale()), mode), x.toBigDecimal(), () -> a + " " + mode);
            }
        });
    }

    @Test
    void fitsAPrecisionAndScale() {
        forPairs((a, b) -> {
            int precision = 1 + random.nextInt(38);
            int scale = random.nextInt(precision + 1);
            BigDecimal expected = a.setScale(scale, RoundingMode.HALF_UP);
            Decimal128 x = of(a);
            boolean fits = x.fit(precision, scale);
            assertEquals(expected.precision() <= precision, fits, () -> a + " in " + precision + ", " + scale);
            if (fits) {
                assertEquals(expected, x.toBigDecimal());
            }
        });
    }

    @Test
    void convertsToTheNearestDouble() {
        forPairs((a, b) -> assertEquals(nearest(a), of(a).toDouble(), a::toString));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9007199254740993",
                "9007199254740995",
                "9007199254740993.000000000000000000001",
                "1e23",
                "2.4703282292062327e-324",
                "2.4703282292062328e-324",
                "2.2250738585072011e-308",
                "1.7976931348623158e308",
                "1.7976931348623159e308"
            })
    void convertsToADoubleAtTiesAndLimits(String text) {
        assertEquals(Double.parseDouble(text), of(new BigDecimal(text)).toDouble());
    }

    @Test
    void appendsPlainDigits() {
        forPairs((a, b) -> {
            StringBuilder text = new StringBuilder("x=");
            of(a).appendTo(text);
            assertEquals("x=" + a.toPlainString(), text.toString());
        });
    }

    @Test
    void parsesAndRoundsText() {
        forPairs((a, b) -> {
            BigDecimal longer = a.multiply(b);
            for (String text : List.of(a.toString(), a.toPlainString(), longer.toString(), longer.toPlainString())) {
                byte[] utf8 = ("7" + text + "7").getBytes(UTF_8);
                Decimal128 x = new Decimal128();
                assertEquals(true, DecimalParser.parse(utf8, 1, utf8.length - 1, x), text);
                assertEquals(new BigDecimal(text, DIGITS_38), x.toBigDecimal(), text);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", ".", "+.", "e5", "1e", "1e+", "1.2.3", "1 2", "--1", "1e5.0", "0x10", "1,5", "١"})
    void refusesWhatIsNotANumber(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        assertThat(DecimalParser.parse(utf8, 0, utf8.length, new Decimal128())).isFalse();
    }

    private void agree(BiConsumer<Decimal128, Decimal128> actual, BinaryOperator<BigDecimal> exact) {
        forPairs((a, b) -> {
            Decimal128 x = of(a);
            actual.accept(x, of(b));
            assertEquals(exact.apply(a, b).round(DIGITS_38), x.toBigDecimal(), () -> a + " and " + b);
        });
    }

    private void forPairs(BiConsumer<BigDecimal, BigDecimal> check) {
        for (int i = 0; i < ROUNDS; i++) {
            int scale = scale();
            check.accept(
                    new BigDecimal(mantissa(), scale),
                    new BigDecimal(mantissa(), random.nextInt(4) == 0 ? scale : scale()));
        }
    }

    private int scale() {
        int reach = new int[] {2, 2, 10, 10, 25, 50, 50, 360, 1000}[random.nextInt(9)];
        return random.nextInt(2 * reach + 1) - reach;
    }

    /** Leans towards ties, carries and the limits of a long. */
    private BigInteger mantissa() {
        BigInteger nudge = BigInteger.valueOf(random.nextInt(3) - 1);
        BigInteger power = BigInteger.TEN.pow(random.nextInt(38));
        BigInteger abs = switch (random.nextInt(8)) {
            case 0 -> BigInteger.valueOf(random.nextInt(12));
            case 1 ->
                power.multiply(BigInteger.valueOf(random.nextBoolean() ? 5 : 1)).add(nudge);
            case 2 -> BigInteger.TEN.pow(38).subtract(BigInteger.valueOf(1 + random.nextInt(6)));
            case 3 ->
                BigInteger.ONE
                        .shiftLeft(new int[] {32, 53, 63, 64, 126}[random.nextInt(5)])
                        .add(nudge);
            case 4 -> new BigInteger(127, random).mod(BigInteger.TEN.pow(38));
            default -> new BigInteger(random.nextInt(127), random);
        };
        return random.nextBoolean() ? abs : abs.negate();
    }

    private static Decimal128 of(BigDecimal value) {
        return new Decimal128().set(value);
    }

    private static double nearest(BigDecimal value) {
        return Double.parseDouble(value.toString()) + 0.0;
    }
}
