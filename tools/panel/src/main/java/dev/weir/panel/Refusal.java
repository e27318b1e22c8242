package dev.weir.panel;

/** A request that is answered with an error status, and a line that says why. */
final class Refusal extends RuntimeException {
    static final int BAD_REQUEST = 400;
    static final int FORBIDDEN = 403;
    static final int NOT_FOUND = 404;
    static final int WRONG_METHOD = 405;

    final int status;

    Refusal(int status, String message) {
        super(message);
        this.status = status;
    }
}
