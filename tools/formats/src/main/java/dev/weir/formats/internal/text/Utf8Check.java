package dev.weir.formats.internal.text;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Asks the JDK's decoder whether bytes are UTF-8. It allocates only for an array that it has not seen. */
public final class Utf8Check {
    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer unread = CharBuffer.allocate(256);
    private ByteBuffer input = ByteBuffer.allocate(0);

    @SuppressWarnings({"ReferenceEquality", "ByteBufferBackingArray"})
    public boolean passes(byte[] bytes, int from, int to) {
        if (input.array() != bytes) {
            input = ByteBuffer.wrap(bytes);
        }
        input.limit(to).position(from);
        decoder.reset();
        CoderResult result = CoderResult.OVERFLOW;
        while (result.isOverflow()) {
            result = decoder.decode(input, unread.clear(), true);
        }
        return !result.isError();
    }
}
