package dev.weir.cli;

import dev.weir.cli.internal.Console;

/** Runs the command {@code weir} in this process. */
public final class Embedded {
    private Embedded() {}

    public static int run(Console console, String... args) {
        return Main.run(console, args);
    }
}
