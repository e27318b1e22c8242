package dev.weir.cli.internal.generate;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;

/** Writes CSV cells that need no quotes. Each cell is followed by a comma, and the last one becomes the line's end. */
final class CsvBuffer {
    private static final int FLUSH_AT = 1 << 16;
    private static final int LONGEST_LINE = 256;

    private final OutputStream out;
    private final byte[] bytes = new byte[FLUSH_AT + LONGEST_LINE];
    private int length;
    private long minute = Long.MIN_VALUE;
    private String minuteText = "";

    CsvBuffer(OutputStream out) {
        this.out = out;
    }

    CsvBuffer text(String ascii) {
        return append(ascii).append(',');
    }

    /** A name such as host-17. */
    CsvBuffer name(String prefix, long number) {
        return append(prefix).integer(number);
    }

    CsvBuffer integer(long natural) {
        return digits(natural, 1).append(',');
    }

    CsvBuffer hundredths(long natural) {
        return digits(natural / 100, 1).append('.').digits(natural % 100, 2).append(',');
    }

    CsvBuffer time(long epochMicros) {
        long thisMinute = Math.floorDiv(epochMicros, 60_000_000L);
        if (thisMinute != minute) {
            minute = thisMinute;
            String whole = Instant.ofEpochSecond(thisMinute * 60).toString();
            minuteText = whole.substring(0, whole.length() - "00Z".length());
        }
        long micros = epochMicros - thisMinute * 60_000_000L;
        return append(minuteText)
                .digits(micros / 1_000_000, 2)
                .append('.')
                .digits(micros % 1_000_000, 6)
                .text("Z");
    }

    void endLine() throws IOException {
        bytes[length - 1] = '\n';
        if (length >= FLUSH_AT) {
            flush();
        }
    }

    void flush() throws IOException {
        out.write(bytes, 0, length);
        length = 0;
    }

    private CsvBuffer digits(long natural, int atLeast) {
        int count = 1;
        for (long rest = natural; rest >= 10; rest /= 10) {
            count++;
        }
        int start = length;
        length += Math.max(count, atLeast);
        long rest = natural;
        for (int at = length - 1; at >= start; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return this;
    }

    private CsvBuffer append(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            bytes[length + i] = (byte) ascii.charAt(i);
        }
        length += ascii.length();
        return this;
    }

    private CsvBuffer append(char ascii) {
        bytes[length++] = (byte) ascii;
        return this;
    }
}
