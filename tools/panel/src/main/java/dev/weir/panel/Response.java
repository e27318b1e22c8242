package dev.weir.panel;

import java.nio.charset.StandardCharsets;

/** A whole answer. It is made before any of it is sent, so a slow reader holds nothing but its own thread. */
@SuppressWarnings("ArrayRecordComponent")
record Response(int status, String contentType, byte[] body) {
    static final int OK = 200;

    static Response text(int status, String line) {
        return new Response(status, "text/plain; charset=utf-8", (line + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
