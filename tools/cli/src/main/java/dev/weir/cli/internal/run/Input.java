package dev.weir.cli.internal.run;

import dev.weir.Weir;
import dev.weir.formats.read.Binding;
import dev.weir.formats.read.Columns;
import dev.weir.formats.read.Inputs;
import java.util.List;

/** Where a command's events come from. Each method means what it does in {@link Inputs}. */
public interface Input extends AutoCloseable {
    List<String> sourceNames();

    List<Columns> columns();

    void feed(Weir weir, Binding binding);

    void stop();

    Inputs.Progress progress();

    List<String> missingFields();

    /** Whether all of it is there already, so that when it is read means nothing. */
    boolean isAtRest();

    /** Whether only a signal can end it. */
    boolean isEndless();

    @Override
    void close();
}
