package dev.weir.sql;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The engine's handles for all that one SELECT reads. Until the types are settled there are only stand-ins. */
final class Sides {
    private final Scope scope;
    private final List<Relation> relations = new ArrayList<>();
    private final List<List<Expr>> handles = new ArrayList<>();

    /** A stream that is read alone needs no relation, since its fields name its columns. */
    Sides(Scope scope, boolean settled) {
        this.scope = scope;
        for (Scope side : settled && !scope.isOneStream() ? scope.sides() : List.<Scope>of()) {
            Relation relation = side.rows.relation().as(side.from.qualifier());
            relations.add(relation);
            handles.add(relation.columns());
        }
    }

    /** Starts the engine's query, once the types are settled. */
    Query.Builder from() {
        return Query.from(scope.rows instanceof StreamRows one && scope.isOneStream() ? one.stream() : relation(0));
    }

    Relation relation(int side) {
        return relations.get(side);
    }

    Value value(Term.Position column) {
        Rows rows = scope.sides().get(column.side()).rows;
        return rows.value(column.index(), handles.isEmpty() ? null : handles.get(column.side()));
    }

    /** The time columns of one side. */
    List<Expr> timesOf(Scope side) {
        if (!side.rows.hasTime()) {
            return List.of();
        }
        return side.rows instanceof StreamRows one && scope.isOneStream()
                ? one.stream().timeColumns()
                : relation(scope.sides().indexOf(side)).timeColumns();
    }

    /** Rewrites an error of the engine, replacing its {@code event_time} with the user's name for the time column. */
    SqlException inUsersTerms(IllegalArgumentException refusal) {
        String message = String.valueOf(refusal.getMessage());
        for (Scope side : scope.sides()) {
            if (side.rows instanceof StreamRows stream) {
                String prefix = scope.isOneStream() ? "" : side.from.qualifier() + ".";
                message = message.replaceAll(
                        "\\b" + Pattern.quote(prefix) + "event_time\\b",
                        Matcher.quoteReplacement(prefix + stream.timeName()));
            }
        }
        return new SqlException(message, refusal);
    }
}
