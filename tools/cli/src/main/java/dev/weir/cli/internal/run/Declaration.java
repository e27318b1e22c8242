package dev.weir.cli.internal.run;

import java.nio.file.Path;
import java.util.List;

/** A stream or a lookup table, with its inputs. The stream of the inputs with no name has the empty name. */
public record Declaration(String name, boolean isLookup, List<String> inputs) {
    static final String STANDARD_INPUT = "-";

    /** With no inputs, it reads standard input. */
    public static Declaration stream(String name, List<String> inputs) {
        return new Declaration(name, false, inputs.isEmpty() ? List.of(STANDARD_INPUT) : inputs);
    }

    /** The file behind an input's name, which need not exist. */
    static Path path(String input) {
        return Path.of(input.equals(STANDARD_INPUT) ? "/dev/stdin" : input);
    }

    /** A stream's name in a message. */
    static String words(String stream) {
        return stream.isEmpty() ? "the input" : "the stream " + stream;
    }
}
