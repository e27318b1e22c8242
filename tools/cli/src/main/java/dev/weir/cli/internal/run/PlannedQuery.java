package dev.weir.cli.internal.run;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.formats.write.Column;
import dev.weir.panel.Gauges;
import dev.weir.sql.ScriptPlan;
import dev.weir.sql.SqlPlan;
import java.util.List;
import java.util.Locale;

/** One query of a script, and how to print it. */
public record PlannedQuery(ScriptPlan.OfQuery result) {
    public String name() {
        return result.target().name();
    }

    /** The name that other systems see. A COPY with no name is named after its target, which must not be shown. */
    public String publicName() {
        return name().equals(result.target().target()) ? "query" : name();
    }

    /** Makes the Prometheus sink. The keys are its labels and the other columns its values; times are left out. */
    Gauges gauges() {
        List<Expr> labels = result.keys().stream()
                .filter(key -> !(key.value() instanceof Expr.OfTimestamp))
                .map(key -> key.value().as(key.name()))
                .map(Expr.class::cast)
                .toList();
        return Gauges.of(
                publicName(),
                labels,
                typedColumns().stream()
                        .filter(column -> !labels.contains(column) && !(column instanceof Expr.OfTimestamp))
                        .toList());
    }

    public Query query() {
        return result.query();
    }

    /** Whether its rows come once a second, unless the command line gives a trigger. */
    boolean needsTrigger() {
        Query query = query();
        return !result.target().options().containsKey("trigger")
                && query.isAggregated()
                && query.mode() != Query.Mode.APPEND
                && (!query.isWindowed() || query.mode() == Query.Mode.COMPLETE);
    }

    public List<Column> columns() {
        return columns(result.outputs());
    }

    /** The columns' names for comparing: in lower case, and without spaces or quotes. */
    List<String> columnNames() {
        return result.outputs().stream()
                .map(output -> output.name().replaceAll("[\\s\"]", "").toLowerCase(Locale.ROOT))
                .toList();
    }

    /** With the window, these identify a row. */
    public List<Column> keys() {
        return columns(result.keys());
    }

    private static List<Column> columns(List<SqlPlan.Output> outputs) {
        return outputs.stream()
                .map(output -> new Column(output.name(), output.value(), output.number(), output.bool()))
                .toList();
    }

    /** The columns for an output that has one type for each, under their names. */
    public List<Expr> typedColumns() {
        return result.outputs().stream()
                .map(output -> output.value().as(output.name()))
                .toList();
    }
}
