package dev.weir.cli.internal;

import java.util.Optional;

/**
 * Explains failures that come from a limit of the system. Java and the libraries tell these only by their wording, so
 * in another language the user gets the system's own words, without the explanation.
 */
final class SystemLimits {
    private SystemLimits() {}

    /** Replaces the message of a library whose native code could not be unpacked or loaded. */
    static Optional<String> nativeCode(String message) {
        if (!message.contains("Cannot unpack libzstd") && !message.contains("No native library found")) {
            return Optional.empty();
        }
        return Optional.of("cannot load the native code of " + (message.contains("libzstd") ? "Zstandard" : "SQLite")
                + ", which is first written to " + System.getProperty("java.io.tmpdir")
                + ".\nRaise the limit on a file's size (ulimit -f), or name a writable directory with room,"
                + " as in JAVA_OPTS=-Djava.io.tmpdir=DIR.");
    }

    static String withRemedy(String message) {
        if (message.contains("ulimit")) {
            return message;
        }
        if (message.contains("File too large")) {
            return message + "\nRaise the limit on a file's size (ulimit -f), and run again.";
        }
        if (message.contains("[SQLITE_IOERR_WRITE]")) {
            return message.substring(0, message.indexOf("[SQLITE_IOERR_WRITE]")) + "the database cannot be written."
                    + "\nCheck its disk, or raise the limit on a file's size (ulimit -f), and run again.";
        }
        return message;
    }
}
