package dev.weir.sql;

import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.DecimalParser;
import org.jspecify.annotations.Nullable;

/** Recognises a number in text. It allocates only at a thread's first call. */
final class NumericText {
    private static final int MAX_CHARS = 200;
    private static final int MAX_SCALE = 300;
    private static final ThreadLocal<NumericText> OWN = ThreadLocal.withInitial(NumericText::new);

    private final byte[] ascii = new byte[MAX_CHARS];
    private final Decimal128 number = new Decimal128();

    private NumericText() {}

    static boolean test(@Nullable CharSequence text) {
        return text != null && text.length() <= MAX_CHARS && OWN.get().isNumber(text);
    }

    private boolean isNumber(CharSequence text) {
        int from = 0;
        int to = 0;
        for (int at = 0; at < text.length(); at++) {
            ascii[at] = (byte) Math.min(text.charAt(at), Byte.MAX_VALUE);
            from += from == at && ascii[at] == ' ' ? 1 : 0;
            to = ascii[at] == ' ' ? to : at + 1;
        }
        return from < to && DecimalParser.parse(ascii, from, to, number) && Math.abs(number.scale) <= MAX_SCALE;
    }
}
