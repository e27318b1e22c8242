package dev.weir.http;

import com.github.luben.zstd.ZstdInputStream;
import io.netty.handler.codec.http.HttpUtil;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * One request, on its way to an answer.
 *
 * @param feed null if it brings no records
 * @param checks throws a {@link Refusal} if the body is not worth reading
 */
record Exchange(
        Request request, Protocol protocol, @Nullable Feed feed, Runnable checks) {
    /** Zstandard's own limit would let a tiny body claim 128 MB. */
    private static final int ZSTD_WINDOW_BITS = 25;

    void check() {
        checks.run();
    }

    boolean keepsAlive() {
        return HttpUtil.isKeepAlive(request.head());
    }

    /** Decompresses, parses and journals the body. It blocks until the journal has it, so it runs on a worker. */
    Answer answer(byte[] packed, Limits limits) {
        return feed == null ? Answer.NO_CONTENT : feed.take(request, protocol, unpack(packed, limits));
    }

    Answer refused(Refusal refusal) {
        return protocol.refused(request, refusal);
    }

    Answer failed(@Nullable Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return refused(refusal);
        }
        if (feed != null && !(failure instanceof RejectedExecutionException)) {
            feed.warn("a request could not be journaled, and its sender is told to retry: " + failure);
        }
        return refused(Refusal.retryLater("the engine cannot take it now"));
    }

    private byte[] unpack(byte[] packed, Limits limits) {
        String given = request.header("Content-Encoding").toLowerCase(Locale.ROOT);
        String encoding = given.isEmpty() ? protocol.usualEncoding() : given;
        InputStream bytes = new ByteArrayInputStream(packed);
        try {
            return switch (encoding) {
                case "identity" -> packed;
                case "gzip" -> readAll(new GZIPInputStream(bytes), limits);
                case "deflate" -> readAll(new InflaterInputStream(bytes), limits);
                case "zstd" -> readAll(new ZstdInputStream(bytes).setLongMax(ZSTD_WINDOW_BITS), limits);
                case "snappy" -> unsnap(packed, limits);
                default -> throw Refusal.unsupported("the Content-Encoding is gzip, deflate, zstd, snappy or identity");
            };
        } catch (IOException e) {
            throw Refusal.badRequest("the body is not whole " + encoding + ": "
                    + Objects.requireNonNullElse(e.getMessage(), "it ends too soon"));
        }
    }

    private static byte[] readAll(InputStream unpacking, Limits limits) throws IOException {
        try (unpacking) {
            byte[] body = unpacking.readNBytes(limits.bodyBytes + 1);
            if (body.length > limits.bodyBytes) {
                throw limits.tooLarge();
            }
            return body;
        }
    }

    private static byte[] unsnap(byte[] packed, Limits limits) throws IOException {
        if (Integer.toUnsignedLong(Snappy.uncompressedLength(packed)) > limits.bodyBytes) {
            throw limits.tooLarge();
        }
        return Snappy.uncompress(packed);
    }
}
