package dev.weir.sql;

/** The query cannot run. The message is a few plain lines that name the cause and the way out. */
public final class SqlException extends IllegalArgumentException {
    /** Whether the message gives a line and a column. */
    final boolean located;

    SqlException(String message) {
        super(message);
        located = false;
    }

    SqlException(String message, Throwable cause) {
        this(message, cause, false);
    }

    SqlException(String message, Throwable cause, boolean located) {
        super(message, cause);
        this.located = located;
    }
}
