package dev.weir.formats.internal.bytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Turns UTF-16, known by its byte order mark or by a zero in its first character, into UTF-8. Passes on all else. */
public final class Utf8Bytes implements ByteSource {
    private static final int CHUNK_BYTES = 16 << 10;

    private final ByteSource source;
    private final ByteBuffer input;
    private ByteBuffer output = ByteBuffer.allocate(0);
    private @Nullable CharsetDecoder utf16;
    private boolean decided;
    private boolean ended;

    public Utf8Bytes(ByteSource source, int mostBufferBytes) {
        input = ByteBuffer.allocate(Math.min(CHUNK_BYTES, mostBufferBytes));
        this.source = source;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (!output.hasRemaining()) {
            if (ended) {
                return END;
            }
            if (decided && utf16 == null) {
                return source.read(into, offset, length);
            }
            int count = source.read(input.array(), input.position(), input.remaining());
            if (count == 0) {
                return 0;
            }
            ended = count == END;
            input.position(input.position() + Math.max(count, 0));
            if (decided || ended || input.position() >= 2) {
                convert();
            }
        }
        int count = Math.min(length, output.remaining());
        output.get(into, offset, count);
        return count;
    }

    @Override
    public boolean isPipe() {
        return source.isPipe();
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void convert() throws IOException {
        input.flip();
        if (!decided && input.remaining() >= 2) {
            int first = input.get(0);
            int second = input.get(1);
            if ((first == -1 && second == -2) || (first > 0 && second == 0)) {
                utf16 = StandardCharsets.UTF_16LE.newDecoder();
            } else if ((first == -2 && second == -1) || (first == 0 && second > 0)) {
                utf16 = StandardCharsets.UTF_16BE.newDecoder();
            }
        }
        decided = true;
        if (utf16 == null) {
            output = input;
            return;
        }
        CharBuffer text = CharBuffer.allocate(input.remaining());
        CoderResult result = utf16.decode(input, text, ended);
        if (result.isError()) {
            throw new IOException("it begins as UTF-16, but is damaged or cut off");
        }
        input.compact();
        output = StandardCharsets.UTF_8.encode(text.flip());
    }
}
