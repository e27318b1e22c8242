package dev.weir.formats.internal.influx;

import dev.weir.formats.internal.text.Text;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a line of line protocol to end with its time in nanoseconds. A replay of the journal can then parse the line
 * without knowing the request's precision or when it arrived.
 */
public final class LineTime {
    private static final int MOST_DIGITS = 20;

    /** The line that {@link #rewrite} has made. */
    public byte[] bytes = new byte[256];

    public int length;

    private long unitNanos = 1;
    private byte[] clock = {};

    /** The zeros to append to a time to get nanoseconds; null unless the unit is a power of ten. */
    private byte @Nullable [] zeros;

    /** Starts a message whose times are in this unit. A line that has no time gets {@code nowNanos}. */
    public void begin(long unit, long nowNanos) {
        unitNanos = unit;
        clock = (" " + nowNanos).getBytes(StandardCharsets.US_ASCII);
        String digits = Long.toString(unit);
        zeros = digits.matches("10*") ? digits.substring(1).getBytes(StandardCharsets.US_ASCII) : null;
    }

    /** Returns false if the line can stay as it is. */
    public boolean rewrite(byte[] line, int from, int to) {
        int end = Text.trimEnd(line, from, to);
        int digits = end;
        while (digits > from && Text.isDigit(line[digits - 1])) {
            digits--;
        }
        int start = digits > from && line[digits - 1] == '-' ? digits - 1 : digits;
        // No field ends with a space and a number, so such a number is the time.
        if (digits == end || start == from || line[start - 1] != ' ') {
            return join(line, from, end, clock);
        }
        if (unitNanos == 1 || end - start > MOST_DIGITS) {
            return false;
        }
        if (zeros != null) {
            return join(line, from, end, zeros);
        }
        BigInteger time = new BigInteger(new String(line, start, end - start, StandardCharsets.US_ASCII));
        return join(
                line,
                from,
                start,
                time.multiply(BigInteger.valueOf(unitNanos)).toString().getBytes(StandardCharsets.US_ASCII));
    }

    private boolean join(byte[] line, int from, int to, byte[] suffix) {
        length = to - from + suffix.length;
        if (bytes.length < length) {
            bytes = new byte[2 * length];
        }
        System.arraycopy(line, from, bytes, 0, to - from);
        System.arraycopy(suffix, 0, bytes, to - from, suffix.length);
        return true;
    }
}
