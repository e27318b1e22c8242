package dev.weir.http;

import io.netty.handler.codec.http.HttpResponseStatus;

/** A request of which nothing was taken. Its message is for the client. */
final class Refusal extends RuntimeException {
    final transient HttpResponseStatus status;

    Refusal(HttpResponseStatus status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal badRequest(String message) {
        return new Refusal(HttpResponseStatus.BAD_REQUEST, message);
    }

    /** Every protocol's clients send again after a 503, while Prometheus by default drops what gets a 429. */
    static Refusal retryLater(String why) {
        return new Refusal(HttpResponseStatus.SERVICE_UNAVAILABLE, why + "; retry later");
    }

    static Refusal unsupported(String message) {
        return new Refusal(HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE, message);
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
