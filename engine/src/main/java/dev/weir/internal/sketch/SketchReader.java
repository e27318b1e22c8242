package dev.weir.internal.sketch;

import java.util.Base64;

/** Reads what a {@link SketchWriter} wrote. Any other text gives an {@link IllegalArgumentException}. */
public final class SketchReader {
    private final SketchKind kind;
    private final byte[] bytes;
    private int at;

    public SketchReader(SketchKind kind, CharSequence text) {
        this.kind = kind;
        try {
            bytes = Base64.getDecoder().decode(text.toString().strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(message("it is not Base64"), e);
        }
        require(bytes.length > 0, "it is empty");
        byte letter = bytes[at++];
        for (SketchKind other : SketchKind.values()) {
            require(other == kind || letter != other.letter, "it is a " + other.label);
        }
        require(letter == kind.letter, "it does not start as one");
        long version = readNumber();
        require(
                version == SketchKind.VERSION,
                "it has version " + version + ", and this Weir reads version " + SketchKind.VERSION);
    }

    /** Never negative. */
    public long readNumber() {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            require(shift < Long.SIZE - 1, "a number is too large");
            require(at < bytes.length, "it ends too soon");
            byte next = bytes[at++];
            number |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }

    public void end() {
        require(at == bytes.length, "it goes on past its end");
    }

    public void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(message(otherwise));
        }
    }

    private String message(String fault) {
        return "the text is not a " + kind.label + ": " + fault;
    }
}
