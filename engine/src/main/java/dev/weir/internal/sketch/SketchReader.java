package dev.weir.internal.sketch;

import dev.weir.internal.value.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link SketchWriter} wrote, without allocating. In any other text it notes the first fault, and from then on
 * reads zeros, which end a sketch.
 */
public final class SketchReader {
    private static final byte[] DIGITS = digits();
    private static final SketchKind[] KINDS = SketchKind.values();

    final SketchKind kind;

    private byte[] text = new byte[0];
    private int at;
    private int end;
    private int pending;
    private int pendingBits;
    private long version;
    private @Nullable SketchKind otherKind;
    private @Nullable String fault;

    public SketchReader(SketchKind kind) {
        this.kind = kind;
    }

    public SketchReader(SketchKind kind, CharSequence text) {
        this(kind);
        byte[] utf8 = text.toString().strip().getBytes(StandardCharsets.UTF_8);
        begin(utf8, 0, utf8.length);
    }

    /** Goes on to the text in a lane. */
    public SketchReader begin(Vector texts, int lane) {
        begin(texts.bytes, texts.textOffset(lane), texts.textOffset(lane) + texts.textLength(lane));
        return this;
    }

    private void begin(byte[] utf8, int from, int to) {
        text = utf8;
        at = from;
        end = to;
        pendingBits = 0;
        version = SketchKind.VERSION;
        otherKind = null;
        fault = null;
        require(narrowToDigits(), "it is not Base64");
        require(at < end, "it is empty");
        int letter = readByte();
        for (SketchKind other : KINDS) {
            otherKind = other != kind && letter == other.letter ? other : otherKind;
        }
        require(letter == kind.letter, "it does not start as one");
        long written = readNumber();
        version = isSound() ? written : version;
        require(version == SketchKind.VERSION, "it has another version");
    }

    /** Leaves out white space and padding, and says whether Base64 is left. */
    private boolean narrowToDigits() {
        while (at < end && Character.isWhitespace(text[at])) {
            at++;
        }
        while (at < end && Character.isWhitespace(text[end - 1])) {
            end--;
        }
        int padded = end;
        while (at < end && padded - end < 2 && text[end - 1] == '=') {
            end--;
        }
        int all = 0;
        for (int each = at; each < end; each++) {
            all |= DIGITS[text[each] & 0xFF];
        }
        return all >= 0 && (end - at) % 4 != 1 && (end == padded || (padded - at) % 4 == 0);
    }

    /** Never negative. */
    public long readNumber() {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            require(shift < Long.SIZE - 1, "a number is too large");
            int next = readByte();
            number |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return isSound() ? number : 0;
            }
        }
    }

    private int readByte() {
        while (pendingBits < Byte.SIZE && at < end) {
            pending = (pending << 6) | DIGITS[text[at++] & 0xFF];
            pendingBits += 6;
        }
        if (!require(pendingBits >= Byte.SIZE, "it ends too soon")) {
            return 0;
        }
        pendingBits -= Byte.SIZE;
        return (pending >>> pendingBits) & 0xFF;
    }

    public void end() {
        require(at == end, "it goes on past its end");
    }

    /** Notes a fault unless the condition holds, and returns whether the text is still sound. */
    public boolean require(boolean condition, String otherwise) {
        if (!condition && fault == null) {
            fault = otherwise;
        }
        return isSound();
    }

    public boolean isSound() {
        return fault == null;
    }

    /** Throws an {@link IllegalArgumentException} that names the fault, if there was one. */
    public void throwAnyFault() {
        if (isSound()) {
            return;
        }
        String why = version != SketchKind.VERSION
                ? "it has version " + version + ", and this Weir reads version " + SketchKind.VERSION
                : otherKind != null ? "it is a " + otherKind.label : fault;
        throw new IllegalArgumentException("the text is not a " + kind.label + ": " + why);
    }

    private static byte[] digits() {
        byte[] digits = new byte[256];
        Arrays.fill(digits, (byte) -1);
        for (int digit = 0; digit < SketchWriter.ALPHABET.length; digit++) {
            digits[SketchWriter.ALPHABET[digit]] = (byte) digit;
        }
        return digits;
    }
}
