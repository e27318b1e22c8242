package dev.weir.sql;

import dev.weir.Query;
import dev.weir.sql.internal.syntax.SqlText;
import dev.weir.sql.internal.syntax.Statement.Copy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The checked options of one COPY. */
final class CopyOptions {
    static final String MODE = "mode";

    private static final List<String> NAMES =
            List.of("name", MODE, "trigger", "fill", "allowed_lateness", "format", "table");

    private final String target;
    private final Map<String, String> values = new HashMap<>();
    private final List<Consumer<Query.Builder>> settings = new ArrayList<>();

    CopyOptions(Copy copy, SqlText text) {
        target = copy.target();
        if (target.isBlank()) {
            throw text.error(copy.at(), "COPY needs a target, such as 'out.csv'");
        }
        for (Copy.Option option : copy.options()) {
            try {
                add(option);
            } catch (IllegalArgumentException e) {
                throw text.error(option.at(), String.valueOf(e.getMessage()));
            }
        }
    }

    SqlTarget target(String defaultName) {
        return new SqlTarget(values.getOrDefault("name", defaultName), target, values);
    }

    void applyTo(Query.Builder query) {
        settings.forEach(setting -> setting.accept(query));
    }

    private void add(Copy.Option option) {
        String name = option.name();
        String value = option.value();
        if (!NAMES.contains(name)) {
            throw new SqlException("COPY has no option " + Names.quoted(name) + "; it has " + String.join(", ", NAMES));
        } else if (value == null || value.isBlank()) {
            throw new SqlException("the option " + name + " needs a value, as in (name candles, mode update)");
        } else if (values.put(name, value) != null) {
            throw new SqlException("the option " + name + " is given twice; leave one out");
        }
        switch (name) {
            case MODE -> set(Query.Builder::mode, mode(value));
            case "fill" -> set(Query.Builder::fill, Durations.parse(value));
            case "allowed_lateness" -> set(Query.Builder::allowedLateness, Durations.parse(value));
            case "trigger" -> trigger(value);
            default -> {}
        }
    }

    private void trigger(String value) {
        if (value.equalsIgnoreCase("event")) {
            settings.add(Query.Builder::triggerEveryEvent);
        } else {
            set(
                    Query.Builder::triggerEvery,
                    value.equalsIgnoreCase("end") ? Duration.ofNanos(Long.MAX_VALUE) : Durations.parse(value));
        }
    }

    private <T> void set(BiConsumer<Query.Builder, T> setter, T value) {
        // Try the value on a spare builder now, so that an error can point at the option.
        setter.accept(Query.builder(), value);
        settings.add(query -> setter.accept(query, value));
    }

    private static Query.Mode mode(String value) {
        return Stream.of(Query.Mode.values())
                .filter(mode -> mode.name().equals(value.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(
                        () -> new SqlException("the mode is append, update or complete, not " + Names.quoted(value)));
    }
}
