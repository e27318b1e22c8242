package dev.weir.internal.value;

import java.util.Arrays;

/** A mutable unsigned integer of up to 2048 bits: what {@code BigInteger} would do, if it could be reused. */
final class Magnitude {
    private static final long LIMB = 0xFFFF_FFFFL;
    private static final int DIGITS_PER_STEP = 9;

    /** 32 bits each, the least significant first. Those from {@link #size} on are stale. */
    private final int[] limbs = new int[64];

    private int size;

    /** Takes the absolute value of a 128-bit two's complement number. */
    Magnitude setAbs(long high, long low) {
        if (high < 0) {
            high = Decimal128.negatedHigh(high, low);
            low = -low;
        }
        limbs[0] = (int) low;
        limbs[1] = (int) (low >>> 32);
        limbs[2] = (int) high;
        limbs[3] = (int) (high >>> 32);
        trim(4);
        return this;
    }

    long low() {
        return limb(1) << 32 | limb(0);
    }

    long high() {
        return limb(3) << 32 | limb(2);
    }

    boolean isZero() {
        return size == 0;
    }

    int bitLength() {
        return size == 0 ? 0 : 32 * size - Integer.numberOfLeadingZeros(limbs[size - 1]);
    }

    /** The number of decimal digits, or one less. */
    int digitsAtLeast() {
        return size == 0 ? 0 : (int) ((bitLength() - 1) * 0.30102999566) + 1;
    }

    int compareTo(Magnitude other) {
        int order = Integer.compare(size, other.size);
        for (int i = size - 1; order == 0 && i >= 0; i--) {
            order = Long.compare(limb(i), other.limb(i));
        }
        return order;
    }

    void add(Magnitude other) {
        int length = Math.max(size, other.size) + 1;
        long carry = 0;
        for (int i = 0; i < length; i++) {
            carry += limb(i) + other.limb(i);
            limbs[i] = (int) carry;
            carry >>>= 32;
        }
        trim(length);
    }

    void subtract(Magnitude smaller) {
        long borrow = 0;
        for (int i = 0; i < size; i++) {
            borrow += limb(i) - smaller.limb(i);
            limbs[i] = (int) borrow;
            borrow >>= 32;
        }
        trim(size);
    }

    void setProduct(Magnitude a, Magnitude b) {
        Arrays.fill(limbs, 0, a.size + b.size, 0);
        for (int i = 0; i < a.size; i++) {
            long carry = 0;
            for (int j = 0; j < b.size; j++) {
                carry += a.limb(i) * b.limb(j) + (limbs[i + j] & LIMB);
                limbs[i + j] = (int) carry;
                carry >>>= 32;
            }
            limbs[i + b.size] = (int) carry;
        }
        trim(a.size + b.size);
    }

    /** Both arguments are below 2^32. */
    void multiplyAdd(long factor, long addend) {
        long carry = addend;
        for (int i = 0; i < size; i++) {
            carry += limb(i) * factor;
            limbs[i] = (int) carry;
            carry >>>= 32;
        }
        limbs[size] = (int) carry;
        trim(size + 1);
    }

    /** Divides by a number below 2^31, and returns the remainder. */
    long divide(long divisor) {
        long remainder = 0;
        for (int i = size - 1; i >= 0; i--) {
            long dividend = remainder << 32 | limb(i);
            limbs[i] = (int) (dividend / divisor);
            remainder = dividend % divisor;
        }
        trim(size);
        return remainder;
    }

    /** Long division that leaves the remainder here, and returns the low 64 bits of the quotient. */
    long reduce(Magnitude divisor) {
        int shift = bitLength() - divisor.bitLength();
        if (shift < 0) {
            return 0;
        }
        divisor.appendBits(shift);
        long quotient = subtractIfAble(divisor);
        for (; shift > 0; shift--) {
            divisor.dropBits(1);
            quotient = quotient << 1 | subtractIfAble(divisor);
        }
        return quotient;
    }

    /** Multiplies by 10^count, if the count is positive. */
    void appendDigits(int count) {
        for (; count > 0 && size > 0; count -= DIGITS_PER_STEP) {
            multiplyAdd(Decimal128.powerOfTen(Math.min(count, DIGITS_PER_STEP)), 0);
        }
    }

    /** Divides by 10^count, if the count is positive, and says whether anything was lost. */
    boolean dropDigits(int count) {
        boolean inexact = false;
        for (; count > 0 && size > 0; count -= DIGITS_PER_STEP) {
            inexact |= divide(Decimal128.powerOfTen(Math.min(count, DIGITS_PER_STEP))) != 0;
        }
        return inexact;
    }

    /** Multiplies by 2^count, if the count is positive. */
    void appendBits(int count) {
        for (; count > 0; count -= 31) {
            multiplyAdd(1L << Math.min(count, 31), 0);
        }
    }

    /** Divides by 2^count, if the count is positive, and says whether anything was lost. */
    boolean dropBits(int count) {
        boolean inexact = false;
        for (; count > 0; count -= 32) {
            int shift = Math.min(count, 32);
            inexact |= (limb(0) & ((1L << shift) - 1)) != 0;
            for (int i = 0; i < size; i++) {
                limbs[i] = (int) ((limb(i + 1) << 32 | limb(i)) >>> shift);
            }
            trim(size);
        }
        return inexact;
    }

    private int subtractIfAble(Magnitude other) {
        if (compareTo(other) < 0) {
            return 0;
        }
        subtract(other);
        return 1;
    }

    private long limb(int index) {
        return index < size ? limbs[index] & LIMB : 0;
    }

    private void trim(int length) {
        size = length;
        while (size > 0 && limbs[size - 1] == 0) {
            size--;
        }
    }
}
