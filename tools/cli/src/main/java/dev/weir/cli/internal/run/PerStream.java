package dev.weir.cli.internal.run;

import dev.weir.cli.internal.Failure;
import dev.weir.cli.internal.Parsers;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values of an option that is given as NAME=VALUE for the stream NAME, or as a bare value for all streams. */
record PerStream(String option, Map<String, String> values) {
    /** The key of the value for all streams. It is also the unnamed stream's name, so that has no value of its own. */
    static final String ALL = "";

    static PerStream of(String option, List<String> given, Set<String> declared) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String text : given) {
            String name = text.substring(0, Math.max(0, text.indexOf('=')));
            boolean isOwn = !name.isEmpty() && declared.contains(name);
            if (values.put(isOwn ? name : ALL, isOwn ? text.substring(name.length() + 1) : text) != null) {
                throw Failure.wrongUse(
                        option + " is given twice" + (isOwn ? " for " + name : "") + "." + hint(given, declared));
            }
        }
        return new PerStream(option, values);
    }

    /** A hint for an error message if a value looks like NAME=VALUE but no stream has that name; else empty. */
    static String hint(Collection<String> given, Set<String> declared) {
        return given.stream()
                .filter(text -> text.indexOf('=') > 0)
                .map(text -> text.substring(0, text.indexOf('=')))
                .filter(name -> !declared.contains(name))
                .map(name -> " No --stream is named " + name + ".")
                .findFirst()
                .orElse("");
    }

    @Nullable
    String common() {
        return values.get(ALL);
    }

    @Nullable
    String own(String stream) {
        return stream.equals(ALL) ? null : values.get(stream);
    }

    @Nullable
    String of(String stream) {
        return values.getOrDefault(stream, common());
    }

    Duration duration(String text) {
        if (text.indexOf('=') > 0) {
            throw Failure.wrongUse(option + ": '" + text + "' is not a duration." + hint(List.of(text), Set.of()));
        }
        return Parsers.duration(option, text);
    }

    /**
     * Adds the values, each in its canonical spelling. The common value is left out if it is the default. A stream's
     * own is always kept, since it overrides the common one.
     */
    Settings addTo(Settings settings, Function<String, Object> parser, Object byDefault) {
        Settings all = settings;
        for (Map.Entry<String, String> entry : values.entrySet()) {
            Object value = parser.apply(entry.getValue());
            if (!entry.getKey().equals(ALL) || !value.equals(byDefault)) {
                all = all.with(option, entry.getKey(), value);
            }
        }
        return all;
    }

    Settings addTo(Settings settings) {
        return addTo(settings, text -> text, "");
    }
}
