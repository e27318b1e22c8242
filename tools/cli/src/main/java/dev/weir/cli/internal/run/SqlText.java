package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Errors;
import dev.weir.cli.internal.Failure;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A query's text, from an argument or from the file after {@code -f}. */
public final class SqlText {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private SqlText() {}

    public static String of(String argument) {
        if (argument.matches("[^\\s'\"*(]+\\.\\w+")) {
            throw Failure.wrongUse("'" + argument + "' stands where the query belongs. "
                    + "Give the SQL first, in quotes, or its file after -f.");
        }
        return argument;
    }

    public static String read(Path file) {
        return read(file, "query");
    }

    static String read(Path file, String what) {
        try {
            String text = Files.readString(file);
            return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw Failure.wrongUse(file + " is not UTF-8. Save the " + what + " as UTF-8.");
        } catch (IOException e) {
            throw Failure.of("cannot read the " + what + ": " + Errors.describe(e), e);
        }
    }
}
