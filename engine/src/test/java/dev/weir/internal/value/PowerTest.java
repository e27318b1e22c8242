package dev.weir.internal.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PowerTest {
    private final Power power = new Power();
    private final Random random = new Random(1);

    @Test
    void wholePowersAreTheNearestDouble() {
        for (int i = 0; i < 3000; i++) {
            double base = (random.nextDouble() - 0.5) * 200;
            int exponent = random.nextInt(121) - 60;
            double nearest =
                    new BigDecimal(base).pow(exponent, new MathContext(60)).doubleValue();
            assertThat(power.of(base, exponent)).as("%s ^ %s", base, exponent).isEqualTo(nearest);
        }
    }

    @Test
    void aResultThatADoubleHoldsIsExact() {
        for (int root = 1; root < 1000; root++) {
            assertThat(power.of(root * root, 1.5)).isEqualTo((double) root * root * root);
        }
        for (int exponent = -1074; exponent < 1024; exponent++) {
            assertThat(power.of(2, exponent)).isEqualTo(Math.scalb(1.0, exponent));
        }
        assertThat(power.of(10, 22)).isEqualTo(1e22);
    }

    @Test
    void anyPowerIsWithinAnUlpOfStrictMaths() {
        for (int i = 0; i < 200_000; i++) {
            double base = i % 2 == 0 ? Double.longBitsToDouble(random.nextLong() >>> 1) : 0.5 + random.nextDouble();
            double exponent = (random.nextDouble() - 0.5) * 1600 / StrictMath.log(base);
            check(base, exponent, StrictMath.pow(base, exponent));
        }
    }

    @Test
    void theEdgesAreThoseOfC() {
        double[] edges = {0, Double.MIN_VALUE, 0.5, 1, 3, 1e300, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN
        };
        for (int i = 0; i < 4 * edges.length * edges.length; i++) {
            double base = edges[i / 4 % edges.length] * (i % 2 == 0 ? 1 : -1);
            double exponent = edges[i / 4 / edges.length] * (i % 4 < 2 ? 1 : -1);
            boolean one = base == 1 || (base == -1 && Double.isInfinite(exponent));
            check(base, exponent, one ? 1 : StrictMath.pow(base, exponent));
        }
    }

    private void check(double base, double exponent, double expected) {
        double found = power.of(base, exponent);
        // Of one sign, neighbouring doubles have neighbouring bits.
        long apart = Double.doubleToLongBits(found) - Double.doubleToLongBits(expected);
        if (apart < -1 || apart > 1) {
            throw new AssertionError(base + " ^ " + exponent + " is " + expected + ", not " + found);
        }
    }
}
