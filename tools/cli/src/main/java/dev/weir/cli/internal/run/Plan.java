package dev.weir.cli.internal.run;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Schema;
import dev.weir.Weir;
import dev.weir.cli.internal.Failure;
import dev.weir.formats.read.Binding;
import dev.weir.formats.write.Column;
import dev.weir.sql.Sql;
import dev.weir.sql.SqlPlan;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A query with its options, planned against an input's columns: what reads it, what runs it and what prints it. */
public record Plan(SqlPlan sql, QueryOptions options) {
    /** The name of the command line's one query. */
    public static final String QUERY = "query";

    public static Plan of(Sql sql, QueryOptions options, Header header) {
        if (sql.selectsAll() && header.kind() == Header.Kind.UNKNOWN) {
            throw Failure.of("the input is empty, so * stands for no column. List the columns, or give an input.");
        }
        try {
            return new Plan(sql.plan(header.forSql(), options.forSql()), options);
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    /** A plan over typed fields, which has nothing to read from text. */
    static Plan of(Sql sql, QueryOptions options, Schema schema) {
        Query query = sql.query(schema, options.forSql());
        boolean byClock = "processing_time".equalsIgnoreCase(sql.timeColumn().orElse(options.time));
        return new Plan(
                new SqlPlan(schema, query, List.of(), null, byClock, named(query.columns()), named(query.keys())),
                options);
    }

    private static List<SqlPlan.Output> named(List<Expr> columns) {
        return columns.stream()
                .map(column -> new SqlPlan.Output(column.name(), column, null, null))
                .toList();
    }

    /** Refuses a query that no input could make right, for when the input's columns may be long in coming. */
    static void checkAhead(Sql sql, QueryOptions options) {
        if (sql.selectsAll()) {
            return;
        }
        try {
            of(sql, options, Header.UNKNOWN);
        } catch (Failure asJson) {
            // In CSV, two spellings may yet prove to be one column.
            List<String> folded = options.mentioned(sql).stream()
                    .map(name -> name.toLowerCase(Locale.ROOT))
                    .distinct()
                    .toList();
            of(sql, options, new Header(Header.Kind.CSV, folded));
        }
    }

    public Query query() {
        return sql.query();
    }

    /** Whether rows would come once a second only because that is the default. */
    public boolean hasDefaultTrigger() {
        Query query = query();
        return options.trigger == null
                && query.isAggregated()
                && (!query.isWindowed() || query.mode() == Query.Mode.COMPLETE);
    }

    /** An engine for this schema and these rules for time, with no query yet. */
    public Weir.Builder engine() {
        try {
            Weir.Builder engine = options.configure(Weir.builder(sql.schema()));
            return sql.usesProcessingTime() ? engine.processingTime() : engine;
        } catch (IllegalArgumentException refusal) {
            throw Failure.wrongUse(refusal);
        }
    }

    public Binding binding() {
        Binding.Builder binding = Binding.builder().schema(sql.schema());
        if (sql.timeColumn() != null) {
            binding.time(sql.timeColumn());
        }
        for (SqlPlan.Field field : sql.fields()) {
            if (!field.companion()) {
                binding.field(field.field(), field.column());
            } else if (field.field() instanceof Expr.OfDecimal number) {
                binding.jsonNumber(number, field.column());
            } else {
                binding.jsonBoolean((Expr.OfBoolean) field.field(), field.column());
            }
        }
        return binding.build();
    }

    public List<Column> columns() {
        return columns(sql.outputs());
    }

    /** With the window, these identify a row. */
    public List<Column> keys() {
        return columns(sql.keys());
    }

    private static List<Column> columns(List<SqlPlan.Output> outputs) {
        return outputs.stream()
                .map(output -> new Column(output.name(), output.value(), output.number(), output.bool()))
                .toList();
    }

    /** The columns for an output that has one type for each, under their names. */
    public List<Expr> typedColumns() {
        return sql.outputs().stream()
                .map(output -> output.value().as(output.name()))
                .toList();
    }

    /** Whether the events that the other plan journaled are just those that this one would. */
    boolean readsLike(Plan other) {
        return sql.fields().equals(other.sql.fields())
                && Objects.equals(sql.timeColumn(), other.sql.timeColumn())
                && options.reading.settings().equals(other.options.reading.settings());
    }
}
