package dev.weir.formats.read;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** An input is missing, damaged, ambiguous or past a limit. The message names the place, the cause and the way out. */
public final class InputException extends RuntimeException {
    InputException(String message) {
        super(message);
    }

    InputException(String message, Throwable cause) {
        super(message, cause);
    }

    static InputException reading(String name, IOException cause) {
        String why = cause.getMessage();
        if (cause instanceof NoSuchFileException) {
            why = "there is no such file or directory";
        } else if (cause instanceof AccessDeniedException) {
            why = "permission is denied";
        }
        return new InputException("Cannot read " + name + ": " + why + ".", cause);
    }
}
