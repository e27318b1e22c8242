package dev.weir.internal.value;

import java.math.BigDecimal;
import java.math.BigInteger;

/** A mutable decimal: a 128-bit two's complement mantissa of at most 38 digits, over 10^scale. */
public final class Decimal128 {
    public long high;
    public long low;
    public int scale;

    public Decimal128 set(long high, long low, int scale) {
        this.high = high;
        this.low = low;
        this.scale = scale;
        return this;
    }

    public double toDouble() {
        return toBigDecimal().doubleValue();
    }

    public void appendTo(StringBuilder text) {
        text.append(toBigDecimal().toPlainString());
    }

    public BigDecimal toBigDecimal() {
        BigInteger lowBits = BigInteger.valueOf(low >>> 1).shiftLeft(1).or(BigInteger.valueOf(low & 1));
        return new BigDecimal(BigInteger.valueOf(high).shiftLeft(64).or(lowBits), scale);
    }
}
