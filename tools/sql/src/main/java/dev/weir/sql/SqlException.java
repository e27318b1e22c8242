package dev.weir.sql;

/** The query cannot run. The message is a few plain lines that name the cause and the way out. */
public final class SqlException extends IllegalArgumentException {
    SqlException(String message) {
        super(message);
    }

    SqlException(String message, Throwable cause) {
        super(message, cause);
    }
}
