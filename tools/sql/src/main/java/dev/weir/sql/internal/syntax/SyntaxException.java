package dev.weir.sql.internal.syntax;

/** A refusal of the text. Wherever one place is at fault, the message gives its line and column. */
public final class SyntaxException extends IllegalArgumentException {
    SyntaxException(String message) {
        super(message);
    }
}
