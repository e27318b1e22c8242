package dev.weir.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** How much clients may ask of a listener, and how much they hold now. For any thread. */
final class Limits {
    /** Each byte of a body extends the request's deadline by this much, so 16 KB a second is always fast enough. */
    static final long NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) / (16 << 10);

    /** An idle connection is closed after this time, which is longer than agents keep one that they do not use. */
    static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(6);

    final int bodyBytes;
    final Duration requestTimeout;
    final Semaphore connections;

    /** A permit is a byte of a request that is being read or waits for its turn. */
    final Semaphore memory;

    Limits(int bodyBytes, int connections, Duration requestTimeout) {
        this.bodyBytes = bodyBytes;
        this.requestTimeout = requestTimeout;
        this.connections = new Semaphore(connections);
        memory = new Semaphore((int) Math.max(
                2L * bodyBytes + (1 << 20),
                Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16)));
    }

    Refusal tooLarge() {
        return new Refusal(
                HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                "a body can have at most " + bodyBytes
                        + " bytes, also once unpacked; send less at a time, or raise --max-body");
    }
}
