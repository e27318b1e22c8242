package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Parsers;
import dev.weir.cli.internal.Words;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
        return value == null || value.equals(false) || value.equals("") ? this : with(option, PerStream.ALL, value);
    }

    /** A value for one stream, or with the empty name for all. */
    public Settings with(String option, String stream, Object value) {
        Map<String, String> more = new TreeMap<>(values);
        more.put(key(option, stream), spelling(value));
        return new Settings(more);
    }

    /** The key of a setting, such as {@code --delay=quotes}. Adding {@code =VALUE} makes it a command-line argument. */
    static String key(String option, String stream) {
        return stream.equals(PerStream.ALL) ? option : option + "=" + stream;
    }

    private static String spelling(Object value) {
        if (value instanceof Duration duration) {
            return Words.duration(duration);
        }
        return value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : value.toString();
    }

    public Settings with(Settings overrides) {
        Map<String, String> more = new TreeMap<>(values);
        more.putAll(overrides.values);
        return new Settings(more);
    }

    /** Drops settings. An option's bare name drops it for every stream, and a {@link #key} drops it for one. */
    public Settings without(Collection<String> options) {
        Map<String, String> fewer = new TreeMap<>(values);
        fewer.keySet().removeIf(key -> options.contains(key) || options.contains(key.split("=", 2)[0]));
        return new Settings(fewer);
    }

    Settings only(Collection<String> options) {
        Map<String, String> chosen = new TreeMap<>(values);
        chosen.keySet().removeAll(without(options).values.keySet());
        return new Settings(chosen);
    }

    boolean hasAny(Collection<String> options) {
        return !without(options).equals(this);
    }

    public QueryOptions parse(Set<String> streamNames) {
        QueryOptions options = new QueryOptions();
        Parsers.of(options)
                .parseArgs(values.entrySet().stream()
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .toArray(String[]::new));
        options.declare(streamNames);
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
