package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Relation;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A step of a dataflow: how the API says it, and what the rules say that it gives. To add a kind of step, extend this and
 * let {@link DataflowGenerator} draw it.
 */
abstract class Stage {
    /** The clauses of one SELECT, in the order in which they run. */
    enum Clause {
        FROM,
        WHERE,
        DEDUP,
        GROUP_BY,
        OVER
    }

    /** A SELECT that is not yet finished, and the expression for each column so far. */
    record Draft(Query.Builder builder, Map<Column, Expr> columns) {
        Query select(List<Column> selected) {
            return builder.select(selected.stream().map(columns::get).toArray(Expr[]::new));
        }
    }

    /** A relation under an alias, and its columns. */
    record Reading(Relation relation, Map<Column, Expr> columns) {}

    /** Whether the one step that reads this goes on with the same SELECT where it can, in place of reading a view. */
    boolean inline;

    abstract List<Stage> inputs();

    /** Those of {@link Column#TIMES} that have a watermark. */
    abstract List<Column> timeColumns();

    /** The last clause that its SELECT has. */
    abstract Clause clause();

    abstract Draft draft(Views views);

    /** Tells the model which columns of its inputs it uses, when later steps use these of its own. */
    abstract void use(DataflowModel model, Use use);

    /** Works out all its rows and watermarks by brute force, from those of its inputs. */
    abstract History history(DataflowModel model);

    /** Whether its rows have no place in the journal, since it or an earlier step holds rows back. */
    boolean waits() {
        return inputs().stream().anyMatch(Stage::waits);
    }

    /** Whether the rules make it, or an earlier step, keep something of each key for ever. */
    boolean remembersKeys() {
        return inputs().stream().anyMatch(Stage::remembersKeys);
    }

    Relation relation(Views views, String name) {
        return draft(views).select(Column.ALL).as(name);
    }

    Map<Column, Expr> columnsOf(Relation relation) {
        return Column.each(column -> relation.columns().get(Column.ALL.indexOf(column)));
    }

    static Expr.OfTimestamp moved(Expr time, long nanos) {
        return nanos == 0 ? (Expr.OfTimestamp) time : ((Expr.OfTimestamp) time).plus(Duration.ofNanos(nanos));
    }
}
