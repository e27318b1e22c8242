package dev.weir.internal.sketch;

import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Writes a sketch's text: the Base64 of unsigned varints, which are its kind's letter, the version, its content and 0.
 * It encodes as it goes, since the JDK's encoder cannot take part of a reused array.
 */
public final class SketchWriter {
    static final byte[] ALPHABET =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".getBytes(StandardCharsets.US_ASCII);

    private byte[] text = new byte[64];
    private int length;
    private int pending;
    private int pendingBits;

    /** Forgets the text written before. */
    public void begin(SketchKind kind) {
        length = 0;
        pendingBits = 0;
        writeNumber(kind.letter);
        writeNumber(SketchKind.VERSION);
    }

    /** The number is not negative. */
    public void writeNumber(long number) {
        long rest = number;
        while (rest >= 0x80) {
            writeByte((int) (rest & 0x7F) | 0x80);
            rest >>>= 7;
        }
        writeByte((int) rest);
    }

    public void end() {
        writeNumber(0);
        if (pendingBits > 0) {
            append(ALPHABET[(pending << (6 - pendingBits)) & 63]);
        }
        while (length % 4 != 0) {
            append((byte) '=');
        }
    }

    public void storeIn(Vector texts, int lane) {
        texts.setText(lane, text, 0, length);
    }

    @Override
    public String toString() {
        return new String(text, 0, length, StandardCharsets.US_ASCII);
    }

    private void writeByte(int value) {
        pending = (pending << 8) | value;
        pendingBits += 8;
        while (pendingBits >= 6) {
            pendingBits -= 6;
            append(ALPHABET[(pending >>> pendingBits) & 63]);
        }
    }

    private void append(byte character) {
        if (length == text.length) {
            text = Arrays.copyOf(text, 2 * length);
        }
        text[length++] = character;
    }
}
