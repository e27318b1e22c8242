package dev.weir.cli.internal.run;

import dev.weir.formats.read.Columns;
import dev.weir.sql.InputColumns;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The columns that a query is planned against. A state directory keeps them, so that every run has the same plan. */
public record Header(Kind kind, List<String> names) {
    static final Header UNKNOWN = new Header(Kind.UNKNOWN, List.of());

    /** How names match, and whether values carry a type. */
    public enum Kind {
        CSV,
        JSON,
        UNKNOWN
    }

    /** Every CSV input must have the columns that the query uses, so the first can speak for all. */
    public static Header of(List<Columns> inputs) {
        if (inputs.isEmpty()) {
            return UNKNOWN;
        }
        if (inputs.stream().allMatch(Columns::isComplete)) {
            return new Header(Kind.CSV, inputs.get(0).names());
        }
        return new Header(
                Kind.JSON,
                inputs.stream()
                        .flatMap(input -> input.names().stream())
                        .distinct()
                        .toList());
    }

    static Header decode(String text) {
        List<String> parts = Arrays.stream(text.split(",", -1))
                .map(part -> part.replace("%2C", ",").replace("%25", "%"))
                .toList();
        return new Header(Kind.valueOf(parts.get(0)), parts.subList(1, parts.size()));
    }

    String encode() {
        return names.stream()
                .map(name -> "," + name.replace("%", "%25").replace(",", "%2C"))
                .collect(Collectors.joining("", kind.name(), ""));
    }

    InputColumns forSql() {
        return switch (kind) {
            case CSV -> InputColumns.csv(names);
            case JSON -> InputColumns.json(names);
            case UNKNOWN -> InputColumns.unknown();
        };
    }
}
