package dev.weir.bench.races;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;

/** An engine that writes down the id of each event that arrives whole, and a question mark for any other. */
final class Gateway {
    private static final Schema.Builder FIELDS = Schema.builder();
    private static final Expr.OfInteger ID = FIELDS.integer("id");
    private static final Expr.OfText NAME = FIELDS.text("name");
    private static final Schema SCHEMA = FIELDS.build();
    private static final Query ECHO = Query.builder().select(ID, NAME, Expressions.eventTime());

    private final StringBuilder arrived = new StringBuilder();
    private final Weir weir = Weir.builder(SCHEMA)
            .waiting(Weir.Waiting.THREADLESS)
            .source("feed")
            .query("echo", ECHO, this::note)
            .start();
    private final Source source = weir.source("feed");

    private void note(Row row) {
        long id = row.get(ID);
        boolean whole = row.get(Expressions.eventTime()) == id && ("event " + id).equals(row.value(NAME));
        arrived.append(whole ? Long.toString(id) : "?");
    }

    /** Commits two events, and says how that went. */
    String commitPair(long first) {
        try {
            for (long id = first; id < first + 2; id++) {
                source.event(id).set(ID, id).set(NAME, "event " + id).add();
            }
            source.commit();
            return "committed";
        } catch (IllegalStateException e) {
            String message = String.valueOf(e.getMessage());
            return message.startsWith("two threads") ? "overlap" : message.endsWith("is closed") ? "closed" : message;
        }
    }

    /** Closes the engine, and returns the ids that arrived. */
    String close() {
        weir.close();
        return "[" + arrived + "]";
    }
}
