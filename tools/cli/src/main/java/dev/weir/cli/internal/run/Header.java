package dev.weir.cli.internal.run;

import dev.weir.Schema;
import dev.weir.formats.read.Columns;
import dev.weir.sql.InputColumns;
import dev.weir.sql.SqlInput;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a stream or lookup table, which a script is planned against. A state directory keeps them, so that
 * every run has the same plan.
 */
public record Header(
        String stream,
        boolean isLookup,
        Kind kind,
        List<String> names,
        @Nullable Schema stored,
        boolean isOfScript) {
    public Header(String stream, boolean isLookup, Kind kind, List<String> names) {
        this(stream, isLookup, kind, names, null, false);
    }

    /** How names match, and whether values carry a type. */
    public enum Kind {
        CSV,
        JSON,
        UNKNOWN
    }

    /** Combines a stream's inputs. Every CSV input must have the columns that the query uses, so the first serves. */
    public static Header of(Declaration declared, List<Columns> inputs) {
        if (inputs.isEmpty()) {
            return new Header(declared.name(), declared.isLookup(), Kind.UNKNOWN, List.of());
        }
        if (inputs.stream().allMatch(Columns::isComplete)) {
            return new Header(
                    declared.name(),
                    declared.isLookup(),
                    Kind.CSV,
                    inputs.get(0).names());
        }
        return new Header(
                declared.name(),
                declared.isLookup(),
                Kind.JSON,
                inputs.stream()
                        .flatMap(input -> input.names().stream())
                        .distinct()
                        .toList());
    }

    static Header decode(String stream, boolean isLookup, String text) {
        List<String> parts = Arrays.stream(text.split(",", -1))
                .map(part -> part.replace("%2C", ",").replace("%25", "%"))
                .toList();
        return new Header(stream, isLookup, Kind.valueOf(parts.get(0)), parts.subList(1, parts.size()));
    }

    Header storedAs(Schema schema) {
        return new Header(stream, isLookup, kind, names, schema, true);
    }

    /** This header for planning another script, which may need fields that the stored schema lacks. */
    Header reused() {
        return new Header(stream, isLookup, kind, names, stored, false);
    }

    /** This header, with the columns of {@code now} that it lacks added at its end. */
    Header plus(Header now) {
        List<String> gained =
                now.names.stream().filter(name -> !names.contains(name)).toList();
        return new Header(
                stream,
                now.isLookup,
                kind == Kind.UNKNOWN && names.isEmpty() ? now.kind : kind,
                Stream.concat(names.stream(), gained.stream()).toList(),
                stored,
                false);
    }

    String encode() {
        return names.stream()
                .map(name -> "," + name.replace("%", "%25").replace(",", "%2C"))
                .collect(Collectors.joining("", kind.name(), ""));
    }

    SqlInput forSql() {
        InputColumns columns = switch (kind) {
            case CSV -> InputColumns.csv(names);
            case JSON -> InputColumns.json(names);
            case UNKNOWN -> InputColumns.unknown();
        };
        SqlInput input = isLookup ? SqlInput.lookupTable(stream, columns) : SqlInput.stream(stream, columns);
        return stored == null ? input : isOfScript ? input.storedAs(stored) : input.formerly(stored);
    }
}
