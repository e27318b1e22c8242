package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Parsers;
import dev.weir.cli.internal.Words;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that differ from their defaults, by name, each in one spelling. Immutable. */
public record Settings(Map<String, String> values) {
    public Settings() {
        this(Map.of());
    }

    /** Null, false and the empty string stand for the default. */
    public Settings with(String option, @Nullable Object value) {
        Map<String, String> more = new TreeMap<>(values);
        if (value instanceof Duration duration) {
            more.put(option, Words.duration(duration));
        } else if (value instanceof Enum<?> choice) {
            more.put(option, choice.name().toLowerCase(Locale.ROOT));
        } else if (value != null && !value.equals(false) && !value.equals("")) {
            more.put(option, value.toString());
        }
        return new Settings(more);
    }

    public Settings with(Settings overrides) {
        Map<String, String> more = new TreeMap<>(values);
        more.putAll(overrides.values);
        return new Settings(more);
    }

    public Settings without(Collection<String> options) {
        Map<String, String> fewer = new TreeMap<>(values);
        fewer.keySet().removeAll(options);
        return new Settings(fewer);
    }

    public QueryOptions parse() {
        QueryOptions options = new QueryOptions();
        Parsers.of(options)
                .parseArgs(values.entrySet().stream()
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .toArray(String[]::new));
        return options;
    }

    /** A line for each option that is not as it was. */
    List<String> changesSince(Settings earlier) {
        return Stream.concat(values.keySet().stream(), earlier.values.keySet().stream())
                .distinct()
                .filter(option -> !Objects.equals(values.get(option), earlier.values.get(option)))
                .map(option -> option + " was " + earlier.spell(option) + ", and is now " + spell(option))
                .toList();
    }

    private String spell(String option) {
        String value = values.getOrDefault(option, "the default");
        return value.equals("true") ? "on" : value;
    }
}
