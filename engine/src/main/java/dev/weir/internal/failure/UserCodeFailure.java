package dev.weir.internal.failure;

/** A user's function or aggregator threw. On its way up, each layer adds what it knows of the place. */
public final class UserCodeFailure extends RuntimeException {
    public static final int NO_LANE = -1;

    /** The lane of the event or row, until {@link #on} has put that into words. */
    public final int lane;

    private final String culprit;
    private final String values;
    private final Throwable thrown;

    /** {@code values} are those that the code was given, and may be empty. */
    public UserCodeFailure(String culprit, int lane, String values, Throwable cause) {
        this(culprit, lane, "", values.isEmpty() ? "" : ", given " + values, cause);
    }

    private UserCodeFailure(String culprit, int lane, String place, String values, Throwable cause) {
        super(culprit + " threw" + place + values + ": " + cause, cause);
        this.culprit = culprit;
        this.lane = lane;
        this.values = values;
        thrown = cause;
    }

    /** The same failure, naming its event or row. */
    public UserCodeFailure on(String subject) {
        return new UserCodeFailure(culprit, NO_LANE, " on " + subject, values, thrown);
    }
}
